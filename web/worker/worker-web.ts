import { serveInWorker } from "./in-worker.js";
import { wholeEdition } from "./whole-edition.js";

serveInWorker(wholeEdition);
