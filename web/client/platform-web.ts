import type { Connect, Link } from "../contract/protocol.js";
import { ShelfwiseError, messageOf } from "../core/errors.js";
import { workerOfAnyOrigin } from "../worker/any-origin.js";
import { channelOf, serveInBrowser } from "../worker/browser.js";
import { documentsEdition } from "../worker/documents-edition.js";
import type { Edition } from "../worker/edition.js";
import { wholeEdition } from "../worker/whole-edition.js";
import { settings } from "./settings.js";

function startWorker(start: () => Worker, onLost: (cause: string) => void): Worker {
  const browsers = Worker;
  // For the length of one statement, so that none of the page's code meets the stand-in.
  globalThis.Worker = workerOfAnyOrigin(onLost);
  try {
    return start();
  } finally {
    globalThis.Worker = browsers;
  }
}

/** A service worker may not use import(), so the editions are imported statically. */
function runInPlace(edition: Edition, cause: string): Link {
  const { port1, port2 } = new MessageChannel();
  serveInBrowser(
    port2,
    edition,
    `No worker can be started here, so the work runs in place: ${cause}`,
    () => ({ given: settings.languages }),
  );
  return { ...channelOf(port1), inPlace: true, hold() {}, close: () => port1.close() };
}

function connect(edition: Edition, start: () => Worker, onLost: (cause: string) => void): Link {
  if (globalThis.navigator?.userAgent === "Cloudflare-Workers") {
    throw new ShelfwiseError(
      "unsupported",
      "Cloudflare Workers cannot compile WebAssembly as they run, so they cannot train or load a model. Publish it, and rank with shelfwise/rank.",
    );
  }
  let worker: Worker;
  try {
    worker = startWorker(start, onLost);
  } catch (error) {
    return runInPlace(edition, messageOf(error));
  }
  return { ...channelOf(worker), inPlace: false, hold() {}, close: () => worker.terminate() };
}

export const connectDocuments: Connect = (onLost) =>
  connect(
    documentsEdition,
    () => new Worker(new URL("./worker-documents.js", import.meta.url), { type: "module" }),
    onLost,
  );

export const connectWhole: Connect = (onLost) =>
  connect(
    wholeEdition,
    () => new Worker(new URL("./worker.js", import.meta.url), { type: "module" }),
    onLost,
  );
