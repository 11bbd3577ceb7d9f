// From a caller's queries and options to the file's indices.
import type { Query } from "../contract/recommenders.js";
import { ShelfwiseError, describe } from "../core/errors.js";
import { invalidInput, isList, isRecord } from "../core/lists.js";
import { type Published, isId } from "../format/published-reader.js";

/** An item, and its weight as a multiple of the log's usual one. */
export type Event = [item: number, weight: number];

const LARGEST_WEIGHT = 1e12;

type Rule = [test: (value: never) => boolean, expected: string];
const wholeFrom = (least: number): Rule => [
  (value: number) => value >= least && value === Math.floor(value),
  `a whole number of ${least} or more`,
];
const BOOLEAN: Rule = [(value) => value === !!value, "true or false"];
const LIST: Rule = [isList, "a list"];
export const EXPLAIN_RULES = { count: wholeFrom(0) };
export const FILTER_RULES: Record<string, Rule> = {
  ...EXPLAIN_RULES,
  exclude: LIST,
  among: LIST,
  where: [isRecord, "an object"],
  perGroup: wholeFrom(1),
};
export const SIMILAR_RULES: Record<string, Rule> = {
  ...FILTER_RULES,
  diversity: [(value: number) => value === +value && value >= 0 && value <= 1, "from 0 to 1"],
};
export const RECOMMEND_RULES = { ...SIMILAR_RULES, includeHistory: BOOLEAN };
const QUERY_RULES = { history: LIST, dislikes: LIST, ordered: BOOLEAN };

export const unsupported = (what: string) =>
  new ShelfwiseError(
    "unsupported",
    `A published file takes ids alone. ${what} needs the full model.`,
  );

/** Refuses a name that `rules` lack, or a value that breaks its rule. */
export function checked<Given extends object>(
  given: Given | undefined,
  rules: Record<string, Rule>,
  code: "invalid-option" | "invalid-input" = "invalid-option",
): Partial<Given> {
  if (!isRecord(given ?? {}))
    throw new ShelfwiseError(code, `Give an object, not ${describe(given)}.`);
  const names = Object.keys(rules);
  for (const [name, value] of Object.entries(given ?? {})) {
    if (value === undefined) continue;
    if (name === "user" || name === "by") throw unsupported(`"${name}"`);
    if (!names.includes(name))
      throw new ShelfwiseError(code, `"${name}" is not one of ${names.join(", ")}.`);
    const [test, expected] = rules[name];
    if (!test(value as never))
      throw new ShelfwiseError(code, `"${name}" must be ${expected}, not ${describe(value)}.`);
  }
  return given ?? {};
}

function find({ indices }: Published, id: unknown, where: string): number | undefined {
  if (isId(id)) return indices.get(String(id));
  throw invalidInput(where, "an id", id);
}

/** Unknown ids are skipped. */
export const indicesOf = (file: Published, ids: Iterable<unknown> = [], where: string) =>
  new Set([...ids].flatMap((id) => find(file, id, `Each of "${where}"`) ?? []));

export function indexOf(file: Published, id: unknown): number {
  if (isRecord(id)) throw unsupported("A document");
  const item = find(file, id, "The item");
  if (item !== undefined) return item;
  throw new ShelfwiseError("unknown-id", `The item ${describe(id)} is not in the published file.`);
}

export function readQuery(file: Published, query: Query) {
  if (!isRecord(query)) throw invalidInput("The query", "{ history }", query);
  const { history = [], dislikes, ordered } = checked<Query>(query, QUERY_RULES, "invalid-input");
  const events: Event[] = [];
  for (const given of history) {
    const entry: Record<string, unknown> = isRecord(given) ? given : { item: given };
    if (!("item" in entry)) throw unsupported("A document");
    const item = find(file, entry.item, 'Each of "history"');
    const weight = (entry.weight ?? 1) as number;
    if (!Number.isFinite(weight) || weight < 0) throw invalidInput("A weight", "0 or more", weight);
    const unit = entry.weight == null || entry.relative ? 1 : file.usualWeight;
    if (item !== undefined && weight) events.push([item, Math.min(weight / unit, LARGEST_WEIGHT)]);
  }
  return { events, ordered, dislikes: indicesOf(file, dislikes, "dislikes") };
}
