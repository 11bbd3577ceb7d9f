// Runs one method, and gives each document its cluster.
import type { MergeTree } from "../../contract/clustering.js";
import { cutTree } from "../../contract/tree.js";
import type { CountChoice } from "../../core/types.js";
import type { Handle } from "../../wasm/module.js";
import type { Run } from "../../wasm/run.js";
import { choiceOf } from "../topics/choice.js";
import { fitLda, fitNmf } from "../topics/methods.js";
import type { Collection } from "./collection.js";
import { LINKAGES, type Settings } from "./options.js";
import { buildTree } from "./tree.js";

const MOST_CHOSEN = 40;
const RESTARTS = 10;
const K_MEANS_PASSES = 100;

export interface Partition {
  /** For each document. Numbers may be skipped. */
  assignments: Int32Array;
  tree?: MergeTree;
  choice?: CountChoice;
  /** With the defaults filled in. */
  options: Partial<Settings>;
}

/** Few documents have few directions that are more than noise. */
const usualDimensions = (points: number) =>
  Math.min(Math.max(Math.round(2 * Math.sqrt(points)), 16), 100);

class Partitioner {
  readonly #reductions = new Map<number, Handle>();
  readonly #size: number;

  constructor(
    private readonly run: Run,
    private readonly collection: Collection,
    private readonly settings: Settings,
  ) {
    this.#size = collection.firstDocuments.length;
  }

  async partition(): Promise<Partition> {
    const { method, clusters: wanted } = this.settings;
    if (method === "agglomerative") this.#reserveDistances();
    const { count, choice } =
      typeof wanted === "number"
        ? { count: Math.min(wanted, this.#size), choice: undefined }
        : await this.#chooseCount(wanted?.max ?? MOST_CHOSEN);
    const found = await this.#find(count);
    return { ...found, choice, options: { ...found.options, clusters: count } };
  }

  #find(count: number): Promise<Partition> {
    switch (this.settings.method) {
      case "auto":
        return this.#auto(count);
      case "k-means":
        return this.#kMeans(count);
      case "agglomerative":
        return this.#agglomerate(count);
      default:
        return this.#byTopics(count);
    }
  }

  async #chooseCount(max: number) {
    const reduced = await this.#reduced(usualDimensions(this.#size));
    const most = Math.min(max, Math.ceil(this.#size / 2));
    return choiceOf("modularity", await this.run.task("searchClusterCount", reduced, most));
  }

  async #auto(count: number): Promise<Partition> {
    const { points, vectors, width } = this.collection;
    const { restarts = RESTARTS } = this.settings;
    const dimensions = Math.max(usualDimensions(this.#size), Math.min(2 * count, 256));
    this.#reserve(vectors ? 0 : dimensions, 8 * width * (count + 4));
    const clusters = await (vectors
      ? this.run.task("clusterByKMeans", points, count, restarts, K_MEANS_PASSES)
      : this.run.task(
          "clusterByConsensus",
          points,
          await this.#reduced(dimensions),
          count,
          restarts,
        ));
    return { assignments: this.#ofDocuments(clusters), options: { restarts } };
  }

  async #kMeans(count: number): Promise<Partition> {
    const { restarts = RESTARTS, iterations = K_MEANS_PASSES } = this.settings;
    const dimensions = this.#dimensions();
    this.#reserve(dimensions, 12 * (dimensions || this.collection.width) * (count + 4));
    const points = await this.#reduced(dimensions);
    const clusters = await this.run.task("clusterByKMeans", points, count, restarts, iterations);
    return {
      assignments: this.#ofDocuments(clusters),
      options: { dimensions, restarts, iterations },
    };
  }

  async #agglomerate(count: number): Promise<Partition> {
    const { linkage = "ward" } = this.settings;
    const dimensions = this.#dimensions();
    const points = await this.#reduced(dimensions);
    const merges = await this.run.task("agglomerate", points, LINKAGES.indexOf(linkage));
    const tree = buildTree(merges, this.collection);
    const assignments = cutTree(tree, { clusters: count });
    return { assignments, tree, options: { dimensions, linkage } };
  }

  async #byTopics(count: number): Promise<Partition> {
    const { bags, firstDocuments } = this.collection;
    const fit = this.settings.method === "nmf" ? fitNmf : fitLda;
    const { mixtures, options } = await fit(this.run, bags, count, this.settings);
    const topics = this.run.call("strongestTopics", mixtures);
    // Identical documents go together. One that no component of NMF reaches is placed later.
    return {
      assignments: this.#ofDocuments(firstDocuments.map((first) => topics[first])),
      options,
    };
  }

  #dimensions(): number {
    return this.settings.dimensions ?? (this.collection.vectors ? 0 : usualDimensions(this.#size));
  }

  async #reduced(dimensions: number): Promise<Handle> {
    const { points } = this.collection;
    if (dimensions === 0) return points;
    this.#reserve(dimensions, 0);
    const reduced =
      this.#reductions.get(dimensions) ?? (await this.run.task("reduce", points, dimensions));
    this.#reductions.set(dimensions, reduced);
    return reduced;
  }

  #ofDocuments(clusterOfPoint: Int32Array): Int32Array {
    return this.collection.pointOf.map((point) => (point < 0 ? -1 : clusterOfPoint[point]));
  }

  #reserve(dimensions: number, ownBytes: number, wayOut = "Use fewer clusters or documents.") {
    const { bytes, width } = this.collection;
    const reduction = dimensions && 10 * (this.#size + width) * (dimensions + 8);
    const work = `"${this.settings.method}" on ${this.#size.toLocaleString("en")} documents`;
    this.run.reserve(3 * bytes + reduction + ownBytes, work, wayOut);
  }

  #reserveDistances(): void {
    const dimensions = this.#dimensions();
    const isDense = dimensions > 0 || this.collection.vectors !== undefined;
    const byMeans = (this.settings.linkage ?? "ward") === "ward" && isDense;
    const wayOut = 'Use linkage: "ward" with the default "dimensions", which needs no matrix.';
    if (byMeans) this.#reserve(dimensions, 0);
    else this.#reserve(dimensions, 2 * this.#size ** 2, wayOut);
  }
}

export async function partition(run: Run, collection: Collection, settings: Settings) {
  const none: Partition = { assignments: collection.pointOf, options: {} };
  if (collection.firstDocuments.length === 0) return none;
  const found = await new Partitioner(run, collection, settings).partition();
  // A lone distinct document is in no merge, and is a cluster all the same.
  return found.tree?.left.length === 0 ? { ...found, assignments: collection.pointOf } : found;
}
