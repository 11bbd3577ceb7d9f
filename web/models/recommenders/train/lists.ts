// What every list shares: its filters, and the way from indices to results.
import * as v from "valibot";
import type { Recommendation } from "../../../contract/recommenders.js";
import { isId } from "../../../core/ids.js";
import { LIMITS } from "../../../core/limits.js";
import { isList, isRecord } from "../../../core/lists.js";
import { optionsOf, resultCount, whole } from "../../../core/options.js";
import type { Id } from "../../../core/types.js";
import type { Filter, Ranking } from "../../../wasm/bindings.js";
import type { Catalogue } from "../base/catalogue.js";

const idList = v.optional(
  v.custom<Iterable<Id>>((ids) => isList(ids) && [...ids].every(isId), "an iterable of ids"),
);

export const filterOptions = optionsOf({
  count: resultCount(10),
  exclude: idList,
  among: idList,
  where: v.optional(v.custom<object>(isRecord, "an object of conditions")),
  perGroup: v.optional(whole(1, LIMITS.items)),
});

/** With `perGroup`, a ranking is this many times as long as the last one that fell short. */
const GROWTH = 8;

/** One call's filters. */
export class ListMaker {
  /** The most results in a list. */
  readonly count: number;
  /** The catalogue's prior, with REMOVED for what `where` leaves out. */
  readonly prior: Float32Array;
  /** What to ask C++ for first. */
  readonly filter: Filter;
  readonly #perGroup?: number;

  constructor(
    private readonly catalogue: Catalogue,
    { count, exclude = [], among, where, perGroup }: v.InferOutput<typeof filterOptions>,
  ) {
    const { table, size, prior } = catalogue;
    const candidates = among && table.indicesOf(among);
    this.count = Math.min(count, candidates?.length ?? size);
    this.prior = where ? catalogue.priorWhere(where) : prior;
    this.filter = {
      count: Math.min(this.count * (perGroup ? GROWTH : 1), size),
      exclude: table.indicesOf(exclude),
      among: candidates,
    };
    this.#perGroup = perGroup;
  }

  /** The results of `ranking`, which answers `filter`. Where groups leave it short, `rank` gives a longer one. */
  async finish(
    rank: (filter: Filter) => Ranking | Promise<Ranking>,
    first?: Ranking,
  ): Promise<Recommendation[]> {
    let { count } = this.filter;
    let ranking = first ?? (await rank(this.filter));
    for (;;) {
      const list = this.#named(ranking);
      if (
        list.length === this.count ||
        ranking.items.length < count ||
        count === this.catalogue.size
      )
        return list;
      count = Math.min(GROWTH * count, this.catalogue.size);
      ranking = await rank({ ...this.filter, count });
    }
  }

  #named({ items, scores, fallbacks }: Ranking): Recommendation[] {
    const { catalogue } = this;
    const taken = new Map<string, number>();
    const list: Recommendation[] = [];
    for (let rank = 0; rank < items.length && list.length < this.count; rank++) {
      const group = catalogue.groupOf(items[rank]);
      if (this.#perGroup && group !== undefined) {
        const count = taken.get(String(group)) ?? 0;
        if (count === this.#perGroup) continue;
        taken.set(String(group), count + 1);
      }
      const result: Recommendation = {
        item: catalogue.table.ids[items[rank]],
        score: scores[rank],
      };
      if (rank >= items.length - fallbacks) result.fallback = true;
      const fields = catalogue.fieldsOf(items[rank]);
      if (fields) result.fields = fields;
      list.push(result);
    }
    return list;
  }
}
