// The methods that need no log.
import * as v from "valibot";
import type { Matrix } from "../../../../core/arrays.js";
import { LIMITS } from "../../../../core/limits.js";
import { whole } from "../../../../core/options.js";
import { damaged } from "../../../../format/safetensors.js";
import type { Handle } from "../../../../wasm/module.js";
import type { Run } from "../../../../wasm/run.js";
import { hasTags } from "../../../text/terms.js";
import { type OptionsFrom, type TrainingData, defineMethod } from "../../base/method.js";
import { featureEntries, shelfBytes, textEntries, topicEntries, usualTopics } from "./options.js";
import { type Ranker, contentLoader, contentScorer } from "./scorer.js";
import { type Reading, type Shelf, learnShelf } from "./shelf.js";

const MOST_USUAL_TOPICS = 80;
const USUAL_CLUSTERS = 10;
/** In the order of `Compression` in cpp/recommenders/content/compression.h. */
const COMPRESSIONS = ["prdc", "prdcud", "combined", "topic-compression"] as const;

/** Joins likenesses, each with its weight, and frees the handles to them. */
export function blendLikeness(run: Run, parts: [Handle, number][]): Handle {
  if (parts.length === 1) return parts[0][0];
  const natives = parts.map(([native]) => native);
  const blend = run.call(
    "makeBlend",
    natives,
    parts.map(([, weight]) => weight),
  );
  run.free(natives);
  return blend;
}

export const hasTerms = ({ vocabulary }: Shelf) =>
  vocabulary.words.length + vocabulary.tags.length > 0;

/** The cosine of tf-idf, of the caller's vectors, or the mean of both. */
export function plainLikeness(run: Run, shelf: Shelf): Handle {
  const { content } = shelf;
  if (run.call("vectorLengthOf", content) === 0) return run.call("makeTermLikeness", content);
  const vectors = run.call("makeVectorLikeness", content, 1);
  if (!hasTerms(shelf)) return vectors;
  return blendLikeness(run, [
    [run.call("makeTermLikeness", content), 0.5],
    [vectors, 0.5],
  ]);
}

export const topicsFor = ({ documents }: TrainingData, given?: number) =>
  given ?? usualTopics(documents.length, MOST_USUAL_TOPICS);

/** A shelf with topics over the words and any tags, and the options that repeat it. */
export async function learnTopicShelf(
  run: Run,
  data: TrainingData,
  reading: Reading,
  given: OptionsFrom<typeof topicEntries>,
) {
  const topics = topicsFor(data, given.topics);
  const features = hasTags(data.documents) ? "words+tags" : "words";
  const settings = { ...given, topics, features } as const;
  const { shelf, options } = await learnShelf(run, data.documents, reading, given.text, settings);
  return { shelf, options: { ...given, ...options, topics } };
}

const TF_IDF: Ranker = { method: "tf-idf", build: plainLikeness };

export const tfIdf = defineMethod({
  name: "tf-idf",
  reads: "items",
  options: { ...textEntries, ...featureEntries },
  estimateBytes: ({ documents }) => shelfBytes(documents),
  async train(run, { documents }, { text, features }) {
    const reading = { features, keepsTexts: false, keepsVectors: true };
    const { shelf, options } = await learnShelf(run, documents, reading, text);
    return { scorer: contentScorer(run, shelf, TF_IDF), options: { features, ...options } };
  },
  loaders: { "tf-idf": contentLoader(() => TF_IDF) },
});

const COMPRESSING: Reading = { keepsTexts: true, keepsVectors: false };

const compressor = (method: (typeof COMPRESSIONS)[number]): Ranker => ({
  method,
  build: (run, { content }) => run.call("makeCompression", content, COMPRESSIONS.indexOf(method)),
});

export const compression = <const Name extends "prdc" | "prdcud" | "combined">(name: Name) =>
  defineMethod({
    name,
    reads: "items",
    options: textEntries,
    estimateBytes: ({ documents }) => shelfBytes(documents, 0, true),
    async train(run, { documents }, { text }) {
      const { shelf, options } = await learnShelf(run, documents, COMPRESSING, text);
      return { scorer: contentScorer(run, shelf, compressor(name)), options };
    },
    loaders: { [name]: contentLoader(() => compressor(name)) },
  });

export const topicCompression = defineMethod({
  name: "topic-compression",
  reads: "items",
  options: topicEntries,
  estimateBytes: (data, { topics }) => shelfBytes(data.documents, topicsFor(data, topics), true),
  async train(run, data, given) {
    const { shelf, options } = await learnTopicShelf(run, data, COMPRESSING, given);
    return { scorer: contentScorer(run, shelf, compressor("topic-compression")), options };
  },
  loaders: {
    "topic-compression": contentLoader((_run, _part, { topics }) => {
      if (!topics) throw damaged("its topics are missing");
      return compressor("topic-compression");
    }),
  },
});

const clusterRanker = (means: Matrix): Ranker => ({
  method: "topic-clusters",
  build: (run, { content }) => run.call("makeTopicClusters", content, means),
  save: () => ({ tensors: { matrix: { shape: [means.rows, means.columns], data: means.values } } }),
});

export const topicClusters = defineMethod({
  name: "topic-clusters",
  reads: "items",
  options: {
    ...topicEntries,
    /** 10 by default, and fewer in a small catalogue. */
    clusters: v.optional(whole(1, LIMITS.clusters)),
  },
  estimateBytes: (data, { topics }) => shelfBytes(data.documents, topicsFor(data, topics)),
  async train(run, data, given) {
    const reading = { keepsTexts: false, keepsVectors: false };
    const { shelf, options } = await learnTopicShelf(run, data, reading, given);
    const usual = Math.min(USUAL_CLUSTERS, options.topics, Math.ceil(data.documents.length / 20));
    const { clusters = usual } = given;
    const means = await run.task("clusterMixtures", shelf.content, clusters);
    return {
      scorer: contentScorer(run, shelf, clusterRanker(means)),
      options: { ...options, clusters },
    };
  },
  loaders: {
    "topic-clusters": contentLoader((run, part) =>
      clusterRanker(run.call("loadMatrix", part().tensors())),
    ),
  },
});
