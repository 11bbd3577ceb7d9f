// Measures of `similar`: by what the items are known to be about, and by what their fans also like.
import * as v from "valibot";
import { splitOptions } from "../client/calls.js";
import type { Recommender } from "../client/recommenders.js";
import { copyDocument, documentIds, listDocuments } from "../contract/documents.js";
import { ShelfwiseError } from "../core/errors.js";
import { checkId } from "../core/ids.js";
import { isRecord } from "../core/lists.js";
import { optionsOf, parseOptions, whole } from "../core/options.js";
import type { Id, Interaction, InteractionColumns, RunOptions } from "../core/types.js";
import { splitEntries } from "./cases.js";
import { randomBelow, shuffled } from "./random.js";
import { type Estimate, estimateOf } from "./ranking-metrics.js";
import { UserRows } from "./user-rows.js";
import { onlyPhase } from "./progress.js";

/** What is known of the items, and was kept from the model. */
export type RelatedTruth =
  /** A neighbour is right if it has the item's `label`. */
  | { labels: Iterable<{ id?: Id; label: Id }> }
  /** A neighbour is right if it shares a rare tag: one that at most 2% of the items have, or 5 of them. */
  | { tags: Iterable<{ id?: Id; tags?: readonly string[] }> }
  /** A neighbour counts for the share of the item's users who also have it. Items need 5 users. */
  | { interactions: Iterable<Interaction> | InteractionColumns };

export interface RelatedOptions extends RunOptions {
  /** The neighbours of each item that are judged. 3 by default. */
  count?: number;
  /** The most items to ask about, drawn at random. 1,000 by default. */
  sample?: number;
}

export interface RelatedScores {
  /** The share of the neighbours that are right. */
  precision: Estimate;
  /** The items that were asked about: those that have a right neighbour to find. */
  items: number;
  /** The item that is in the most lists, and the share of the lists that it is in. */
  hub: { item: Id; share: number };
}

const RARE_SHARE = 0.02;
const RARE_ITEMS = 5;
const LEAST_FANS = 5;
const AT_ONCE = 100;

const relatedOptions = optionsOf({
  count: v.optional(whole(1, 1000), 3),
  sample: v.optional(whole(1, 10_000_000), 1000),
  seed: splitEntries.seed,
});

/** Each item's labels, tags or users, by its id as a string. */
type Marks = Map<string, Set<unknown>>;

/** Keeps the marks that could make a neighbour right. */
function sharedMarks(rows: unknown, field: "labels" | "tags"): Marks {
  const list = listDocuments(rows, field);
  const documents = list.map((row, index) => copyDocument(row, `${field}[${index}]`));
  const marks = list.map((row, index) =>
    field === "tags"
      ? new Set(documents[index].tags)
      : new Set([String(checkId(isRecord(row) && row.label, `labels[${index}].label`))]),
  );
  const uses = new Map<string, number>();
  for (const own of marks) for (const mark of own) uses.set(mark, (uses.get(mark) ?? 0) + 1);
  const most = field === "tags" ? Math.max(RARE_SHARE * list.length, RARE_ITEMS) : Infinity;
  const counts = (mark: string, items = uses.get(mark) ?? 0) => items > 1 && items <= most;
  return new Map(
    documentIds(documents, field).ids.map((id, index) => [
      String(id),
      new Set([...marks[index]].filter((mark) => counts(mark))),
    ]),
  );
}

function fansOf(interactions: Iterable<Interaction> | InteractionColumns): Marks {
  const log = UserRows.read(interactions);
  const fans: Marks = new Map(log.items.map((item) => [String(item), new Set()]));
  log.users.forEach((rows, user) => {
    for (const { item } of log.likes(rows)) fans.get(String(item))?.add(user);
  });
  return fans;
}

function marksOf(truth: RelatedTruth): Marks {
  if (isRecord(truth as unknown) && Object.keys(truth).length === 1) {
    if ("labels" in truth) return sharedMarks(truth.labels, "labels");
    if ("tags" in truth) return sharedMarks(truth.tags, "tags");
    if ("interactions" in truth) return fansOf(truth.interactions);
  }
  throw new ShelfwiseError(
    "invalid-input",
    "Give evaluateSimilar one of { labels }, { tags } and { interactions } to judge by.",
  );
}

/** How often `similar` is right, by labels, by withheld tags or by held-out users. */
export async function evaluateSimilar(
  recommender: Pick<Recommender, "items" | "similar">,
  truth: RelatedTruth,
  options?: RelatedOptions,
): Promise<RelatedScores> {
  const [{ onProgress, signal, seed: given }, rest] = splitOptions(options, "evaluateSimilar");
  const settings = parseOptions(
    relatedOptions,
    { ...(rest as object), seed: given },
    "evaluateSimilar",
  );
  const marks = marksOf(truth);
  const isByFans = "interactions" in truth;
  const marksAt = (item: Id) => marks.get(String(item)) ?? new Set();
  const eligible = (await recommender.items()).filter(
    (item) => marksAt(item).size >= (isByFans ? LEAST_FANS : 1),
  );
  if (eligible.length === 0) {
    throw new ShelfwiseError(
      "invalid-input",
      `No item of the model shares a label or a rare tag with another, or has ${LEAST_FANS} users. Check that the ids match.`,
    );
  }

  const asked = shuffled(eligible, randomBelow(settings.seed)).slice(0, settings.sample);
  const count = Math.min(settings.count, Math.max(marks.size - 1, 1));
  const precisions: number[] = [];
  const appearances = new Map<Id, number>();
  for (let first = 0; first < asked.length; first += AT_ONCE) {
    const batch = asked.slice(first, first + AT_ONCE);
    const lists = await Promise.all(batch.map((id) => recommender.similar(id, { count, signal })));
    lists.forEach((list, index) => {
      const own = [...marksAt(batch[index])];
      let right = 0;
      for (const { item } of list) {
        const theirs = marksAt(item);
        const shared = own.filter((mark) => theirs.has(mark)).length;
        right += isByFans ? shared / own.length : Math.min(shared, 1);
        appearances.set(item, (appearances.get(item) ?? 0) + 1);
      }
      precisions.push(right / count);
    });
    onProgress?.(onlyPhase("evaluating", precisions.length, asked.length));
  }
  let hub = { item: asked[0], share: 0 };
  for (const [item, lists] of appearances) {
    if (lists / asked.length > hub.share) hub = { item, share: lists / asked.length };
  }
  return { precision: estimateOf(precisions), items: asked.length, hub };
}
