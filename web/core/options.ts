import * as v from "valibot";
import { ShelfwiseError, describe } from "./errors.js";

/** A whole number in [least, most]. */
export function whole(least: number, most: number) {
  const expected = `a whole number from ${least} to ${most}`;
  return v.pipe(
    v.number(expected),
    v.check((value) => Number.isInteger(value) && value >= least && value <= most, expected),
  );
}

/** A number in [least, most]. */
export function between(least: number, most: number) {
  const expected = `a number from ${least} to ${most}`;
  return v.pipe(
    v.number(expected),
    v.check((value) => value >= least && value <= most, expected),
  );
}

/** How many results to return at most. `Infinity` asks for all. */
export function resultCount(byDefault: number) {
  const expected = "a whole number of 0 or more";
  const isCount = (count: number) => count >= 0 && count === Math.floor(count);
  const fitInt = (count: number) => Math.min(count, 2 ** 31 - 1);
  return v.optional(
    v.pipe(v.number(expected), v.check(isCount, expected), v.transform(fitInt)),
    byDefault,
  );
}

/** One of a fixed list of names. */
export function oneOf<const Names extends readonly string[]>(names: Names) {
  return v.picklist(names, `one of ${names.map((name) => `"${name}"`).join(", ")}`);
}

/** An object of options in which any other key is an error that lists the known ones. */
export function optionsOf<const Entries extends v.ObjectEntries>(entries: Entries) {
  const known = Object.keys(entries).join(", ") || "none";
  return v.strictObject(entries, (issue) =>
    issue.expected === "never" ? `The options here are: ${known}` : "an object",
  );
}

/**
 * Checks options and fills in their defaults. A schema's messages name what it expects, as in
 * "a number from 0 to 1". `owner` names the call or method for the error.
 */
export function parseOptions<Schema extends v.GenericSchema>(
  schema: Schema,
  options: unknown,
  owner: string,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, options ?? {}, {
    abortEarly: true,
    message: (issue) => `of type ${issue.expected}`,
  });
  if (result.success) return result.output;

  const [issue] = result.issues;
  const path = v.getDotPath(issue);
  let message = `The option "${path}" of ${owner} must be ${issue.message}, not ${describe(issue.input)}.`;
  if (path === null) {
    message = `The options of ${owner} must be an object, not ${describe(issue.input)}.`;
  } else if (issue.expected === "never") {
    message = `${owner} has no option "${path}". ${issue.message}.`;
  } else if (issue.path?.at(-1)?.origin === "key") {
    message = `${owner} needs the option "${path}".`;
  }
  throw new ShelfwiseError("invalid-option", message);
}
