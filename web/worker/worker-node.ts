import single from "#glue/shelfwise-single.js";
import threads from "#glue/node/shelfwise-threads.js";
import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { Worker, parentPort } from "node:worker_threads";
import { serve } from "./engine.js";
import { wholeEdition } from "./whole-edition.js";

async function compile(url: string): Promise<WebAssembly.Module> {
  if (/^https?:/.test(url)) return WebAssembly.compileStreaming(fetch(url));
  return WebAssembly.compile(await readFile(url.startsWith("file:") ? new URL(url) : url));
}

/** Next.js copies a language's file to a folder in which Node takes ".js" for CommonJS. */
async function resolveLanguage(url: string): Promise<string> {
  if (!url.startsWith("file:") || /\/dist\/languages\/\w+\.js/.test(url)) return url;
  return `data:text/javascript;base64,${await readFile(new URL(url), "base64")}`;
}

const startThread = () =>
  new Worker(new URL("./node/shelfwise-threads.js", import.meta.url), { workerData: "em-pthread" });

serve(
  {
    post: (message) => parentPort?.postMessage(message),
    on: (listener) => parentPort?.on("message", listener),
  },
  wholeEdition,
  {
    single,
    threads: (settings) => threads({ ...settings, startThread }),
    cores: availableParallelism(),
    compile,
    languages: () => ({ resolve: resolveLanguage }),
    yieldToEvents: () => setImmediate(),
  },
);
