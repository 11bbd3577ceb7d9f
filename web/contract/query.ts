// The page's side of a query: checked and copied, so that it can be posted.
import { ShelfwiseError } from "../core/errors.js";
import { checkId, isId } from "../core/ids.js";
import { checkLimit } from "../core/limits.js";
import { invalidInput, isRecord, listOf } from "../core/lists.js";
import type { Id } from "../core/types.js";
import { type CheckedDocument, copyDocument, costOfDocument } from "./documents.js";
import { checkWeight } from "./interactions.js";

export interface CheckedQuery {
  user?: Id;
  /** One weight for each entry. */
  history: (Id | CheckedDocument)[];
  weights: number[];
  /** Whether each weight is a multiple of the log's usual one. */
  relative: boolean[];
  dislikes: Id[];
  ordered: boolean;
}

const QUERY_FIELDS = ["history", "user", "dislikes", "ordered"];
const DOCUMENT_FIELDS = ["id", "title", "text", "tokens", "tags", "vector"];

function itemList(list: unknown, where: string): unknown[] {
  return listOf(list, where, (count) => checkLimit("items", count, `entries in ${where}`));
}

export function copyIds(ids: unknown, where: string): Id[] {
  return itemList(ids, where).map((id, index) =>
    isId(id) ? id : checkId(id, `${where}[${index}]`),
  );
}

function copyEntry(entry: unknown, where: string): Id | CheckedDocument {
  if (isRecord(entry) && "item" in entry) return checkId(entry.item, `${where}.item`);
  if (isRecord(entry) && DOCUMENT_FIELDS.some((field) => field in entry)) {
    return copyDocument(entry, where);
  }
  throw invalidInput(where, "an id, { item, weight } or a document object", entry);
}

/** `prefix` places the query in errors, as in "queries[3].". */
export function copyQuery(query: unknown, prefix = ""): CheckedQuery {
  const where = prefix.slice(0, -1) || "The query";
  if (!isRecord(query)) throw invalidInput(where, "an object such as { history }", query);
  const stray = Object.keys(query).find((field) => !QUERY_FIELDS.includes(field));
  if (stray !== undefined) {
    throw new ShelfwiseError(
      "invalid-input",
      `${where} has no field "${stray}". Its fields are ${QUERY_FIELDS.join(", ")}; options go in the next argument.`,
    );
  }
  const entries = itemList(query.history ?? [], `${prefix}history`);
  const { ordered = false } = query;
  if (typeof ordered !== "boolean")
    throw invalidInput(`${prefix}ordered`, "true or false", ordered);
  const placeOf = (index: number) => `${prefix}history[${index}]`;
  return {
    user: query.user === undefined ? undefined : checkId(query.user, `${prefix}user`),
    history: Array.from(entries, (entry, i) =>
      isId(entry) ? entry : copyEntry(entry, placeOf(i)),
    ),
    weights: Array.from(entries, (entry, i) =>
      isRecord(entry) ? checkWeight(entry.weight, () => `${placeOf(i)}.weight`) : 1,
    ),
    relative: Array.from(
      entries,
      (entry) => !isRecord(entry) || entry.weight == null || entry.relative === true,
    ),
    ordered,
    dislikes: copyIds(query.dislikes ?? [], `${prefix}dislikes`),
  };
}

export function costOfQuery({ history, dislikes }: CheckedQuery): number {
  return history.reduce<number>(
    (cost, entry) => cost + (isId(entry) ? 2 : costOfDocument(entry)),
    4 + dislikes.length,
  );
}

/** A change to one item. `removed` has the names of the fields that go. */
export interface CheckedFields extends CheckedDocument {
  id: Id;
  removed: string[] | "all";
  leavesGroup: boolean;
}

export function copyFields(entry: unknown, where: string): CheckedFields {
  if (!isRecord(entry)) throw invalidInput(where, "an object: { id, fields, group }", entry);
  const { fields, group } = entry;
  const names = isRecord(fields) ? Object.keys(fields).filter((name) => fields[name] === null) : [];
  return {
    ...copyDocument({ fields, group }, where),
    id: checkId(entry.id, `${where}.id`),
    removed: fields === null ? "all" : names,
    leavesGroup: group === null,
  };
}
