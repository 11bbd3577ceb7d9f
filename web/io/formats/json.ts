import { describe, messageOf } from "../../core/errors.js";
import { isRecord } from "../../core/lists.js";
import { type Place, invalidFile } from "../problems.js";
import { type FieldRecord, type Table, linesOf, placeInText, tableOfRecords } from "../table.js";

/**
 * JSON Lines, a list, or an object that holds lists. Each list in an object is a table, so that
 * `{ items, interactions }` gives both.
 */
export function jsonTables(file: string, text: string): Table[] {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const [first] = linesOf(text);
    if (isLines(file) || /^\s*\{.*\}\s*$/.test(first.line)) return [linesTable(file, text)];
    const position = /position (\d+)/.exec(messageOf(error));
    throw notJson(position ? placeInText(file, text)(Number(position[1])) : file, error);
  }
  if (Array.isArray(value)) return value.length > 0 ? [listTable(file, value)] : [];
  const lists = isRecord(value) && !isLines(file) ? listsIn(value, 2) : [];
  // One document may have a list of its own, such as its authors or tags.
  const isDocument =
    isRecord(value) &&
    "id" in value &&
    ("text" in value || "content" in value || "abstract_inverted_index" in value);
  if (lists.length === 0 || isDocument) return [listTable(file, [value])];
  return lists.map(([key, list]) => listTable(lists.length > 1 ? `${file} (${key})` : file, list));
}

function isLines(file: string): boolean {
  return /\.(jsonl|ndjson)$/i.test(file);
}

function listsIn(object: Record<string, unknown>, depth: number): [string, unknown[]][] {
  return Object.entries(object).flatMap(([key, value]): [string, unknown[]][] => {
    if (Array.isArray(value)) return isRecord(value[0]) ? [[key, value]] : [];
    return isRecord(value) && depth > 1 ? listsIn(value, depth - 1) : [];
  });
}

function listTable(file: string, list: readonly unknown[]): Table {
  const place = (index: number) => ({ file, entry: index + 1 });
  const records = list.map((value, at) => recordOf(value, at, place));
  return tableOfRecords(records, { file, format: "json", place, decimal: "." });
}

function linesTable(file: string, text: string): Table {
  const place = placeInText(file, text);
  const records = Array.from(linesOf(text), ({ line, at }) => {
    let value: unknown;
    try {
      value = JSON.parse(line);
    } catch (error) {
      throw notJson(place(at), error);
    }
    return recordOf(value, at, place);
  });
  return tableOfRecords(records, { file, format: "json-lines", place, decimal: "." });
}

function recordOf(value: unknown, at: number, place: Table["place"]): FieldRecord {
  if (typeof value === "string") return { fields: { text: value }, at };
  if (isRecord(value)) return { fields: value, at };
  throw invalidFile(place(at), `Expected an object with named fields, not ${describe(value)}.`);
}

function notJson(place: Place | string, error: unknown) {
  return invalidFile(place, `This is not valid JSON (${messageOf(error)}).`, { cause: error });
}
