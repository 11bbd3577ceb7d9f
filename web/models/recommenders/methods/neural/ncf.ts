import { clamp } from "../../../../core/numbers.js";
import { whole } from "../../../../core/options.js";
import { searched, setting } from "../../base/settings.js";
import { MOST_EPOCHS, batchSize, learningRate, networkOptions, width, widths } from "./options.js";
import { denseWeights, networkMethod, sum } from "./training.js";

const options = {
  ...networkOptions,
  /** The interactions in one step of Adam. Follows the data by default. */
  batchSize: setting(batchSize, ({ pairs }) => clamp(Math.ceil(pairs / 32), 32, 8192)),
  /** Adam's step size. 0.02 by default. */
  learningRate: setting(learningRate, () => 0.02),
  /** The width of the product of embeddings. Follows the data by default, up to 96. */
  latent: setting(width, ({ users, items }) =>
    clamp(8 * Math.ceil(Math.min(users, items) / 32), 8, 96),
  ),
  /** The widths of the tower's layers. `[16, 8]` by default. */
  hidden: setting(widths(1), () => [16, 8]),
  /** Unobserved items drawn for each interaction in each epoch. 4 by default. */
  negatives: setting(whole(1, 100), () => 4),
  /** Epochs in which the product and the tower learn apart, before they are joined. 0 by default. */
  pretrainingEpochs: setting(whole(0, MOST_EPOCHS), () => 0),
  /** The weight λ of the penalty ½ λ · |weights|² on the whole log's loss. Biases have none, and a user's or item's vector counts in proportion to its samples, once on average. Chosen on held-out users by default. */
  regularization: searched(
    [0.001, 1e6],
    2,
    ({ pairs, users }) => Number((pairs / users / 24).toPrecision(2)),
    0,
  ),
};

export const ncf = networkMethod("ncf", options, {
  load: "loadNcf",
  epochs: ({ pairs }, settings) =>
    Math.max(Math.ceil(500 / Math.ceil(pairs / settings.batchSize)), 8),
  pairCost: 5,
  mostJudges: 400,
  start: (run, log, settings, training) =>
    run.task(
      "startNcf",
      log.handle,
      { ...settings, hidden: Int32Array.from(settings.hidden) },
      training,
    ),
  size(log, { hidden, latent, negatives, ...settings }) {
    const row = latent + hidden[0];
    const tower = denseWeights([...hidden, 1]);
    const weights = (log.items + log.users) * row + tower;
    const pairs = Math.min(settings.batchSize, log.pairs);
    // Each piece of a batch, of 128 samples or more, keeps a gradient by the tower.
    const perSample = row + 2 * sum(hidden) + 10 + tower / 128;
    return {
      weights,
      kept: weights,
      batch: pairs * (row + (1 + negatives) * perSample) + 2 * (tower + log.pairs),
    };
  },
});
