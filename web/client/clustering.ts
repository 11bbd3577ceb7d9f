import { type Edit, applyEdit, checkLabel } from "../contract/cluster-edits.js";
import type {
  Addition,
  Assignment,
  Cluster,
  ClusterOptions,
  Clustering,
  MergeTree,
} from "../contract/clustering.js";
import { listDocuments, uploadDocuments } from "../contract/documents.js";
import { copyIds } from "../contract/query.js";
import type { OverTimeOptions, Period } from "../contract/topics.js";
import { ShelfwiseError, describe } from "../core/errors.js";
import { checkId } from "../core/ids.js";
import { invalidInput, isRecord } from "../core/lists.js";
import type { DocumentInput, Id, RunOptions } from "../core/types.js";
import type { StoredClusters } from "../models/clustering/stored.js";
import { compute, onlyRunOptions, splitOptions } from "./calls.js";
import { Model, RemoteModel } from "./model.js";

export { diversify } from "./diversify.js";
export { cutTree } from "../contract/tree.js";
export type * from "../contract/clustering.js";

export interface TrainClustersOptions extends ClusterOptions {
  /** The model of an earlier state of the collection. Its ids, labels, corrections and options are kept where they can be. */
  previous?: ClusterModel;
}

/** Makes setting a cluster's `label` a `rename`, so that it is not lost. */
function renamable(model: ClusterModel, cluster: Cluster): Cluster {
  let { label } = cluster;
  return {
    ...cluster,
    get label() {
      return label;
    },
    set label(given) {
      label = checkLabel(model.clusters, cluster.id, given);
      // What is left to fail is a disposed model, which nothing can be saved from.
      model.rename(cluster.id, label).catch(() => {});
    },
  };
}

/** Clusters that can be corrected and saved, and that take in new documents. Its properties follow each edit. */
export class ClusterModel extends Model<StoredClusters> {
  readonly kind = "clusters";
  /** Each document's cluster id, in input order with the added ones last, or −1 for one with nothing to go on. */
  readonly assignments: Int32Array = this.remote.summary.assignments;
  /** Largest first. Setting a `label` renames its cluster. */
  readonly clusters: Cluster[] = this.remote.summary.clusters.map((each) => renamable(this, each));
  /** The documents that fit no cluster well. */
  readonly outliers: Id[] = this.remote.summary.outliers;
  /** For `agglomerative`, until an edit. */
  readonly tree?: MergeTree = this.remote.summary.tree;

  /** The cluster that each document fits best. One that the model holds keeps its cluster. */
  async assign(documents: Iterable<DocumentInput>, options?: RunOptions): Promise<Assignment[]> {
    const upload = uploadDocuments(documents);
    return this.remote.call("assign", [upload], onlyRunOptions(options, "assign"));
  }

  /** Places new documents for good, and opens a cluster where enough of them share a new subject. */
  async add(documents: Iterable<DocumentInput>, options?: RunOptions): Promise<Addition> {
    const upload = uploadDocuments(documents);
    const { edit, ...addition } = await this.remote.change(
      "add",
      [upload],
      onlyRunOptions(options, "add"),
    );
    if (addition.assignments.length > 0) this.follow(edit);
    return addition;
  }

  /** Gives a cluster a label that lasts. */
  async rename(id: number, label: string): Promise<void> {
    if (typeof label !== "string") throw invalidInput("A cluster's name", "a string", label);
    this.follow(await this.remote.change("rename", [checkId(id, "The cluster's id"), label]));
  }

  /** Makes the clusters one, with the id and label of the first. */
  async merge(ids: Iterable<number>): Promise<void> {
    this.follow(await this.remote.change("merge", [copyIds(ids, "ids")]));
  }

  /** Puts documents in a cluster for good. No centre moves, so other documents are placed as before. */
  async move(documentIds: Iterable<Id>, id: number): Promise<void> {
    const ids = copyIds(documentIds, "documentIds");
    this.follow(await this.remote.change("move", [ids, checkId(id, "The cluster's id")]));
  }

  /** The clusters' shares in periods of equal length, from the documents' `time`. */
  async overTime(options?: OverTimeOptions): Promise<Period[]> {
    const [run, rest] = splitOptions(options, "overTime");
    return this.remote.call("overTime", [rest], run);
  }

  /** @internal */
  private follow(edit: Edit): void {
    const { clusters, ...rest } = applyEdit(this, edit);
    Object.assign(this, rest, {
      clusters: clusters.map((each) => renamable(this, each)),
      tree: undefined,
    });
  }

  /** @internal */
  static carry(previous: unknown, documents: unknown[], { signal, threads }: RunOptions) {
    if (previous instanceof ClusterModel) {
      return previous.remote.call("carry", [uploadDocuments(documents)], { signal, threads });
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
