import { ShelfwiseError, describe } from "../core/errors.js";
import type { Id } from "../core/types.js";

/** A mean over test cases. Two means that are less than twice this error apart may be noise. */
export interface Estimate {
  mean: number;
  standardError: number;
}

/** Values of one owner are taken to be alike (the cluster-robust error). A value without one stands alone. */
export function estimateOf(values: readonly number[], owners: readonly unknown[] = []): Estimate {
  const mean = values.reduce((sum, value) => sum + value, 0) / Math.max(values.length, 1);
  const residuals = new Map<unknown, number>();
  values.forEach((value, index) => {
    const owner = owners[index] ?? Symbol();
    residuals.set(owner, (residuals.get(owner) ?? 0) + value - mean);
  });
  const { size } = residuals;
  const squares = [...residuals.values()].reduce((sum, residual) => sum + residual ** 2, 0);
  return {
    mean,
    standardError: size > 1 ? Math.sqrt((squares * size) / (size - 1)) / values.length : 0,
  };
}

/** The places, from 0, at which a ranking holds a target, and how many targets there are. */
export interface Hits {
  places: number[];
  targets: number;
}

export function hitsOf(ranked: Iterable<Id>, targets: Iterable<Id>): Hits {
  const missing = new Set(Array.from(targets, String));
  const hits: Hits = { places: [], targets: missing.size };
  Array.from(ranked).forEach((item, place) => {
    if (missing.delete(String(item))) hits.places.push(place);
  });
  return hits;
}

const gainAt = (place: number) => 1 / Math.log2(place + 2);
const within = ({ places }: Hits, k: number) => places.filter((place) => place < k);

export const METRICS = {
  recall: (hits: Hits, k: number) =>
    within(hits, k).length / Math.max(Math.min(k, hits.targets), 1),
  recallOfAll: (hits: Hits, k: number) => within(hits, k).length / Math.max(hits.targets, 1),
  ndcg(hits: Hits, k: number) {
    let best = 0;
    for (let place = 0; place < Math.min(k, hits.targets); place++) best += gainAt(place);
    return within(hits, k).reduce((sum, place) => sum + gainAt(place) / best, 0);
  },
  hitRate: (hits: Hits, k: number) => Number(within(hits, k).length > 0),
};

function checkCutoff(k: number): number {
  if (Number.isInteger(k) && k >= 1) return k;
  throw new ShelfwiseError(
    "invalid-input",
    `k must be a whole number of 1 or more, not ${describe(k)}.`,
  );
}

/** The targets among the first `k`, over the most that could be there: min(k, targets). */
export function recallAt(ranked: Iterable<Id>, targets: Iterable<Id>, k: number): number {
  return METRICS.recall(hitsOf(ranked, targets), checkCutoff(k));
}

/** Σ 1 / log₂(place + 1) over the targets among the first `k`, as a share of the best possible. */
export function ndcgAt(ranked: Iterable<Id>, targets: Iterable<Id>, k: number): number {
  return METRICS.ndcg(hitsOf(ranked, targets), checkCutoff(k));
}

/** 1 if any target is among the first `k`, and else 0. */
export function hitAt(ranked: Iterable<Id>, targets: Iterable<Id>, k: number): number {
  return METRICS.hitRate(hitsOf(ranked, targets), checkCutoff(k));
}
