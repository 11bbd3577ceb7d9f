import single from "#glue/shelfwise-single.js";
import threads from "#glue/node/shelfwise-threads.js";
import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { Worker, parentPort } from "node:worker_threads";
import { serve } from "./engine.js";

async function compile(url: string): Promise<WebAssembly.Module> {
  if (/^https?:/.test(url)) return WebAssembly.compileStreaming(fetch(url));
  return WebAssembly.compile(await readFile(url.startsWith("file:") ? new URL(url) : url));
}

const startThread = () =>
  new Worker(new URL("./node/shelfwise-threads.js", import.meta.url), { workerData: "em-pthread" });

serve(
  {
    post: (message) => parentPort?.postMessage(message),
    on: (listener) => parentPort?.on("message", listener),
  },
  {
    single,
    threads: (settings) => threads({ ...settings, startThread }),
    cores: availableParallelism(),
    compile,
    yieldToEvents: () => setImmediate(),
  },
);
