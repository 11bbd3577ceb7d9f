import * as v from "valibot";
import { ShelfwiseError } from "../core/errors.js";
import { checkLimit } from "../core/limits.js";
import { listOf } from "../core/lists.js";
import { between, optionsOf, parseOptions } from "../core/options.js";

const diversifyOptions = optionsOf({ diversity: v.optional(between(0, 1), 0.5) });

/**
 * Reorders ranked results so that the top covers their clusters. `assignments[i]` is the cluster of
 * `results[i]`. A `diversity` of 0 keeps the order, and 1 takes the clusters in turn; 0.5 is the default.
 * Results of one cluster keep their order.
 */
export function diversify<Result>(
  results: Iterable<Result>,
  assignments: Iterable<number>,
  options?: { diversity?: number },
): Result[] {
  const { diversity } = parseOptions(diversifyOptions, options, "diversify");
  const check = (count: number) => checkLimit("documents", count, "results");
  const list = listOf(results, "results", check) as Result[];
  const clusters = listOf(assignments, "assignments", check);
  if (clusters.length !== list.length) {
    throw new ShelfwiseError(
      "invalid-input",
      `There are ${list.length} results and ${clusters.length} assignments. Give one for each result.`,
    );
  }
  const seen = new Map<unknown, number>();
  const costs = clusters.map((cluster, rank) => {
    // A result in no cluster covers nothing, so it counts as a repeat from the start.
    const repeats = seen.get(cluster) ?? Number(cluster === -1);
    seen.set(cluster, repeats + 1);
    return ((1 - diversity) * rank) / list.length + (diversity * repeats) / (repeats + 1);
  });
  return [...list.keys()].sort((a, b) => costs[a] - costs[b]).map((rank) => list[rank]);
}
