// Changes to clusters. The worker and the page each apply them to their own copy, so that what crosses
// between them is no larger than the change.
import { ShelfwiseError, describe } from "../core/errors.js";
import { invalidInput } from "../core/lists.js";
import type { Id } from "../core/types.js";
import type { Cluster, Clustering } from "./clustering.js";

export type Membership = Omit<Clustering, "report">;
export type ClusterHead = Omit<Cluster, "documents" | "typical">;

export interface Edit {
  /** New clusters, and old ones that read differently now. */
  heads?: ClusterHead[];
  /** Clusters that become part of the first. */
  merged?: number[];
  /** Documents that join a cluster, in that order. An `index` past the end is an added one. */
  placed?: { index: number; id: Id; cluster: number; outlier?: boolean }[];
}

export const withTypical = (head: ClusterHead, documents: Id[]): Cluster => ({
  ...head,
  documents,
  ...(documents.length > 0 && { typical: documents[0] }),
});

export const headOf = ({ id, label, words, tags }: ClusterHead) => ({ id, label, words, tags });

export function clusterOf(clusters: Cluster[], id: unknown): Cluster {
  const cluster = clusters.find((each) => each.id === id);
  if (cluster) return cluster;
  throw new ShelfwiseError(
    "unknown-id",
    `No cluster has the id ${describe(id)}. Use an id from "clusters".`,
  );
}

/** A name for the cluster `id`, without the spaces around it. */
export function checkLabel(clusters: Cluster[], id: unknown, given: unknown): string {
  clusterOf(clusters, id);
  const label = typeof given === "string" ? given.trim() : "";
  if (label === "") throw invalidInput("A cluster's name", "a string that is not empty", given);
  const other = clusters.find((each) => each.label === label && each.id !== id);
  if (!other) return label;
  throw new ShelfwiseError(
    "invalid-input",
    `Cluster ${other.id} has the name ${describe(label)} already. Choose another, or merge the two.`,
  );
}

/** Leaves `before` as it is. The result has no tree, which would no longer agree with it. */
export function applyEdit(
  before: Membership,
  { heads = [], merged = [], placed = [] }: Edit,
): Membership {
  const known = before.assignments.length;
  const assignments = new Int32Array(
    placed.reduce((n, { index }) => Math.max(n, index + 1), known),
  );
  assignments.set(before.assignments);
  const headOfId = new Map([...before.clusters, ...heads].map((each) => [each.id, headOf(each)]));
  const members = new Map(before.clusters.map(({ id, documents }) => [id, documents]));
  const join = (id: number, more: Id[]) => members.set(id, (members.get(id) ?? []).concat(more));

  const [into, ...closed] = merged;
  for (const id of closed) {
    join(into, members.get(id) ?? []);
    headOfId.delete(id);
  }
  if (closed.length > 0) {
    const isClosed = new Set(closed);
    assignments.forEach((id, index) => isClosed.has(id) && (assignments[index] = into));
  }

  const moved = placed.filter(({ index }) => index < known);
  const leaving = new Set(moved.map(({ id }) => id));
  const staying = (ids: Id[]) => (leaving.size > 0 ? ids.filter((id) => !leaving.has(id)) : ids);
  for (const from of new Set(moved.map(({ index }) => assignments[index]))) {
    members.set(from, staying(members.get(from) ?? []));
  }
  const arriving = new Map<number, Id[]>();
  for (const { index, id, cluster } of placed) {
    assignments[index] = cluster;
    if (!arriving.get(cluster)?.push(id)) arriving.set(cluster, [id]);
  }
  for (const [cluster, ids] of arriving) join(cluster, ids);

  const clusters = Array.from(headOfId, ([id, head]) => withTypical(head, members.get(id) ?? []));
  return {
    assignments,
    clusters: clusters.sort((a, b) => b.documents.length - a.documents.length),
    outliers: staying(before.outliers).concat(
      placed.flatMap(({ id, outlier }) => (outlier ? id : [])),
    ),
  };
}
