import { ShelfwiseError } from "../core/errors.js";
import { checkId } from "../core/ids.js";
import { checkLimit } from "../core/limits.js";
import { listOf } from "../core/lists.js";
import type { Id } from "../core/types.js";

/** A class or a cluster for each document. Every distinct value is one group, −1 included. */
export type Labels = Iterable<Id>;

function tally(keys: string[]): number[] {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return [...counts.values()];
}

/** The sizes of the classes, of the clusters and of their intersections. */
function contingency(labels: Labels, assignments: Labels) {
  const [truth, found] = Object.entries({ labels, assignments }).map(([name, values]) =>
    listOf(values, name, (count) => checkLimit("documents", count, name)).map((value, index) =>
      JSON.stringify(String(checkId(value, `${name}[${index}]`))),
    ),
  );
  if (truth.length !== found.length) {
    throw new ShelfwiseError(
      "invalid-input",
      `There are ${truth.length} labels and ${found.length} assignments. Give one of each for every document.`,
    );
  }
  const cells = tally(truth.map((label, index) => label + found[index]));
  return { total: truth.length, classes: tally(truth), clusters: tally(found), cells };
}

const pairsIn = (sizes: number[]) => sizes.reduce((sum, size) => sum + (size * (size - 1)) / 2, 0);

/** The harmonic mean of precision and recall over pairs of documents (Ramage et al., 2009). */
export function clusterF1(labels: Labels, assignments: Labels): number {
  const { classes, clusters, cells } = contingency(labels, assignments);
  const pairs = pairsIn(classes) + pairsIn(clusters);
  return pairs === 0 ? 1 : (2 * pairsIn(cells)) / pairs;
}

/** Mutual information over the arithmetic mean of the two entropies, as in scikit-learn. */
export function nmi(labels: Labels, assignments: Labels): number {
  const { total, classes, clusters, cells } = contingency(labels, assignments);
  const entropy = (sizes: number[]) =>
    sizes.reduce((sum, size) => sum - (size / total) * Math.log(size / total), 0);
  const both = entropy(classes) + entropy(clusters);
  return both === 0 ? 1 : Math.min(Math.max((2 * (both - entropy(cells))) / both, 0), 1);
}

/** The agreement over pairs, scaled so that chance gives 0 and a perfect match 1. */
export function adjustedRand(labels: Labels, assignments: Labels): number {
  const { total, classes, clusters, cells } = contingency(labels, assignments);
  const chance = (pairsIn(classes) * pairsIn(clusters)) / (pairsIn([total]) || 1);
  const most = (pairsIn(classes) + pairsIn(clusters)) / 2;
  return most === chance ? 1 : (pairsIn(cells) - chance) / (most - chance);
}
