import * as v from "valibot";
import { LIMITS } from "../../../../core/limits.js";
import { clamp } from "../../../../core/numbers.js";
import { between, oneOf, whole } from "../../../../core/options.js";
import type { Log } from "../../base/log.js";
import { type Settings, searched, setting } from "../../base/settings.js";
import {
  MOST_EPOCHS,
  batchSize,
  learningRate,
  networkOptions,
  width,
  widths,
  yesOrNo,
} from "./options.js";
import { type Network, type SettingsOf, denseWeights, networkMethod, sum } from "./training.js";

/** In the order of `Likelihood` in cpp/recommenders/neural/likelihood.h. */
const LIKELIHOODS = ["multinomial", "logistic", "gaussian"] as const;

const SAMPLED_ITEMS = 4096;

const isDeep = ({ hidden = [] }: Settings) => (hidden as number[]).length > 0;
const usualBatch = ({ users }: Log) =>
  clamp(4 * Math.ceil(users / 40), 8, users > 10_000 ? 256 : 128);

function usualEpochs(log: Log, given: Settings): number {
  const steps = Math.ceil(log.users / Number(given.batchSize ?? usualBatch(log)));
  return Math.max(Math.ceil((isDeep(given) ? 300 : 240) / steps), 8);
}

const autoencoderOptions = (likelihood: (typeof LIKELIHOODS)[number]) => ({
  ...networkOptions,
  /** The users in one step of Adam. Follows the data by default. */
  batchSize: setting(batchSize, usualBatch),
  /** Adam's step size. 0.008 by default, and 0.002 with hidden layers. */
  learningRate: setting(learningRate, (_log, _bytes, given) => (isDeep(given) ? 0.002 : 0.008)),
  /** The width of the code. Follows the data by default, up to 96. */
  latent: setting(width, ({ users, items }) =>
    clamp(8 * Math.ceil(Math.min(users, items) / 32), 16, 96),
  ),
  /** The widths of the layers between the items and the code, mirrored in the decoder. None by default. */
  hidden: setting(widths(0), () => []),
  /** How outputs are scored against a history. `"logistic"` by default for `cdae`, else `"multinomial"`. */
  likelihood: setting(oneOf(LIKELIHOODS), () => likelihood),
  /** How many unobserved items an observed one counts as, in the logistic and Gaussian likelihoods. 3 by default. */
  positiveWeight: setting(between(0.01, 10_000), () => 3),
  /** The share of a history that is hidden from the input in each step. 0.3 by default, and 0.5 with hidden layers or under 1,000 users. */
  dropout: setting(between(0, 0.95), ({ users }, _bytes, given) =>
    isDeep(given) || users < 1000 ? 0.5 : 0.3,
  ),
  /** Whether the output's bias starts at the items' popularity, and a VAE's noise small. Off, every bias starts at 0. */
  popularityBias: setting(yesOrNo, () => true),
  /**
   * The items that a step scores beside its users' own, or `"all"` for the full softmax. By default
   * all of up to 8,192 items, and a draw of 4,096 from a larger catalogue.
   */
  sampledItems: setting(
    v.union([whole(16, LIMITS.items), v.literal("all")], 'a whole number of 16 or more, or "all"'),
    ({ items }) => (items > 2 * SAMPLED_ITEMS ? SAMPLED_ITEMS : "all"),
  ),
});

const vaeOptions = {
  ...autoencoderOptions("multinomial"),
  /** The cap on the weight of the KL term. Chosen on held-out users by default. */
  beta: searched([0.001, 1000], 1 / 2.5, () => 0.2, 0),
  /** β rises from 0 to its cap over this many epochs; 0 starts at the cap. Follows the data by default. */
  annealEpochs: setting(between(0, MOST_EPOCHS), (log, _bytes, given) =>
    Math.ceil(usualEpochs(log, given) / 3),
  ),
};

/** The weight λ of the penalty ½ λ · |weights|² on the whole log's loss. Biases have none. Chosen on held-out users by default. */
const regularization = searched([0.001, 1e6], 1 / 3, () => 3, 0);

type Shared = SettingsOf<ReturnType<typeof autoencoderOptions>>;

const samplesOf = (log: Log, { sampledItems }: Shared) =>
  sampledItems === "all" ? log.items : Math.min(sampledItems, log.items);

function autoencoder({ variational = false, userVectors = false }): Network<Shared> {
  return {
    load: "loadAutoencoder",
    epochs: usualEpochs,
    pairCost: 1,
    // β moves NDCG by a percent or two, which fewer users cannot tell from chance.
    leastJudges: variational ? 200 : 0,
    endsTrials: variational,
    start(run, log, settings, training) {
      const { likelihood, hidden } = settings;
      const own = { variational, userVectors, beta: 0, annealEpochs: 0, ...settings };
      const native = {
        hidden: Int32Array.from(hidden),
        likelihood: LIKELIHOODS.indexOf(likelihood),
        sampledItems: samplesOf(log, settings),
      };
      return run.task("startAutoencoder", log.handle, { ...own, ...native }, training);
    },
    size(log, settings) {
      const { hidden, latent } = settings;
      const encoder = [...hidden, variational ? 2 * latent : latent];
      const decoder = [latent, ...hidden.toReversed()];
      const last = decoder[hidden.length];
      const inner = denseWeights(encoder) + denseWeights(decoder);
      const users = userVectors ? log.users * encoder[0] : 0;
      const outputs = log.items * (last + 1);
      // Up to 8 pieces of a batch keep a gradient by the inner layers, and 32 blocks one by the last code.
      const samples = samplesOf(log, settings);
      const perUser =
        samples + 2 * sum([...encoder, ...decoder]) + 33 * last + (10 * log.pairs) / log.users;
      const draw = samples < log.items ? samples * last + 8 * log.items : 0;
      return {
        weights: log.items * encoder[0] + users + inner + outputs,
        kept: log.items * last + users + inner + outputs,
        batch: Math.min(settings.batchSize, log.users) * perUser + 9 * inner + draw,
      };
    },
  };
}

export const multVae = networkMethod("mult-vae", vaeOptions, autoencoder({ variational: true }));
export const multDae = networkMethod(
  "mult-dae",
  { ...autoencoderOptions("multinomial"), regularization },
  autoencoder({}),
);
export const cdae = networkMethod(
  "cdae",
  { ...autoencoderOptions("logistic"), regularization },
  autoencoder({ userVectors: true }),
);
