// The options that the neural methods share. Each is written once, with its range and its default.
import * as v from "valibot";
import { between, whole } from "../../../../core/options.js";
import { setting } from "../../base/settings.js";

const MOST_UNITS = 4096;
const MOST_LAYERS = 8;
export const MOST_EPOCHS = 100_000;

export const width = whole(1, MOST_UNITS);
export const batchSize = whole(1, 1_000_000);
export const learningRate = between(1e-6, 1000);
export const yesOrNo = v.boolean("true or false");

export function widths(leastLayers: number) {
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

/** Settled by training itself. */
export const stoppingOptions = {
  /** Passes over the log; with held-out users, the most that are tried. Follows the data by default. */
  epochs: v.optional(whole(1, MOST_EPOCHS)),
  /**
   * The share of users held out to choose the epochs and any regularisation left unset; 0 turns both
   * off. By default a fifth, up to 1,000 users, and none in a log of fewer than 75.
   */
  validation: v.optional(between(0, 0.5)),
};

export const networkOptions = {
  /** Whether the model is an average of the weights along the way, or the last ones. On by default. */
  averaging: setting(yesOrNo, () => true),
};
