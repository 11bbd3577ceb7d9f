import type { Build } from "../contract/protocol.js";
import type { Run } from "../wasm/run.js";

/** A set of operations, with the WebAssembly that they need. A page downloads only the one that it uses. */
export interface Edition {
  /** What the page can ask of the worker. Each takes the run first. */
  operations: Record<string, (run: Run, ...args: never[]) => unknown>;
  /** Bundlers find a file by the literal `new URL("…", import.meta.url)`. */
  wasmUrl(build: Build): URL;
}
