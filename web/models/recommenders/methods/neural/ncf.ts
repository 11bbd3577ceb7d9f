import { clamp } from "../../../../core/numbers.js";
import type { NcfOptions } from "../../../../wasm/bindings.js";
import type { Log } from "../../base/log.js";
import { type OptionsFrom, defineMethod } from "../../base/method.js";
import { nativeScorer } from "../../base/scorer.js";
import { denseWeights, ncfBytes } from "./memory.js";
import { ncfOptions } from "./options.js";
import { outcomeOf, scheduleFor } from "./schedule.js";

/** Fills in what the caller left to the data. */
function settle(log: Log, given: OptionsFrom<typeof ncfOptions>): NcfOptions {
  const { hidden, negatives } = given;
  const pairs = log.pairs;
  const latent = given.latent ?? clamp(8 * Math.ceil(Math.min(log.users, log.items) / 32), 8, 64);
  const batchSize = given.batchSize ?? clamp(Math.ceil(pairs / 32), 32, 8192);
  const sampleWork = 3 * denseWeights(hidden) + 100 * (latent + hidden[0]);
  return {
    hidden: Int32Array.from(hidden),
    latent,
    negatives,
    learningRate: given.learningRate ?? 0.01,
    schedule: scheduleFor(log, given, {
      batchSize,
      epochs: Math.max(Math.ceil(500 / Math.ceil(pairs / batchSize)), 8),
      epochWork: pairs * (1 + negatives) * sampleWork,
      regularization: 0.1,
      searchFactor: 2,
    }),
  };
}

export const ncf = defineMethod({
  name: "ncf",
  reads: "interactions",
  options: ncfOptions,
  estimateBytes: ({ log }, given) => ncfBytes(log, settle(log, given)),
  async train(run, { log }, given) {
    const settled = settle(log, given);
    const { latent, learningRate, schedule } = settled;
    const fit = await run.task("trainNcf", log.handle, settled);
    const { repeat, regularization, report } = outcomeOf(fit, schedule, log.users);
    return {
      scorer: nativeScorer("ncf", fit.model),
      options: { ...given, ...repeat, latent, learningRate, regularization },
      report,
    };
  },
  loaders: { ncf: (run, part) => nativeScorer("ncf", run.call("loadNcf", part.tensors())) },
});
