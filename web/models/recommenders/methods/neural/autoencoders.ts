import { clamp } from "../../../../core/numbers.js";
import type { AutoencoderOptions } from "../../../../wasm/bindings.js";
import type { Log } from "../../base/log.js";
import { type Method, type OptionsFrom, defineMethod } from "../../base/method.js";
import { nativeScorer } from "../../base/scorer.js";
import { autoencoderBytes } from "./memory.js";
import { LIKELIHOODS, cdaeOptions, daeOptions, vaeOptions } from "./options.js";
import { outcomeOf, scheduleFor } from "./schedule.js";

type Name = "mult-vae" | "mult-dae" | "cdae";
type Given = OptionsFrom<typeof vaeOptions & typeof daeOptions>;

/** Fills in what the caller left to the data. */
function settle(name: Name, log: Log, given: Given): AutoencoderOptions {
  const { users, items } = log;
  const { hidden, likelihood, dropout } = given;
  const variational = name === "mult-vae";
  const latent = given.latent ?? clamp(8 * Math.ceil(Math.min(users, items) / 16), 16, 200);
  const batchSize = given.batchSize ?? clamp(4 * Math.ceil(users / 64), 8, 256);
  const epochs = Math.max(Math.ceil(300 / Math.ceil(users / batchSize)), 8);
  const regularization = variational ? given.beta : given.regularization;
  return {
    variational,
    userVectors: name === "cdae",
    hidden: Int32Array.from(hidden),
    latent,
    likelihood: LIKELIHOODS.indexOf(likelihood),
    positiveWeight: likelihood === "multinomial" ? 1 : (given.positiveWeight ?? 3),
    dropout,
    learningRate: given.learningRate ?? (hidden.length > 0 ? 0.002 : 0.005),
    annealEpochs: given.annealEpochs ?? Math.ceil(epochs / 4),
    schedule: scheduleFor(
      log,
      { ...given, regularization },
      {
        batchSize,
        epochs,
        epochWork: 3 * users * items * (hidden[0] ?? latent),
        regularization: variational ? 0.2 : 10,
        searchFactor: variational ? 2 : 3,
      },
    ),
  };
}

/** All of a registry row but its options, in which the three differ. */
function autoencoder<const Own extends Name>(name: Own) {
  type Row = Method<Own, typeof vaeOptions & typeof daeOptions>;
  const row: Omit<Row, "options"> = {
    name,
    reads: "interactions",
    estimateBytes: ({ log }, given) => autoencoderBytes(log, settle(name, log, given)),
    async train(run, { log }, given) {
      const settled = settle(name, log, given);
      const { latent, learningRate, positiveWeight, annealEpochs, schedule } = settled;
      const fit = await run.task("trainAutoencoder", log.handle, settled);
      const { repeat, regularization, report } = outcomeOf(fit, schedule, log.users);
      const own = settled.variational ? { beta: regularization, annealEpochs } : { regularization };
      return {
        scorer: nativeScorer(name, fit.model),
        options: { ...given, ...repeat, latent, learningRate, positiveWeight, ...own },
        report,
      };
    },
    loaders: {
      [name]: (run, part) => nativeScorer(name, run.call("loadAutoencoder", part.tensors())),
    },
  };
  return row;
}

export const multVae = defineMethod({ ...autoencoder("mult-vae"), options: vaeOptions });
export const multDae = defineMethod({ ...autoencoder("mult-dae"), options: daeOptions });
export const cdae = defineMethod({ ...autoencoder("cdae"), options: cdaeOptions });
