// How a new clustering stays close to an earlier one.
import type { ClusterOptions } from "../../contract/clustering.js";
import { isRecord } from "../../core/lists.js";
import type { Run } from "../../wasm/run.js";
import type { Collection } from "./collection.js";

/** What a model hands on to the next. */
export interface Lineage {
  /** No cluster has ever had this id or a higher one. */
  nextId: number;
  /** The share of documents that changed, summed since the clusters were last found afresh. */
  drift: number;
  /** The options that the caller gave then, and those that were settled but the number. */
  options: ClusterOptions;
  /** The clusters that the user has renamed. */
  renamed: number[];
  /** Whether the user has made any correction. */
  isCorrected: boolean;
  /** `Rule` in cpp/clustering/groups.h. */
  rule: number;
  vectorShare?: number;
}

/** What an earlier model knows of a document. */
export const Standing = { new: 0, member: 1, waiting: 2, moved: 3 } as const;

/** What an earlier model makes of the new documents. */
export interface Carried extends Lineage {
  /** Each document's cluster id there, or −1. */
  assignments: Int32Array;
  standings: Uint8Array;
  labels: Map<number, string>;
}

/** Past this drift, clusters that the user has not corrected are found afresh. */
const MOST_DRIFT = 0.6;

/** The options, with the earlier ones as their defaults, and whether the earlier clusters stay. */
export function inherit(
  given: unknown,
  { options, drift, isCorrected, standings, labels }: Carried,
) {
  const own = isRecord(given) ? given : {};
  const { seed, ...earlier } = options;
  const differs = (name: keyof typeof earlier) =>
    name in own && JSON.stringify(own[name]) !== JSON.stringify(earlier[name]);
  const { text, clusters, query, seeds } = earlier;
  const isOther = differs("method") || differs("features");
  const isOtherCount = differs("clusters") && own.clusters !== labels.size;
  const changed = isOther || isOtherCount || differs("linkage") || differs("seeds");
  const hasMembers = standings.some((each) => each === Standing.member);
  const limit = own.clusters ?? (typeof clusters === "object" ? clusters : undefined);
  return {
    options: { ...(isOther ? { text, clusters, query, seeds } : earlier), ...own },
    keeps: !changed && hasMembers && (isCorrected || drift < MOST_DRIFT),
    /** A number that only the earlier call gave leaves room for new subjects. */
    most: Number(isRecord(limit) ? limit.max : (limit ?? Infinity)),
  };
}

/** Numbers the ids that occur from 0. −1 stays. */
export function numbered(ids: Int32Array) {
  const distinct = [...new Set(ids)].filter((id) => id >= 0).sort((a, b) => a - b);
  const indexOf = new Map(distinct.map((id, index) => [id, index]));
  return { ids: distinct, indices: ids.map((id) => indexOf.get(id) ?? -1) };
}

/**
 * Each point's cluster id, or −1 if it is yet to be placed. Known documents keep theirs, and a new
 * subject among the others gets a new one, up to `most` clusters in all.
 */
export async function keepClusters(
  run: Run,
  { points, firstDocuments }: Collection,
  { assignments, standings, rule, nextId }: Carried,
  most: number,
) {
  const kept = firstDocuments.map((first) =>
    standings[first] === Standing.new ? -1 : assignments[first],
  );
  const isOpen = (point: number) =>
    kept[point] < 0 || standings[firstDocuments[point]] === Standing.waiting;
  const open = Int32Array.from(kept.keys()).filter(isOpen);
  const { ids, indices } = numbered(kept.map((id, point) => (isOpen(point) ? -1 : id)));
  const centres = run.call("makeCentres", points, indices, ids.length, rule);
  const some = run.call("selectPoints", points, open);
  const arrivals = open.reduce((sum, point) => sum + (kept[point] < 0 ? 1 : 2), 0);
  const room = Math.min(most - new Set(kept.filter((id) => id >= 0)).size, open.length);
  const groups = await run.task("findNewGroups", centres, some, arrivals, room);
  run.free([centres, some]);
  groups.forEach((group, at) => group >= 0 && (kept[open[at]] = nextId + group));
  return kept;
}

/** Gives each of the points' clusters the earlier id that it shares most with, and else a new id. */
export function matchIds(
  clusters: Int32Array,
  firstDocuments: Int32Array,
  carried: Carried,
): Int32Array {
  const count = clusters.reduce((most, cluster) => Math.max(most, cluster + 1), 0);
  const overlaps = new Map<number, number>();
  clusters.forEach((cluster, point) => {
    const earlier = carried.assignments[firstDocuments[point]];
    const key = earlier * count + cluster;
    if (cluster >= 0 && earlier >= 0) overlaps.set(key, (overlaps.get(key) ?? 0) + 1);
  });
  const ids = Array<number | undefined>(count).fill(undefined);
  const taken = new Set<number>();
  for (const [key] of [...overlaps].sort((a, b) => b[1] - a[1] || a[0] - b[0])) {
    const [earlier, cluster] = [Math.floor(key / count), key % count];
    if (ids[cluster] !== undefined || taken.has(earlier)) continue;
    taken.add((ids[cluster] = earlier));
  }
  let next = carried.nextId;
  return clusters.map((cluster) => (cluster < 0 ? -1 : (ids[cluster] ??= next++)));
}
