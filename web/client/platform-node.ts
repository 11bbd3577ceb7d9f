import { Worker } from "node:worker_threads";
import type { Connect } from "../contract/protocol.js";

export const connectWhole: Connect = (onLost) => {
  // The parent's flags, such as --input-type, would break the worker.
  const worker = new Worker(new URL("./worker.node.js", import.meta.url), { execArgv: [] });
  worker.on("error", (error) => onLost(error.message));
  worker.on("exit", (status) => onLost(`It exited with status ${status}.`));
  return {
    inPlace: false,
    post: (message) => worker.postMessage(message),
    on: (listener) => worker.on("message", listener),
    hold: (held) => (held ? worker.ref() : worker.unref()),
    close: () => void worker.terminate(),
  };
};

/** Nothing is downloaded here, so one edition serves. */
export const connectDocuments = connectWhole;
