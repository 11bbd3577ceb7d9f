import { type ErrorCode, ShelfwiseError } from "../core/errors.js";

/** A model in wasm memory. The run that made it deletes it, unless a stored model lists it. */
export interface Handle {
  delete(): void;
}

/** A value as an argument, where any list of numbers stands for a typed array. */
export type Given<Value> = Value extends Int32Array | Float32Array
  ? ArrayLike<number>
  : Value extends Handle
    ? Value
    : { readonly [Key in keyof Value]: Given<Value[Key]> };

/** An instance of cpp/bindings. */
export interface WasmModule {
  call(name: string, args: unknown[]): { value?: unknown; error?: string; handles?: Handle[] };
}

/** Turns C++'s "code: message" into an error. */
export function nativeError(text: string): ShelfwiseError {
  const split = text.indexOf(": ");
  const code = text.slice(0, split) as ErrorCode;
  return code === "out-of-memory" ? outOfMemory() : new ShelfwiseError(code, text.slice(split + 2));
}

export function outOfMemory(): ShelfwiseError {
  return new ShelfwiseError(
    "out-of-memory",
    "The work ran out of memory. Dispose of models that you no longer need, or use less data.",
  );
}
