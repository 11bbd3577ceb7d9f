import { defineMethod } from "./method.js";
import { nativeScorer } from "./scorer.js";

export const popularity = defineMethod({
  name: "popularity",
  reads: "interactions",
  options: {},
  estimateBytes: ({ log }) => 8 * log.items,
  train: async (run, { log }) => ({
    scorer: nativeScorer("popularity", run.call("makePopularity", log.handle)),
    options: {},
  }),
  loaders: {
    popularity: (run, part) =>
      nativeScorer("popularity", run.call("loadPopularity", part.tensors())),
  },
});
