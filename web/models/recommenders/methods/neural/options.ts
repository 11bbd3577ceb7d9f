import * as v from "valibot";
import { between, oneOf, whole } from "../../../../core/options.js";

/** In the order of `Likelihood` in cpp/recommenders/neural/likelihood.h. */
export const LIKELIHOODS = ["multinomial", "logistic", "gaussian"] as const;
export type Likelihood = (typeof LIKELIHOODS)[number];

const MOST_UNITS = 4096;
const MOST_LAYERS = 8;
const MOST_EPOCHS = 100_000;

function widths(leastLayers: number) {
  const width = whole(1, MOST_UNITS);
  const expected = `a width from 1 to ${MOST_UNITS}, or a list of ${leastLayers} to ${MOST_LAYERS} of them`;
  const list = v.pipe(v.array(width), v.minLength(leastLayers), v.maxLength(MOST_LAYERS));
  return v.pipe(
    v.custom<number | readonly number[]>(
      (given) => v.is(width, given) || v.is(list, given),
      expected,
    ),
    v.transform((given) => [given].flat()),
  );
}

export const networkOptions = {
  /** Passes over the log; with held-out users, the most that are tried. Follows the data by default. */
  epochs: v.optional(whole(1, MOST_EPOCHS)),
  /** Users (for `ncf`, interactions) in one step of Adam. Follows the data by default. */
  batchSize: v.optional(whole(1, 1_000_000)),
  /** Adam's step size. Follows the method and its layers by default. */
  learningRate: v.optional(between(1e-6, 1000)),
  /** The width of the code, or of NCF's product. Follows the data by default. */
  latent: v.optional(whole(1, MOST_UNITS)),
  /**
   * The share of users held out to choose the epochs and any regularisation left unset; 0 turns both
   * off. By default a fifth, up to 1,000 users, and none in a log of fewer than 100.
   */
  validation: v.optional(between(0, 0.5)),
};

/** The weight λ of the penalty ½ λ · |weights|². Chosen on held-out users by default. */
const regularization = v.optional(between(0, 1e6));

const autoencoderOptions = (likelihood: Likelihood) => ({
  ...networkOptions,
  /** The widths of the layers between the items and the code, mirrored in the decoder. None by default. */
  hidden: v.optional(widths(0), []),
  /** How outputs are scored against a history. `"logistic"` by default for `cdae`, else `"multinomial"`. */
  likelihood: v.optional(oneOf(LIKELIHOODS), likelihood),
  /** How many unobserved items an observed one counts as, in the logistic and Gaussian likelihoods. */
  positiveWeight: v.optional(between(0.01, 10_000)),
  /** The share of a history that is hidden from the input in each step. 0.5 by default. */
  dropout: v.optional(between(0, 0.95), 0.5),
});

export const vaeOptions = {
  ...autoencoderOptions("multinomial"),
  /** The cap on the weight of the KL term. Chosen on held-out users by default. */
  beta: v.optional(between(0, 1000)),
  /** β rises from 0 to its cap over this many epochs; 0 starts at the cap. Follows the data by default. */
  annealEpochs: v.optional(between(0, MOST_EPOCHS)),
};

export const daeOptions = { ...autoencoderOptions("multinomial"), regularization };

export const cdaeOptions = { ...autoencoderOptions("logistic"), regularization };

export const ncfOptions = {
  ...networkOptions,
  /** The widths of the tower's layers. `[32, 16]` by default. */
  hidden: v.optional(widths(1), [32, 16]),
  /** Unobserved items drawn for each interaction in each epoch. 4 by default. */
  negatives: v.optional(whole(1, 100), 4),
  /** Epochs in which the product and the tower learn apart, before they are joined. 0 by default. */
  pretrainingEpochs: v.optional(whole(0, MOST_EPOCHS), 0),
  regularization,
};
