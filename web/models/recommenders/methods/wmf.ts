import { clamp } from "../../../core/numbers.js";
import { oneOf, whole } from "../../../core/options.js";
import type { Log } from "../base/log.js";
import { type Settings, searched, setting } from "../base/settings.js";
import { tunedMethod } from "../base/tuned-method.js";

/** The most that a model file may hold. */
export const MOST_FACTORS = 1024;
/** In the order of `Ridge` in cpp/recommenders/linear/factor_model.h. */
const RIDGES = ["scaled", "plain"] as const;
/** Beside item-to-item weights, more factors than `wmf` takes alone are worth their time. */
const FACTOR_GROWTH = 1.5;

/** A sketch takes a third of the factors, and few epochs. */
const LEAST_SKETCH_FACTORS = 32;
const SKETCH_EPOCHS = 4;

/** Of one epoch. */
export const alternationWork = ({ users, items, pairs }: Log, factors: number) =>
  factors * (32 * pairs + 3 * (users + items) * factors + 80 * factors ** 2);

export const alternationBytes = ({ users, items, pairs }: Log, factors: number) =>
  24 * pairs + 4 * factors * (users + 2 * items) + 60 * factors ** 2;

function factorsFor({ users, items, pairs }: Log, bytes: number, growth = 1): number {
  const usual = pairs > 2e6 ? 64 : clamp(8 * Math.ceil(Math.min(users, items) / 48), 8, 128);
  const factors = clamp(Math.floor(bytes / items) - 4, 1, growth * usual);
  // Whole groups of SIMD lanes.
  return factors > 32 ? factors - (factors % 4) : factors;
}

const rounded = (value: number) => Number(value.toPrecision(2));

const unobservedFor = ({ users, items, pairs }: Log) =>
  rounded(clamp((10 * pairs) / (users * items || 1), 0.005, 0.5));

/** A smaller log has a smaller total confidence to scale by. The plain λ is that of a typical item. */
function ridgeFor(log: Log, _bytes: number, { ridge }: Settings): number {
  const confidence = ridge === "plain" ? unobservedFor(log) * log.users + log.pairs / log.items : 1;
  return rounded(clamp(5 / Math.sqrt(log.pairs), 0.002, 0.1) * confidence);
}

export const wmf = tunedMethod(
  "wmf",
  {
    /** Up to 128 by default, by the size of the log. */
    factors: setting(whole(1, MOST_FACTORS), (log, bytes) => factorsFor(log, bytes)),
    /** 10 by default. */
    epochs: setting(whole(1, 10_000), () => 10),
    /** λ. Chosen on held-out users by default. */
    regularization: searched([1e-6, 1e6], 2, ridgeFor),
    /** The weight of a pair that is not in the log: 1 / α of Hu et al. Chosen along with `regularization` by default. */
    unobservedWeight: searched([1e-4, 100], 2.5, unobservedFor),
    /** `"scaled"`, the default, multiplies λ by each row's total confidence. `"plain"` is Hu's one λ for every row. */
    ridge: setting(oneOf(RIDGES), () => "scaled" as const),
  },
  {
    toNative: ({ ridge }) => ({ ridge: RIDGES.indexOf(ridge) }),
    work: (log, { factors, epochs }) => epochs * alternationWork(log, factors),
    peakBytes: (log, { factors }) => alternationBytes(log, factors),
    sketch: (_, { factors, epochs }) => ({
      factors: Math.min(factors, Math.max(4 * Math.ceil(factors / 12), LEAST_SKETCH_FACTORS)),
      epochs: Math.min(epochs, SKETCH_EPOCHS),
    }),
    rehearsal: ({ epochs }) => ({ epochs: Math.min(epochs, SKETCH_EPOCHS) }),
    family: "factors",
    inAuto: (log, usual, bytes) => ({ ...usual, factors: factorsFor(log, bytes, FACTOR_GROWTH) }),
  },
);
