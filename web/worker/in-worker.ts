// Static, since webpack's minifier breaks Emscripten's glue behind import().
import threads from "#glue/shelfwise-threads.js";
import type { Environment } from "../wasm/load.js";
import { workerOfAnyOrigin } from "./any-origin.js";
import { serveInBrowser } from "./browser.js";
import type { Edition } from "./edition.js";

function threadsOrReason(): Environment["threads"] {
  if (!self.crossOriginIsolated) {
    return (
      "The page is not cross-origin isolated, so it has no shared memory. Serve it with " +
      "Cross-Origin-Opener-Policy: same-origin and Cross-Origin-Embedder-Policy: require-corp."
    );
  }
  if (typeof SharedArrayBuffer === "undefined") return "This browser has no SharedArrayBuffer.";
  if (typeof Worker === "undefined") return "This browser cannot start a worker from a worker.";
  // Threads start with this. An uncaught error here tells the page of a lost one.
  globalThis.Worker = workerOfAnyOrigin((cause) => {
    throw new Error(`A thread failed. ${cause}`);
  });
  const startThread = () =>
    new Worker(new URL("./shelfwise-threads.js", import.meta.url), {
      type: "module",
      name: "em-pthread",
    });
  return (settings) => threads({ ...settings, startThread });
}

export function serveInWorker(edition: Edition): void {
  serveInBrowser(self, edition, threadsOrReason());
}
