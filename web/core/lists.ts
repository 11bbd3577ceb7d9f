import { ShelfwiseError, describe } from "./errors.js";

export function invalidInput(where: string, expected: string, value: unknown): ShelfwiseError {
  return new ShelfwiseError(
    "invalid-input",
    `${where} must be ${expected}, not ${describe(value)}.`,
  );
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Whether a value is an array, a typed array or any other iterable but a string. */
export function isList(value: unknown): value is Iterable<unknown> {
  return typeof value === "object" && value !== null && Symbol.iterator in value;
}

/**
 * A list's elements as they are now. `checkCount` may refuse their number: before any copying for an
 * array, and in good time for an iterator that never ends.
 */
export function listOf(
  value: unknown,
  where: string,
  checkCount: (count: number) => void,
): unknown[] {
  if (!isList(value)) throw invalidInput(where, "an array or another iterable", value);
  if (Array.isArray(value)) {
    checkCount(value.length);
    return value.slice() as unknown[];
  }
  return Array.from(value, (element, index) => (checkCount(index + 1), element));
}
