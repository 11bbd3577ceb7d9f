import { documentsEdition } from "./documents-edition.js";
import { serveInWorker } from "./in-worker.js";

serveInWorker(documentsEdition);
