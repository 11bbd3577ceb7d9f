import * as v from "valibot";
import type { SparseMatrix } from "../../../core/arrays.js";
import { clamp } from "../../../core/numbers.js";
import { between, whole } from "../../../core/options.js";
import type { WmfOptions } from "../../../wasm/bindings.js";
import type { Tunable } from "./tunable.js";

/** `FactorModel::kMostFactors` in C++. */
export const MOST_FACTORS = 1024;
const RIDGE = [1e-6, 100] as const;
const UNOBSERVED = [1e-4, 100] as const;

const wmfOptions = {
  /** Up to 128 by default, by the size of the log. */
  factors: v.optional(whole(1, MOST_FACTORS)),
  /** 10 by default. */
  epochs: v.optional(whole(1, 10_000)),
  /** λ, which each row scales by its total confidence. Chosen on held-out users by default. */
  regularization: v.optional(between(...RIDGE)),
  /** The weight of a pair that is not in the log. Chosen along with `regularization` by default. */
  unobservedWeight: v.optional(between(...UNOBSERVED)),
};

/** Of one epoch: `alternationWork` in C++. */
export function alternationWork({ rows, columns, indices }: SparseMatrix, factors: number): number {
  return factors * (32 * indices.length + 3 * (rows + columns) * factors + 80 * factors ** 2);
}

export const alternationBytes = ({ rows, columns, indices }: SparseMatrix, factors: number) =>
  32 * indices.length + 4 * factors * (rows + 2 * columns) + 60 * factors ** 2;

export const wmf: Tunable<"wmf", typeof wmfOptions, WmfOptions> = {
  name: "wmf",
  options: wmfOptions,
  defaults({ rows: users, columns: items, indices }, bytes) {
    const usual =
      indices.length > 2e6 ? 64 : clamp(8 * Math.ceil(Math.min(users, items) / 48), 8, 128);
    const density = indices.length / users / items;
    return {
      factors: clamp(Math.floor(bytes / items) - 4, 1, usual),
      epochs: 10,
      // A smaller log has a smaller total confidence to scale it by.
      regularization: Number(clamp(5 / Math.sqrt(indices.length), 0.002, 0.1).toPrecision(2)),
      unobservedWeight: Number(clamp(10 * density, 0.005, 0.5).toPrecision(2)),
    };
  },
  knobs: [
    { name: "regularization", factor: 2, range: RIDGE },
    { name: "unobservedWeight", factor: 2.5, range: UNOBSERVED },
  ],
  work: (log, { factors, epochs }) => epochs * alternationWork(log, factors),
  peakBytes: (log, { factors }) => alternationBytes(log, factors),
  fit: (run, log, settings) => run.task("trainWmf", log, settings),
  load: (run, part) => run.task("loadFactors", part.tensors()),
};
