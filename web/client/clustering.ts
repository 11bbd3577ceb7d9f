import type {
  Assignment,
  Cluster,
  ClusterOptions,
  Clustering,
  MergeTree,
} from "../contract/clustering.js";
import { listDocuments, uploadDocuments } from "../contract/documents.js";
import { ShelfwiseError, describe } from "../core/errors.js";
import { isRecord } from "../core/lists.js";
import type { DocumentInput, RunOptions } from "../core/types.js";
import type { StoredClusters } from "../models/clustering/stored.js";
import { compute, onlyRunOptions, splitOptions } from "./calls.js";
import { Model, RemoteModel } from "./model.js";

export { diversify } from "./diversify.js";
export { cutTree } from "../contract/tree.js";
export type * from "../contract/clustering.js";

export interface TrainClustersOptions extends ClusterOptions {
  /** The model of an earlier state of the collection. Its ids, labels and options are kept where they can be. */
  previous?: ClusterModel;
}

/** Clusters that can be saved, and that take in new documents. */
export class ClusterModel extends Model<StoredClusters> {
  readonly kind = "clusters";
  /** Each training document's cluster id, in input order, or −1 for one with nothing to go on. */
  readonly assignments: Int32Array = this.remote.summary.assignments;
  /** Largest first. */
  readonly clusters: Cluster[] = this.remote.summary.clusters;
  /** For `agglomerative`. */
  readonly tree?: MergeTree = this.remote.summary.tree;

  /** The cluster that each document fits best. One that was in training keeps its cluster. */
  async assign(documents: Iterable<DocumentInput>, options?: RunOptions): Promise<Assignment[]> {
    const upload = uploadDocuments(documents);
    return this.remote.call("assign", [upload], onlyRunOptions(options, "assign"));
  }

  /** @internal */
  static carry(previous: unknown, documents: unknown[], run: RunOptions) {
    if (previous instanceof ClusterModel) {
      return previous.remote.call("carry", [uploadDocuments(documents)], run);
    }
    throw new ShelfwiseError(
      "invalid-option",
      `The option "previous" must be a model from trainClusters or loadModel, not ${describe(previous)}.`,
    );
  }
}

/** Groups documents and labels the groups. The result is plain data, with nothing to dispose. */
export async function clusterDocuments(
  documents: Iterable<DocumentInput>,
  options?: ClusterOptions,
): Promise<Clustering> {
  const [run, rest] = splitOptions(options, "clusterDocuments");
  return compute("clusterDocuments", [uploadDocuments(documents), rest], run);
}

/** `clusterDocuments` as a model, for a collection that lives on. */
export async function trainClusters(
  documents: Iterable<DocumentInput>,
  options?: TrainClustersOptions,
): Promise<ClusterModel> {
  const own = isRecord(options) ? { ...options, previous: undefined } : options;
  const [run, rest] = splitOptions(own, "trainClusters");
  const list = listDocuments(documents);
  const previous = options?.previous ?? undefined;
  const carried = previous === undefined ? previous : await ClusterModel.carry(previous, list, run);
  return new ClusterModel(
    await RemoteModel.create("trainClusters", [uploadDocuments(list), rest, carried], run),
  );
}
