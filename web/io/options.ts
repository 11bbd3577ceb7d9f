import * as v from "valibot";
import { isRecord } from "../core/lists.js";
import { between, oneOf, optionsOf, parseOptions } from "../core/options.js";
import { TextDecoder } from "./host-node.js";
import type { ReadOptions } from "./types.js";

const column = v.nullish(v.string("a column's name, or null"));
const columns = v.nullish(
  v.union([v.string(), v.array(v.string())], "a column's name, a list of them, or null"),
);

function isEncoding(label: string): boolean {
  try {
    return new TextDecoder(label).encoding !== "";
  } catch {
    return false;
  }
}

const isWeight = (value: unknown) => Number.isFinite(value) && (value as number) >= 0;

const AN_ENCODING = 'an encoding such as "windows-1252" or "utf-16le"';

const READ_OPTIONS = optionsOf({
  columns: v.optional(
    optionsOf({
      id: column,
      title: column,
      text: columns,
      tags: columns,
      tokens: column,
      vector: column,
      label: column,
      url: column,
      user: column,
      item: column,
      weight: column,
      rating: column,
      event: column,
      time: column,
      group: column,
      fields: columns,
    }),
  ),
  header: v.optional(v.boolean("true or false")),
  events: v.optional(
    v.custom<Record<string, number>>(
      (events) => isRecord(events) && Object.values(events).every(isWeight),
      "an object that gives each event a weight of 0 or more, as in { view: 1, refund: 0 }",
    ),
  ),
  minRating: v.optional(between(-1e9, 1e9)),
  encoding: v.optional(v.pipe(v.string(AN_ENCODING), v.check(isEncoding, AN_ENCODING))),
  decimal: v.optional(oneOf([".", ","])),
  dateOrder: v.optional(oneOf(["day-first", "month-first"])),
  signal: v.optional(v.instance(AbortSignal, "an AbortSignal")),
});

export function parseReadOptions(options: unknown, owner: string): ReadOptions {
  return parseOptions(READ_OPTIONS, options, owner);
}
