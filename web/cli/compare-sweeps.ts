// From `--methods` and the options' flags to a set of options for each row.
import { describe } from "../core/errors.js";
import { isRecord } from "../core/lists.js";
import { TEXT_FLAGS, type Values, flagOf } from "./flags.js";

export type Entry = Values & { method: string };

/** Their one value is a list, so commas do not sweep them. */
const LISTS = ["language", "stopWords"];
const MOST_ROWS = 500;

/** Refuses an unknown method before any other has been trained. `hint` ends the refusal. */
export function entriesOf(methods: unknown, known: string[], hint = ""): Entry[] {
  return [methods].flat().map((each) => {
    const entry = isRecord(each) ? { method: "auto", ...each } : { method: String(each).trim() };
    if (known.includes(entry.method)) return entry;
    throw new Error(
      `--methods has ${describe(entry.method)}. On these files it takes: ${known.join(", ")}.${hint}`,
    );
  });
}

/** Gives each flag to the methods that take it, with a row for each combination of its values. */
export function swept(
  entries: Entry[],
  flags: Values,
  optionsOf: (method: string) => string[],
): Entry[] {
  let rows = entries;
  for (const [name, given] of Object.entries(flags)) {
    const isText = name in TEXT_FLAGS;
    const takes = ({ method }: Entry) => optionsOf(method).includes(isText ? "text" : name);
    if (!rows.some(takes)) {
      const methods = [...new Set(entries.map(({ method }) => method))].join(", ");
      throw new Error(
        `${flagOf(name)} does not apply: on these files, none of the methods compared (${methods}) takes it.`,
      );
    }
    const values = Array.isArray(given) && !LISTS.includes(name) ? (given as unknown[]) : [given];
    if (values.length === 0) throw new Error(`${flagOf(name)} has no values to try.`);
    const set = (row: Entry, value: unknown): Entry =>
      isText
        ? { ...row, text: { [name]: value, ...(row.text as object) } }
        : { [name]: value, ...row };
    rows = rows.flatMap((row) => (takes(row) ? values.map((value) => set(row, value)) : row));
    if (rows.length > MOST_ROWS)
      throw new Error(`The sweep has over ${MOST_ROWS} rows. Give fewer values.`);
  }
  return rows;
}

/** A caption's sentence on the flags that have one value, which no row's name shows. */
export function fixedSettings(flags: Values): string[] {
  const fixed = Object.entries(flags).filter(
    ([name, value]) => !Array.isArray(value) || value.length === 1 || LISTS.includes(name),
  );
  const settings = fixed.map(
    ([name, value]) => `${name}=${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  return settings.length > 0 ? [`Settings: ${settings.join(", ")}.`] : [];
}
