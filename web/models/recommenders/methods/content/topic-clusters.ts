import * as v from "valibot";
import type { Matrix } from "../../../../core/arrays.js";
import { LIMITS } from "../../../../core/limits.js";
import { whole } from "../../../../core/options.js";
import { defineMethod } from "../../base/method.js";
import { learnIndex } from "./content-index.js";
import { readingBytes } from "./memory.js";
import { requireItems, topicEntries, topicSettingsOf } from "./options.js";
import { type OverIndex, contentLoader, contentScorer } from "./scorer.js";

const USUAL_CLUSTERS = 10;
const CANDIDATE_CLUSTERS = "candidate-clusters";
const clusterCount = whole(1, LIMITS.clusters);

const catalogueClusters = (means: Matrix): OverIndex => ({
  method: "topic-clusters",
  build: (run, index) => run.call("makeTopicClusters", index, means),
  save: () => ({ tensors: { matrix: { shape: [means.rows, means.columns], data: means.values } } }),
});

const candidateClusters = (clusters: number): OverIndex => ({
  method: CANDIDATE_CLUSTERS,
  build: (run, index) => run.call("makeCandidateClusters", index, clusters),
  save: () => ({ fields: { clusters } }),
});

export const topicClusters = defineMethod({
  name: "topic-clusters",
  reads: "items",
  options: {
    ...topicEntries,
    /** 10 by default, and fewer in a small catalogue. */
    clusters: v.optional(clusterCount),
    /** Yamamoto's own form: each call clusters the history with its candidates, and takes the cosine of θ. */
    clusterCandidates: v.optional(v.boolean("true or false")),
  },
  estimateBytes: ({ documents }, given) =>
    readingBytes(documents, topicSettingsOf(documents, given).topics),
  async train(run, { documents }, given) {
    requireItems(documents, "topic-clusters");
    const topics = topicSettingsOf(documents, given);
    const settings = { keepsTexts: false, keepsVectors: false, text: given.text, topics };
    const { index, options, report } = await learnIndex(run, documents, settings);
    const usual = Math.min(USUAL_CLUSTERS, topics.topics, Math.ceil(documents.length / 20));
    const { clusters = usual, clusterCandidates } = given;
    const method = clusterCandidates
      ? candidateClusters(clusters)
      : catalogueClusters(await run.task("clusterMixtures", index.content, clusters));
    return {
      scorer: contentScorer(run, index, method),
      options: { ...options, clusters, clusterCandidates },
      report,
    };
  },
  loaders: {
    "topic-clusters": contentLoader((run, { part }) =>
      catalogueClusters(run.call("loadMatrix", part().tensors())),
    ),
    [CANDIDATE_CLUSTERS]: contentLoader((_run, { part }) =>
      candidateClusters(part().fields(v.object({ clusters: clusterCount })).clusters),
    ),
  },
});
