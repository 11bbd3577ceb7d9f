// shelfwise/rank: ranks from a published file, with no wasm, worker or dependency.
import type { EntryWeight, FilterOptions, Recommendation } from "../contract/recommenders.js";
import { ShelfwiseError } from "../core/errors.js";
import { invalidInput } from "../core/lists.js";
import type { Id } from "../core/types.js";
import { type Table, readPublished } from "../format/published-reader.js";
import { MOST_CANDIDATES, diversify } from "./diversity.js";
import {
  EXPLAIN_RULES,
  FILTER_RULES,
  RECOMMEND_RULES,
  SIMILAR_RULES,
  checked,
  indexOf,
  readQuery,
} from "./input.js";
import { type Select, makeList, topItems } from "./lists.js";
import { applyDislikes, likeness, score, sumRows, weigh } from "./score.js";

export { ShelfwiseError };
export type { Id, Recommendation };

/** Whom to rank for. Unknown ids are skipped. */
export interface RankerQuery {
  history?: Iterable<Id | ({ item: Id } & EntryWeight)>;
  /** These are never returned, and items like them are lowered. */
  dislikes?: Iterable<Id>;
  /** Whether the history is in order, oldest first. Otherwise it is a set. */
  ordered?: boolean;
}

/** As for the full model. `where` sees only the fields that were published. */
export type RankerFilters = Pick<
  FilterOptions,
  "count" | "exclude" | "among" | "where" | "perGroup"
>;

export interface RankerOptions extends RankerFilters {
  /** From 0, the default, which ranks by score, to 1, which spreads the list. */
  diversity?: number;
}

/** What a published file holds. */
export interface RankerReport {
  /** The method of the model that it came from. */
  method: string;
  items: number;
  /** The names of its fields. */
  fields: string[];
  /** Whether `ordered` changes its answers. */
  ordered: boolean;
  /** The guarantee of a private model. */
  privacy?: { epsilon: number; delta: number };
}

/** A published recommender. Its calls are synchronous, and it needs no disposal. */
export interface Ranker {
  readonly report: RankerReport;
  /** The best items for a history, best first. */
  recommend(
    query: RankerQuery,
    options?: RankerOptions & { includeHistory?: boolean },
  ): Recommendation[];
  /** The items most like this one. */
  similar(item: Id, options?: RankerOptions): Recommendation[];
  /** What was popular when the model was trained. A score is a share of the top item's. */
  trending(options?: RankerFilters): Recommendation[];
  /** The history's items by their part in an item's score, largest first. */
  explain(
    query: RankerQuery,
    item: Id,
    options?: { count?: number },
  ): { items: { item: Id; weight: number }[] };
  /** The catalogue's ids, in order. */
  items(): Id[];
}

export type RankerSource = Uint8Array | ArrayBuffer | Blob | Response;

/** A copy, so that the caller may reuse theirs. */
async function bytesOf(source: RankerSource): Promise<Uint8Array<ArrayBuffer>> {
  if (source instanceof ArrayBuffer) source = new Uint8Array(source);
  if (ArrayBuffer.isView(source)) {
    return new Uint8Array(source.buffer, source.byteOffset, source.byteLength).slice();
  }
  if (!source?.arrayBuffer) throw invalidInput("The file", "bytes, a Blob or a Response", source);
  const { ok, url, status } = source as Response;
  if (ok === false) {
    throw new ShelfwiseError("foreign-model", `The response has status ${status}. Check ${url}`);
  }
  return new Uint8Array(await source.arrayBuffer());
}

/** Opens what `publish` wrote. It trusts nothing in the file. */
export async function loadRanker(source: RankerSource): Promise<Ranker> {
  const file = await readPublished(await bytesOf(source));
  const { ids, prior, method, privacy } = file;
  const names = new Set<string>();
  for (const own of file.fields) if (own) Object.keys(own).forEach((name) => names.add(name));

  // In a large catalogue, fresh memory for the scores would cost more than the query.
  const spares: Float32Array[] = [];

  const selector =
    (scores: Float32Array, table: Table | undefined, aspects: number[], diversity = 0): Select =>
    (count, allows) => {
      const length = diversity ? Math.max(count, MOST_CANDIDATES) : count;
      const ranked = topItems(scores, length, allows, 0);
      return diversity ? diversify(file, table, aspects, ranked, scores, count, diversity) : ranked;
    };

  return {
    report: {
      method,
      items: ids.length,
      fields: [...names],
      ordered: !!file.next,
      ...(privacy && { privacy }),
    },

    recommend(query, given) {
      const options = checked(given, RECOMMEND_RULES);
      const { events, ordered, dislikes } = readQuery(file, query);
      const [table, shares] = weigh(file, events, ordered);
      const scores = score(file, table, shares, spares.pop());
      if (dislikes.size && shares.size) applyDislikes(file, shares, dislikes, scores);
      const history = [...shares.keys()].sort((a, b) => a - b);
      const hidden = options.includeHistory ? dislikes : [...dislikes, ...history];
      const select = selector(scores, table, history, options.diversity);
      // The gap of 1 keeps the most popular of the rest from tying with the last scored item.
      const list = makeList(
        file,
        names,
        options,
        hidden,
        scores,
        select,
        (share, least = 2) => share + (least - 2),
      );
      spares.push(scores);
      return list;
    },

    similar(id, given) {
      const options = checked(given, SIMILAR_RULES);
      const item = indexOf(file, id);
      const scores = likeness(file, item);
      const select = selector(scores, file.similar, [item], options.diversity);
      return makeList(file, names, options, [item], scores, select, () => 0);
    },

    trending(given) {
      const select: Select = (count, allows) => topItems(prior, count, allows);
      return makeList(file, names, checked(given, FILTER_RULES), [], prior, select, () => 0);
    },

    explain(query, id, given) {
      const { count = 10 } = checked(given, EXPLAIN_RULES);
      const { events, ordered } = readQuery(file, query);
      const target = indexOf(file, id);
      const [table, shares] = weigh(file, events, ordered);
      const items = [...shares].map((entry) => ({
        item: ids[entry[0]],
        weight: sumRows(file, table, new Map([entry]))[target],
      }));
      return { items: items.sort((a, b) => b.weight - a.weight).slice(0, count) };
    },

    items: () => [...ids],
  };
}
