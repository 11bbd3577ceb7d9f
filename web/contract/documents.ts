import type { Matrix } from "../core/arrays.js";
import { ShelfwiseError, describe } from "../core/errors.js";
import { IdTable, checkId, isId } from "../core/ids.js";
import { checkLimit } from "../core/limits.js";
import { invalidInput, isRecord, listOf } from "../core/lists.js";
import type { Fields, Id } from "../core/types.js";
import { type Upload, uploadRows } from "./upload.js";

/** A document as the worker gets it: checked, and with no field that the library does not read. */
export interface CheckedDocument {
  id?: Id;
  text?: string;
  tokens?: string[];
  tags?: string[];
  vector?: Float32Array;
  title?: string;
  /** Whether `text` is the title, for want of anything else. */
  isTitleOnly?: boolean;
  time?: number;
  /** Whether `time` came as a Date. */
  isDate?: boolean;
  group?: Id;
  fields?: Fields;
  /** Which of `title`, `time`, `group` and `fields` were of another type. */
  ignored?: string[];
  /** Where there is nothing to read: the keys that the caller's object has. */
  keys?: string[];
}

const CHARACTERS_PER_COST = 50;
const MOST_KEYS = 12;

function copyStrings(value: unknown, where: string): string[] {
  if (!Array.isArray(value)) throw invalidInput(where, "an array of strings", value);
  checkLimit("documentLength", value.length, `strings in ${where}`);
  const strings = Array.from(value as unknown[]);
  const bad = strings.findIndex((each) => typeof each !== "string");
  if (bad >= 0) throw invalidInput(`${where}[${bad}]`, "a string", strings[bad]);
  return strings as string[];
}

/** Checks a list of numbers and copies it. */
export function copyVector(value: unknown, where: string): Float32Array {
  const numbers = value as ArrayLike<unknown>;
  if (typeof value !== "object" || !(numbers?.length > 0)) {
    throw invalidInput(where, "an array of one or more numbers", value);
  }
  checkLimit("vectorLength", numbers.length, `numbers in ${where}`);
  const vector = new Float32Array(numbers.length);
  for (let i = 0; i < vector.length; i++) {
    const number = numbers[i];
    // Past this, a sum of squares overflows a 32-bit float.
    if (typeof number !== "number" || !(Math.abs(number) <= 1e15)) {
      throw invalidInput(`${where}[${i}]`, "a finite number no larger than 1e15", number);
    }
    vector[i] = number;
  }
  return vector;
}

function lengthOf({ text = "", tokens = [], tags = [] }: CheckedDocument): number {
  const add = (total: number, term: string) => total + term.length;
  return tags.reduce(add, tokens.reduce(add, text.length));
}

export const hasContent = ({ text, tokens, tags, vector }: CheckedDocument) =>
  Boolean(text?.trim() || tokens?.length || tags?.length || vector);

export const isFieldValue = (value: unknown) =>
  Array.isArray(value)
    ? Array.from<unknown>(value).every((each) => typeof each === "string")
    : isId(value) || typeof value === "boolean";

/** Callers pass their own rows as they are, so a value of another type is left out and not refused. */
function copyDetails({ title, time, group, fields }: Record<string, unknown>, to: CheckedDocument) {
  const ignore = (key: string, value: unknown) => value != null && (to.ignored ??= []).push(key);
  if (typeof title === "string") to.title = title;
  else ignore("title", title);
  if (Number.isFinite(time instanceof Date ? time.getTime() : time)) {
    to.time = Number(time);
    to.isDate = time instanceof Date;
  } else ignore("time", time);
  if (isId(group)) to.group = group;
  else ignore("group", group);
  if (!isRecord(fields)) return void ignore("fields", fields);
  const kept = Object.entries(fields)
    .filter(([, value]) => isFieldValue(value) || void ignore("fields", value))
    .map(([name, value]) => [name, Array.isArray(value) ? Array.from<string>(value) : value]);
  to.fields = Object.fromEntries(kept) as Fields;
}

/** Checks one document and copies the fields that count. A field that is null is absent. */
export function copyDocument(input: unknown, where: string): CheckedDocument {
  const source = typeof input === "string" ? { text: input } : input;
  if (!isRecord(source)) throw invalidInput(where, "a string or a document object", input);
  const { id, text, tokens, tags, vector } = source;
  const document: CheckedDocument = {};
  if (id != null) document.id = checkId(id, `${where}.id`);
  if (typeof text === "string") document.text = text;
  else if (text != null) throw invalidInput(`${where}.text`, "a string", text);
  if (tokens != null) document.tokens = copyStrings(tokens, `${where}.tokens`);
  if (tags != null) document.tags = copyStrings(tags, `${where}.tags`);
  if (vector != null) document.vector = copyVector(vector, `${where}.vector`);
  copyDetails(source, document);
  if (document.title && !document.text?.trim() && !document.tokens?.length)
    Object.assign(document, { text: document.title, isTitleOnly: true });
  if (!hasContent(document)) document.keys = Object.keys(source).slice(0, MOST_KEYS);
  checkLimit("documentLength", lengthOf(document), `characters in ${where}`);
  return document;
}

/** A document's share of a chunk. */
export function costOfDocument({
  text,
  tokens,
  tags,
  vector,
  fields = {},
}: CheckedDocument): number {
  const bulk = ((text?.length ?? 0) + 4 * (vector?.length ?? 0)) / CHARACTERS_PER_COST;
  return 4 + bulk + 2 * Object.keys(fields).length + (tokens?.length ?? 0) + (tags?.length ?? 0);
}

/** Refuses too much in all before any of it is copied. */
function checkTotals(rows: unknown[], where: string): void {
  let characters = 0;
  let terms = 0;
  for (const row of rows) {
    const { text, tokens, tags } = isRecord(row) ? row : { text: row, tokens: 0, tags: 0 };
    if (typeof text === "string") characters += text.length;
    if (Array.isArray(tokens)) terms += tokens.length;
    if (Array.isArray(tags)) terms += tags.length;
  }
  checkLimit("corpusLength", characters, `characters in ${where}`);
  checkLimit("tokens", terms, `tokens and tags in ${where}`);
}

/** The documents as an array, not yet checked. */
export function listDocuments(documents: unknown, where = "documents"): unknown[] {
  return listOf(documents, where, (count) => checkLimit("documents", count, where));
}

/** Sends documents to the worker. `where` is the argument's name, for errors. */
export function uploadDocuments(documents: unknown, where = "documents"): Upload<CheckedDocument> {
  const rows = listDocuments(documents, where);
  checkTotals(rows, where);
  return uploadRows(rows, (row, index) => copyDocument(row, `${where}[${index}]`), costOfDocument);
}

/** Refuses documents of which none has anything to read, as when the text is under another key. */
export function requireContent(documents: CheckedDocument[], where = "documents"): void {
  if (documents.length === 0 || documents.some(hasContent)) return;
  const keys = [...new Set(documents.flatMap(({ keys = [] }) => keys))].slice(0, MOST_KEYS);
  throw new ShelfwiseError(
    "invalid-input",
    `None of the ${where} has anything to read. Their keys are: ${keys.map(describe).join(", ") || "none"}. Put the content in "text", "title", "tokens", "tags" or "vector".`,
  );
}

const DETAILS = {
  title: "a string",
  time: "a Date or a finite number",
  group: "a string or a number",
  fields: "an object of strings, numbers, booleans and lists of strings",
};

/** Tells of the details that were left out for their type. */
export function warnOfIgnored(
  documents: CheckedDocument[],
  run: { warn(code: string, message: string): void },
): void {
  for (const [key, expected] of Object.entries(DETAILS)) {
    const count = documents.filter(({ ignored }) => ignored?.includes(key)).length;
    if (count === 0) continue;
    run.warn(
      `ignored-${key}`,
      `In ${count} of the documents, "${key}" is not ${expected}, and what does not fit was ignored.`,
    );
  }
}

/** The documents' ids in order, with the index standing in for an absent one. A repeat is an error. */
export function documentIds(documents: CheckedDocument[], where = "documents"): IdTable {
  const table = new IdTable();
  documents.forEach(({ id }, index) => {
    const first = table.add(id ?? index);
    if (first === index) return;
    throw new ShelfwiseError(
      "invalid-input",
      `${where}[${first}] and ${where}[${index}] both have the id ${describe(id ?? index)}. Give each its own id.`,
    );
  });
  return table;
}

/** The documents' vectors as rows, with zeros where one has none. */
export function vectorMatrix(documents: CheckedDocument[], columns: number): Matrix {
  const values = new Float32Array(documents.length * columns);
  documents.forEach(
    ({ vector }, row) => vector && columns > 0 && values.set(vector, row * columns),
  );
  return { rows: documents.length, columns, values };
}

/** The one length of the documents' vectors, or 0 if none has one. It must be `expected`, if given. */
export function vectorLength(
  documents: CheckedDocument[],
  where = "documents",
  expected = documents.find(({ vector }) => vector)?.vector?.length ?? 0,
): number {
  const bad = documents.findIndex(({ vector }) => vector && vector.length !== expected);
  if (bad < 0) return expected;
  throw new ShelfwiseError(
    "invalid-input",
    `${where}[${bad}].vector has ${documents[bad].vector?.length} numbers, and the others have ${expected}. Use one embedding for all.`,
  );
}
