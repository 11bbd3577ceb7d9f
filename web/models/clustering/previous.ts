// How a new clustering stays close to an earlier one.
import type { ClusterOptions } from "../../contract/clustering.js";
import { isRecord } from "../../core/lists.js";

/** What an earlier model makes of the new documents. */
export interface Carried {
  /** Each document's cluster id there, or −1. */
  assignments: Int32Array;
  labels: Map<number, string>;
  /** No cluster has ever had this id or a higher one. */
  nextId: number;
  /** The share of documents that changed, summed since the clusters were last found afresh. */
  drift: number;
  /** The options that the caller gave then, and those that were settled but the number. */
  options: ClusterOptions;
}

/** Below this drift, the earlier clusters are kept whatever a fresh run finds. */
export const STEADY_DRIFT = 0.08;
/** Past it, a fresh run replaces them if its cohesion is this many times theirs. */
export const CLEARLY_BETTER = 1.02;

/** The options, with the earlier ones as their defaults, and whether any that matters differs. */
export function inherit(given: unknown, { options }: Carried) {
  const own = isRecord(given) ? given : {};
  const { seed, ...earlier } = options;
  const differs = (name: "method" | "clusters" | "features" | "linkage") =>
    name in own && JSON.stringify(own[name]) !== JSON.stringify(earlier[name]);
  const { text, clusters, query } = earlier;
  const defaults = differs("method") || differs("features") ? { text, clusters, query } : earlier;
  return {
    options: { ...defaults, ...own },
    changed: differs("method") || differs("clusters") || differs("features") || differs("linkage"),
  };
}

/** Gives each cluster the earlier id that it shares most documents with, and else a new id. */
export function matchIds(assignments: Int32Array, clusters: number, carried: Carried): number[] {
  const overlaps = new Map<number, number>();
  assignments.forEach((cluster, document) => {
    const earlier = carried.assignments[document];
    const key = earlier * clusters + cluster;
    if (cluster >= 0 && earlier >= 0) overlaps.set(key, (overlaps.get(key) ?? 0) + 1);
  });
  const ids = Array<number | undefined>(clusters).fill(undefined);
  const taken = new Set<number>();
  for (const [key] of [...overlaps].sort((a, b) => b[1] - a[1] || a[0] - b[0])) {
    const [earlier, cluster] = [Math.floor(key / clusters), key % clusters];
    if (ids[cluster] !== undefined || taken.has(earlier)) continue;
    taken.add((ids[cluster] = earlier));
  }
  let next = carried.nextId;
  return ids.map((id) => id ?? next++);
}
