// Runs one method, and gives each point its cluster.
import type { MergeTree } from "../../contract/clustering.js";
import { cutTree } from "../../contract/tree.js";
import { LIMITS } from "../../core/limits.js";
import type { CountChoice } from "../../core/types.js";
import type { Handle } from "../../wasm/module.js";
import type { Run } from "../../wasm/run.js";
import { choiceOf } from "../topics/choice.js";
import { fitLda, fitNmf, reserveLda, reserveNmf } from "../topics/methods.js";
import type { Seeds } from "../topics/seeds.js";
import type { Collection } from "./collection.js";
import { LINKAGES, type Settings } from "./options.js";
import { buildTree } from "./tree.js";

const MOST_CHOSEN = 1000;
const RESTARTS = 10;
const K_MEANS_PASSES = 100;
/** The sample of `auto` has at least this many points for each cluster that is asked for. */
const POINTS_PER_CLUSTER = 10;

export interface Partition {
  /** For each point. Numbers may be skipped, and −1 is a point that is yet to be placed. */
  clusters: Int32Array;
  /** `Rule` in cpp/clustering/groups.h: how documents are placed from now on. */
  rule?: number;
  tree?: MergeTree;
  choice?: CountChoice;
  /** With the defaults filled in. */
  options: Partial<Settings>;
}

export class Partitioner {
  readonly #size: number;
  #survey?: { handle: Handle; least: number };
  #reduced?: Handle;

  constructor(
    private readonly run: Run,
    private readonly collection: Collection,
    private readonly settings: Settings,
  ) {
    this.#size = collection.firstDocuments.length;
  }

  async partition(seeds: Seeds): Promise<Partition> {
    if (this.#size === 0) return { clusters: new Int32Array(), options: {} };
    const { clusters: wanted } = this.settings;
    const isGiven = typeof wanted === "number";
    this.reserve(isGiven ? Math.min(wanted, this.#size) : 2, !isGiven);
    const { count: found, choice } = isGiven
      ? { count: wanted, choice: undefined }
      : await this.#chooseCount(wanted?.max ?? MOST_CHOSEN);
    const unmatched = isGiven || seeds.lists.length === 0 ? 0 : await this.#unmatched(seeds, found);
    const most = isGiven ? wanted : (wanted?.max ?? LIMITS.clusters);
    const count = Math.min(Math.max(found + unmatched, seeds.lists.length), most, this.#size);
    this.reserve(count);
    const partition = await this.#find(count);
    if (this.#survey) this.run.free([this.#survey.handle]);
    return { ...partition, choice, options: { ...partition.options, clusters: count } };
  }

  /** For `agglomerative`: the tree of clusters that it did not find itself, numbered from 0. */
  async treeOf(clusters: Int32Array, count: number): Promise<MergeTree> {
    const points = await this.#points();
    const merges = await this.run.during({ phase: "joining", done: 1, total: 1 }, () =>
      this.run.task("agglomerateWithin", points, this.#linkage(), clusters, count),
    );
    return buildTree(merges, this.collection);
  }

  /** Refuses the method with this many clusters, and the search for the number, before either starts. */
  reserve(count: number, searches = false): void {
    const { run, collection, settings } = this;
    const { method, linkage = "ward" } = settings;
    const { bytes, terms, entries, reader, training } = collection;
    if (method === "nmf") reserveNmf(run, training.bags, count);
    if (method.endsWith("lda")) reserveLda(run, training.bags, count);

    const width = terms + reader.dimensions;
    const reduces = method === "k-means" || method === "agglomerative";
    const dimensions = reduces ? this.#dimensions() : 0;
    const reduction = dimensions && 12 * (this.#size + width) * (dimensions + 8);
    const hasMatrix =
      method === "agglomerative" && (linkage !== "ward" || (terms > 0 && !dimensions));
    const survey =
      method === "auto" || searches
        ? run.call("surveyBytes", this.#size, entries, terms, reader.dimensions, count)
        : 0;
    const own = Math.max(
      reduction + (hasMatrix ? 2 * this.#size ** 2 : 0),
      12 * width * (count + 4),
    );
    run.reserve(
      3 * bytes + Math.max(own, survey),
      `"${method}" on ${this.#size.toLocaleString("en")} documents`,
      hasMatrix
        ? 'Use linkage: "ward" with the default "dimensions", which needs no matrix.'
        : "Use fewer clusters or documents.",
    );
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

  async #chooseCount(most: number) {
    const survey = await this.#surveyFor(0);
    return choiceOf(
      "modularity",
      await this.run.task("searchClusterCount", this.collection.points, survey, most),
    );
  }

  /** The lists of seeds that none of so many clusters is about. Each adds a cluster to a chosen number. */
  async #unmatched({ lists, listOfColumn }: Seeds, count: number): Promise<number> {
    const { run, collection } = this;
    this.reserve(count);
    const { clusters } = await run.during({ phase: "seeding", done: 1, total: 1 }, () =>
      this.#find(count),
    );
    const counts = run.call("selectRows", collection.bags.counts, collection.firstDocuments);
    return run.call("unmatchedSeeds", counts, listOfColumn, lists.length, clusters, count);
  }

  /** A number that was chosen must give what it would if it were given, so the sample may be drawn again. */
  async #surveyFor(count: number): Promise<Handle> {
    const { run } = this;
    const least = count > 300 ? POINTS_PER_CLUSTER * count : 0;
    if (this.#survey?.least !== least) {
      this.#survey = { handle: await run.task("survey", this.collection.points, least), least };
    }
    return this.#survey.handle;
  }

  async #auto(count: number): Promise<Partition> {
    const { restarts = RESTARTS } = this.settings;
    const survey = await this.#surveyFor(count);
    const { assignments, rule } = await this.run.task(
      "clusterByConsensus",
      this.collection.points,
      survey,
      count,
      restarts,
    );
    return { clusters: assignments, rule, options: { restarts } };
  }

  async #kMeans(count: number): Promise<Partition> {
    const { restarts = RESTARTS, iterations = K_MEANS_PASSES } = this.settings;
    const points = await this.#points();
    const clusters = await this.run.task("clusterByKMeans", points, count, restarts, iterations);
    return { clusters, options: { dimensions: this.#dimensions(), restarts, iterations } };
  }

  async #agglomerate(count: number): Promise<Partition> {
    const merges = await this.run.task("agglomerate", await this.#points(), this.#linkage());
    const tree = buildTree(merges, this.collection);
    const cut = cutTree(tree, { clusters: count });
    return {
      // A lone distinct document is in no merge, and is a cluster all the same.
      clusters: this.collection.firstDocuments.map((first) => Math.max(cut[first], 0)),
      tree,
      options: { dimensions: this.#dimensions(), linkage: LINKAGES[this.#linkage()] },
    };
  }

  async #byTopics(count: number): Promise<Partition> {
    const { training, firstDocuments } = this.collection;
    const fit = this.settings.method === "nmf" ? fitNmf : fitLda;
    const { mixtures, options } = await fit(this.run, training.bags, count, this.settings);
    const topics = this.run.call("strongestTopics", mixtures);
    return { clusters: firstDocuments.map((first) => topics[training.rowOf[first]]), options };
  }

  #linkage(): number {
    return LINKAGES.indexOf(this.settings.linkage ?? "ward");
  }

  #dimensions(): number {
    const usual = this.collection.terms > 0 ? this.run.call("usualDirections", this.#size) : 0;
    return this.settings.dimensions ?? usual;
  }

  async #points(): Promise<Handle> {
    const { points } = this.collection;
    const dimensions = this.#dimensions();
    return dimensions === 0
      ? points
      : (this.#reduced ??= await this.run.task("reduce", points, dimensions));
  }
}
