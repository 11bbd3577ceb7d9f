// "auto" for a catalogue alone.
import type { Handle } from "../../../wasm/module.js";
import { defineMethod } from "../base/method.js";
import {
  blendLikeness,
  hasTerms,
  learnTopicShelf,
  topicsFor,
} from "../methods/content/lone-reader.js";
import { featureEntries, shelfBytes, topicEntries } from "../methods/content/options.js";
import { type Ranker, contentLoader, contentScorer } from "../methods/content/scorer.js";

/** Only near items count, so that each of a reader's interests keeps its own neighbours. */
const TOPIC_POWER = 3;
/** Embeddings are not centred, so even unrelated ones are alike. */
const VECTOR_POWER = 5;
/** Beside 1 for the topics, and 1 for the caller's vectors. */
const TERM_WEIGHT = 0.7;

const LIKENESS: Ranker = {
  method: "likeness",
  build(run, shelf) {
    const { content } = shelf;
    const hasVectors = run.call("vectorLengthOf", content) > 0;
    const parts: [Handle, number][] = [];
    if (hasVectors) parts.push([run.call("makeVectorLikeness", content, VECTOR_POWER), 1]);
    if (hasTerms(shelf) || !hasVectors) {
      parts.push([run.call("makeTermLikeness", content), TERM_WEIGHT]);
      parts.push([run.call("makeTopicLikeness", content, TOPIC_POWER), 1]);
    }
    return blendLikeness(run, parts);
  },
};

export const contentAuto = defineMethod({
  name: "auto",
  reads: "items",
  options: { ...topicEntries, ...featureEntries },
  estimateBytes: (data, { topics }) => shelfBytes(data.documents, topicsFor(data, topics)),
  async train(run, data, given) {
    const reading = { features: given.features, keepsTexts: false, keepsVectors: true };
    const { shelf, options } = await learnTopicShelf(run, data, reading, given);
    return { scorer: contentScorer(run, shelf, LIKENESS), options };
  },
  loaders: { [LIKENESS.method]: contentLoader(() => LIKENESS) },
});
