// The methods that rank by LZ78.
import { damaged } from "../../../../format/safetensors.js";
import { defineMethod } from "../../base/method.js";
import { learnIndex } from "./content-index.js";
import { readingBytes } from "./memory.js";
import { requireItems, textEntries, topicEntries, topicSettingsOf } from "./options.js";
import { type OverIndex, contentLoader, contentScorer } from "./scorer.js";

/** In the order of `Compression` in cpp/recommenders/content/compression.h. */
const COMPRESSIONS = ["prdc", "prdcud", "combined", "topic-compression"] as const;
const READING = { keepsTexts: true, keepsVectors: false };

const compressor = (method: (typeof COMPRESSIONS)[number]): OverIndex => ({
  method,
  build: (run, index) => run.call("makeCompression", index, COMPRESSIONS.indexOf(method)),
});

export const compression = <const Name extends "prdc" | "prdcud" | "combined">(name: Name) =>
  defineMethod({
    name,
    reads: "items",
    options: textEntries,
    estimateBytes: ({ documents }) => readingBytes(documents, 0, true),
    async train(run, { documents }, { text }) {
      const { index, ...rest } = await learnIndex(run, documents, { ...READING, text });
      return { scorer: contentScorer(run, index, compressor(name)), ...rest };
    },
    loaders: { [name]: contentLoader(() => compressor(name)) },
  });

export const topicCompression = defineMethod({
  name: "topic-compression",
  reads: "items",
  options: topicEntries,
  estimateBytes: ({ documents }, given) =>
    readingBytes(documents, topicSettingsOf(documents, given).topics, true),
  async train(run, { documents }, given) {
    requireItems(documents, "topic-compression");
    const settings = { ...READING, text: given.text, topics: topicSettingsOf(documents, given) };
    const { index, ...rest } = await learnIndex(run, documents, settings);
    return { scorer: contentScorer(run, index, compressor("topic-compression")), ...rest };
  },
  loaders: {
    "topic-compression": contentLoader((_run, { index }) => {
      if (!index.topics) throw damaged("its topics are missing");
      return compressor("topic-compression");
    }),
  },
});
