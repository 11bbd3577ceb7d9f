/** The stable cause of a {@link ShelfwiseError}. */
export type ErrorCode =
  /** A row or field of the data is of the wrong shape, or there is no data. */
  | "invalid-input"
  /** An option is misspelt, out of range, or has no meaning for the method. */
  | "invalid-option"
  /** A user, item or document that the model does not hold. */
  | "unknown-id"
  /** The model cannot do this, such as `addItems` on a method that reads no content. */
  | "unsupported"
  /** Input past a stated limit. */
  | "too-large"
  /** The work does not fit in memory. */
  | "out-of-memory"
  /** Training left the finite numbers. */
  | "diverged"
  /** The model was used after `dispose`. */
  | "disposed"
  /** The worker stopped, and took the call or the model with it. */
  | "worker-lost"
  /** One of the library's own files could not be loaded. */
  | "load-failed"
  /** The bytes are not a shelfwise model. */
  | "foreign-model"
  /** The model file ends early. */
  | "truncated-model"
  /** The model file was altered. */
  | "damaged-model"
  /** The model file or profile comes from a later release. */
  | "newer-format"
  /** The model file holds another kind of model than the one asked for. */
  | "wrong-kind"
  /** A user's file cannot be read, or can be read in more than one way. */
  | "invalid-file"
  /** The browser's storage is unavailable or full. */
  | "storage-failed"
  /** A fault in the library. */
  | "internal";

/** What every call rejects with. The message names the cause and what would mend it. */
export class ShelfwiseError extends Error {
  override readonly name = "ShelfwiseError";

  /** shelfwise/rank stands alone, and so has its own copy of this class. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Error && value.name === "ShelfwiseError";
  }

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

const LONGEST_QUOTE = 60;

/** A short rendering of a caller's value for an error message. */
export function describe(value: unknown): string {
  if (typeof value === "string") {
    return JSON.stringify(
      value.length > LONGEST_QUOTE ? `${value.slice(0, LONGEST_QUOTE)}…` : value,
    );
  }
  if (typeof value === "function") return "a function";
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) ? "an array" : "an object";
}

/** The message of anything thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
