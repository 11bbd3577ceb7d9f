import * as v from "valibot";
import { ShelfwiseError } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import { invalidInput, isRecord } from "../core/lists.js";
import { between, optionsOf, parseOptions, whole } from "../core/options.js";
import type { MergeTree } from "./clustering.js";

/** Whether each merge joins two nodes that come before it. */
export function isTree(tree: unknown): tree is MergeTree {
  if (!isRecord(tree) || !v.is(whole(0, LIMITS.documents), tree.leaves)) return false;
  const { leaves, left, right, heights, sizes } = tree as Partial<MergeTree> & { leaves: number };
  const isEarlier = (node: number, merge: number) => node >= 0 && node < leaves + merge;
  return (
    [left, right].every((nodes) => nodes instanceof Int32Array && nodes.every(isEarlier)) &&
    heights instanceof Float32Array &&
    heights.every(Number.isFinite) &&
    [left, right, sizes].every((column) => column?.length === heights.length)
  );
}

const cutOptions = optionsOf({
  clusters: v.optional(whole(1, LIMITS.documents)),
  height: v.optional(between(0, Infinity)),
});

/**
 * Cuts a merge tree into `clusters`, or at a `height`, with no retraining. It gives each document's
 * cluster, where 0 is the largest, or −1 for a document that is in no merge.
 */
export function cutTree(
  tree: MergeTree,
  at: { clusters: number } | { height: number },
): Int32Array {
  if (!isTree(tree))
    throw invalidInput("The tree", 'the `tree` of an "agglomerative" result', tree);
  const { clusters, height } = parseOptions(cutOptions, at, "cutTree");
  if ((clusters === undefined) === (height === undefined)) {
    throw new ShelfwiseError("invalid-option", 'cutTree takes either "clusters" or "height".');
  }
  const { leaves, left, right, heights, sizes } = tree;
  const merges = heights.length;
  // Copies of one document are never parted.
  const below = heights.filter((each) => each <= (height ?? 0)).length;
  const kept = Math.max(below, merges + 1 - (clusters ?? Infinity));

  const tops = new Int32Array(leaves + merges).fill(-1);
  for (let merge = merges - 1; merge >= 0; merge--) {
    if (tops[leaves + merge] < 0) tops[leaves + merge] = leaves + merge;
    for (const child of [left[merge], right[merge]]) {
      tops[child] = merge < kept ? tops[leaves + merge] : child;
    }
  }
  const sizeOf = (node: number) => (node < leaves ? 1 : sizes[node - leaves]);
  const ofLeaves = tops.subarray(0, leaves);
  const order = [...new Set(ofLeaves)].filter((top) => top >= 0);
  const numbers = new Map(order.sort((a, b) => sizeOf(b) - sizeOf(a)).map((top, i) => [top, i]));
  return ofLeaves.map((top) => numbers.get(top) ?? -1);
}
