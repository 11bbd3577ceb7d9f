import single from "#glue/shelfwise-single.js";
import type { Channel } from "../contract/protocol.js";
import type { Environment } from "../wasm/load.js";
import type { Edition } from "./edition.js";
import { serve } from "./engine.js";

interface Port {
  postMessage(message: unknown): void;
  onmessage: ((event: MessageEvent) => void) | null;
}

export function channelOf(port: Port): Channel {
  return {
    post: (message) => port.postMessage(message),
    on: (listener) => (port.onmessage = (event) => listener(event.data)),
  };
}

/** A message to oneself ends the task without the 4 ms that a nested timer waits. */
function makeYield(): () => Promise<void> {
  const { port1, port2 } = new MessageChannel();
  const waiting: (() => void)[] = [];
  port1.onmessage = () => waiting.shift()?.();
  return () =>
    new Promise((resolve) => {
      waiting.push(resolve);
      port2.postMessage(0);
    });
}

/** Runs the engine in a browser, in a worker or in place. */
export function serveInBrowser(
  port: Port,
  edition: Edition,
  threads: Environment["threads"],
  languages?: Environment["languages"],
): void {
  serve(channelOf(port), edition, {
    single,
    threads,
    languages,
    cores: navigator.hardwareConcurrency || 1,
    compile: (url) => WebAssembly.compileStreaming(fetch(url)),
    yieldToEvents: makeYield(),
  });
}
