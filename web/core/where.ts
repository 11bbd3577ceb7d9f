import { ShelfwiseError, describe } from "./errors.js";
import { isRecord } from "./lists.js";
import type { FieldValue, Fields } from "./types.js";

type Scalar = string | number | boolean;

/** A value, any of a list of values, or a range of numbers with its ends. A field that is a list matches if any entry does. */
export type Condition = Scalar | readonly Scalar[] | { min?: number; max?: number };
export type Where = Record<string, Condition | undefined>;

const refuse = (message: string) => new ShelfwiseError("invalid-option", message);
const isScalar = (value: unknown) => typeof value !== "object" && value !== undefined;

function testOf(name: string, condition: unknown): (value: FieldValue | undefined) => boolean {
  if (isRecord(condition)) {
    const { min = -Infinity, max = Infinity, ...rest } = condition;
    if (typeof min === "number" && typeof max === "number" && Object.keys(rest).length === 0) {
      return (value) => typeof value === "number" && value >= min && value <= max;
    }
  }
  const values: unknown[] = [condition].flat();
  if (!values.every(isScalar)) {
    throw refuse(
      `"where.${name}" must be a value, a list of values or { min, max }, not ${describe(condition)}.`,
    );
  }
  // As with ids, 7 and "7" are one.
  const wanted = new Set(values.map(String));
  return (value) =>
    Array.isArray(value)
      ? value.some((each) => wanted.has(each))
      : value !== undefined && wanted.has(String(value));
}

/** Whether an item's fields meet every condition. `names` are those that the catalogue has. */
export function matcherOf(where: object, names: ReadonlySet<string>): (fields?: Fields) => boolean {
  const tests = Object.entries(where)
    .filter(([, condition]) => condition !== undefined)
    .map(([name, condition]) => {
      if (names.has(name)) return [name, testOf(name, condition)] as const;
      throw refuse(
        `"where" names the field ${describe(name)}, which no item has. The fields are: ${[...names].join(", ") || "none"}.`,
      );
    });
  return (fields) => tests.every(([name, test]) => test(fields?.[name]));
}
