import type { Connect, Link } from "../contract/protocol.js";
import { ShelfwiseError, messageOf } from "../core/errors.js";
import { workerOfAnyOrigin } from "../worker/any-origin.js";
import { channelOf, serveInBrowser } from "../worker/browser.js";
import { settings } from "./settings.js";
// A service worker may not use import(), so the engine that runs in place is imported statically.

function startWorker(onLost: (cause: string) => void): Worker {
  const browsers = Worker;
  // For the length of one statement, so that none of the page's code meets the stand-in.
  globalThis.Worker = workerOfAnyOrigin(onLost);
  try {
    return new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  } finally {
    globalThis.Worker = browsers;
  }
}

function runInPlace(cause: string): Link {
  const { port1, port2 } = new MessageChannel();
  serveInBrowser(
    port2,
    `No worker can be started here, so the work runs in place: ${cause}`,
    () => ({ given: settings.languages }),
  );
  return { ...channelOf(port1), inPlace: true, hold() {}, close: () => port1.close() };
}

export const connect: Connect = (onLost) => {
  if (globalThis.navigator?.userAgent === "Cloudflare-Workers") {
    throw new ShelfwiseError(
      "unsupported",
      "Cloudflare Workers cannot compile WebAssembly as they run, so they cannot train or load a model. Do that in Node or in the page.",
    );
  }
  let worker: Worker;
  try {
    worker = startWorker(onLost);
  } catch (error) {
    return runInPlace(messageOf(error));
  }
  return { ...channelOf(worker), inPlace: false, hold() {}, close: () => worker.terminate() };
};
