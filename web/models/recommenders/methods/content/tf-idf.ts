import { defineMethod } from "../../base/method.js";
import { learnIndex } from "./content-index.js";
import { readingBytes } from "./memory.js";
import { featureEntries, textEntries } from "./options.js";
import { type OverIndex, contentLoader, contentScorer } from "./scorer.js";

const TF_IDF: OverIndex = { method: "tf-idf", build: (run, index) => run.call("makeTfIdf", index) };

export const tfIdf = defineMethod({
  name: "tf-idf",
  reads: "items",
  options: { ...textEntries, ...featureEntries },
  estimateBytes: ({ documents }) => readingBytes(documents),
  async train(run, { documents }, { text, features }) {
    const settings = { text, features, keepsTexts: false, keepsVectors: true };
    const { index, options, report } = await learnIndex(run, documents, settings);
    return { scorer: contentScorer(run, index, TF_IDF), options: { features, ...options }, report };
  },
  loaders: { "tf-idf": contentLoader(() => TF_IDF) },
});
