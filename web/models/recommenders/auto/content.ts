// "auto" for a catalogue alone.
import { defineMethod } from "../base/method.js";
import { learnIndex } from "../methods/content/content-index.js";
import { readingBytes } from "../methods/content/memory.js";
import { featureEntries, topicEntries, topicSettingsOf } from "../methods/content/options.js";
import { type OverIndex, contentLoader, contentScorer } from "../methods/content/scorer.js";

const FEED: OverIndex = {
  // Its name in released files.
  method: "likeness",
  build: (run, index) => run.call("makeFeed", index),
};

export const contentAuto = defineMethod({
  name: "auto",
  reads: "items",
  options: { ...topicEntries, ...featureEntries },
  estimateBytes: ({ documents }, given) =>
    readingBytes(documents, topicSettingsOf(documents, given).topics),
  async train(run, { documents }, given) {
    const { text, features } = given;
    const { index, options, report } = await learnIndex(run, documents, {
      text,
      features,
      keepsTexts: false,
      keepsVectors: true,
      refined: true,
      topics: topicSettingsOf(documents, given),
    });
    return { scorer: contentScorer(run, index, FEED), options: { ...given, ...options }, report };
  },
  loaders: { [FEED.method]: contentLoader(() => FEED, { refined: true }) },
});
