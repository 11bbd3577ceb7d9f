// EASE and SLIM, whose models are weights from item to item.
import * as v from "valibot";
import type { SparseMatrix } from "../../../core/arrays.js";
import { LIMITS } from "../../../core/limits.js";
import { clamp } from "../../../core/numbers.js";
import { between, whole } from "../../../core/options.js";
import type { EaseOptions, SlimOptions } from "../../../wasm/bindings.js";
import type { Tunable } from "./tunable.js";

const RIDGE = [0.001, 1e9] as const;
/** The weights that a model keeps by default, however many items it has. */
const USUAL_WEIGHTS = 4e6;
/** An exact inverse for 10,000 items. */
const MOST_EXACT_WORK = 5.5e11;
/** `kBlockSize` in cpp/recommenders/linear/ease.cpp. */
const BLOCK_SIZE = 384;

const shared = {
  /** The ridge λ. Chosen on held-out users by default, and then so are the other penalties. */
  regularization: v.optional(between(...RIDGE)),
  /** The most weights kept from one item to others. By default all, up to 4 million in the model. */
  neighbors: v.optional(whole(1, LIMITS.items)),
};

/** How many weights for each item fit in `bytes`: an index, a rounded value and its share of a scale. */
export function neighborsWithin(items: number, bytes: number): number {
  return Math.floor((bytes / items - 4) / (items > 65_536 ? 5.07 : 3.07));
}

function usualNeighbors({ columns: items }: SparseMatrix, bytes: number): number {
  const usual = Math.max(Math.floor(USUAL_WEIGHTS / items), 50);
  return clamp(Math.min(usual, neighborsWithin(items, bytes)), 1, items);
}

const meanHistory = ({ indices, rows }: SparseMatrix) => Math.ceil(indices.length / rows);

function pairsIn({ offsets }: SparseMatrix): number {
  return offsets.reduce((sum, end, user) => sum + (end - (offsets[user - 1] ?? 0)) ** 2, 0);
}

export function exactWork(log: SparseMatrix): number {
  const { rows: users, columns: items, indices } = log;
  const byUsers = users < items ? indices.length * (2 * items + 8 * users) : 0;
  return Math.min(users, items) ** 3 / 2 + 8 * pairsIn(log) + 100 * items ** 2 + byUsers;
}

const logBytes = ({ indices }: SparseMatrix) => 32 * indices.length;

const easeOptions = {
  ...shared,
  /** Adds this share of an item's own count to its ridge (EDLAE). 0 is plain EASE; 0.25 by default. */
  popularityPenalty: v.optional(between(0, 100)),
  /** `false` solves blocks of similar items in place of the whole. It is the default past about 10,000 users and items. */
  exact: v.optional(v.boolean("true or false")),
};

export const ease: Tunable<"ease", typeof easeOptions, EaseOptions> = {
  name: "ease",
  options: easeOptions,
  defaults: (log, bytes) => ({
    regularization: 2 * meanHistory(log),
    popularityPenalty: 0.25,
    neighbors: usualNeighbors(log, bytes),
    exact: exactWork(log) <= MOST_EXACT_WORK,
  }),
  knobs: [
    { name: "regularization", factor: 2.5, range: RIDGE },
    { name: "popularityPenalty", factor: 2.5, range: [0.01, 100] },
  ],
  work: (log, { exact }) => (exact ? exactWork(log) : 100 * pairsIn(log) + 2e6 * log.columns),
  peakBytes(log, { exact, neighbors }) {
    const { rows: users, columns: items } = log;
    // The weights are collected and then joined, perhaps beside the best trial of a search.
    const weights = 24 * items * Math.min(neighbors, items);
    const blocks = 24 * items * Math.min(2 * neighbors, BLOCK_SIZE, items);
    return logBytes(log) + weights + (exact ? 4.4 * Math.min(users, items) ** 2 : blocks);
  },
  fit: (run, log, settings) => run.task("trainEase", log, settings),
  load: (run, part) => run.call("loadItemWeights", part.tensors()),
};

const slimOptions = {
  ...shared,
  /** The L1 penalty, in shared users: higher gives fewer weights. Follows the data by default. */
  sparsity: v.optional(between(0, 1e9)),
};

export const slim: Tunable<"slim", typeof slimOptions, SlimOptions> = {
  name: "slim",
  options: slimOptions,
  defaults: (log, bytes) => ({
    regularization: 3 * meanHistory(log),
    sparsity: Number(clamp(log.indices.length / log.columns / 100, 0.05, 2).toPrecision(2)),
    neighbors: usualNeighbors(log, bytes),
  }),
  knobs: [{ name: "regularization", factor: 2.5, range: RIDGE }],
  work: (log) => 16 * pairsIn(log) + log.columns * (2000 * log.columns + 4e6),
  peakBytes: (log) =>
    logBytes(log) + log.columns * (4 * log.columns + 40 * Math.min(log.columns, 400)),
  fit: (run, log, settings) => run.task("trainSlim", log, settings),
  load: (run, part) => run.call("loadItemWeights", part.tensors()),
};
