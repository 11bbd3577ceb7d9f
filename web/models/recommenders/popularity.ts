import { defineMethod, nativeScorer } from "./method.js";

export const popularity = defineMethod({
  name: "popularity",
  reads: "interactions",
  options: {},
  estimateBytes: ({ interactions }) => 8 * (interactions.indices.length + interactions.columns),
  train: async (run, { interactions }) => ({
    scorer: nativeScorer("popularity", run.call("makePopularity", interactions)),
    options: {},
  }),
  loaders: {
    popularity: (run, part) =>
      nativeScorer("popularity", run.call("loadPopularity", part.tensors())),
  },
});
