// EASE and SLIM, whose models are weights from item to item.
import * as v from "valibot";
import { LIMITS } from "../../../core/limits.js";
import { clamp } from "../../../core/numbers.js";
import { between, whole } from "../../../core/options.js";
import type { Log } from "../base/log.js";
import { searched, setting } from "../base/settings.js";
import { tunedMethod } from "../base/tuned-method.js";

const RIDGE = [0.001, 1e9] as const;
/** The weights that a model keeps by default, however many items it has. */
const USUAL_WEIGHTS = 4e6;
/** With fewer for each item, `auto` leaves the budget to the factors. */
const LEAST_NEIGHBORS = 8;
/** An exact inverse for about 7,000 items. */
const MOST_EXACT_WORK = 1e11;
/** In `auto`, past this work for one fit, EASE goes by blocks, and SLIM is not tried. */
const MOST_EXACT_WORK_IN_AUTO = 3e10;
const MOST_SLIM_WORK_IN_AUTO = 3.5e9;
/** Their Gram matrix takes 64 MB. */
const MOST_EXACT_SLIM_ITEMS = 4096;
/** About the most weights that a block gives an item. */
const BLOCK_WEIGHTS = 384;
const LEAST_SKETCHED_ITEMS = 1200;
const SKETCHED_NEIGHBORS = 64;

/** How many weights for each item fit in `bytes`: an index, a rounded value and its share of a scale. */
export function neighborsWithin(items: number, bytes: number): number {
  return Math.floor((bytes / items - 4) / (items > 65_536 ? 5.07 : 3.07));
}

const hasRoom = ({ items }: Log, bytes: number) => neighborsWithin(items, bytes) >= LEAST_NEIGHBORS;

const neighbors = setting(whole(1, LIMITS.items), ({ items }, bytes) => {
  const usual = Math.max(Math.floor(USUAL_WEIGHTS / items), 50);
  return clamp(Math.min(usual, neighborsWithin(items, bytes)), 1, items);
});

const meanHistory = ({ pairs, users }: Log) => Math.ceil(pairs / Math.max(users, 1));

function exactWork({ users, items, pairs, cooccurrences }: Log): number {
  const byUsers = users < items ? pairs * (2 * items + 8 * users) : 0;
  return Math.min(users, items) ** 3 / 4 + 8 * cooccurrences + 100 * items ** 2 + byUsers;
}

/** The confidences, by user and by item. */
const copyBytes = ({ pairs }: Log) => 24 * pairs;

/** Finding each item's nearest, and then a solve among them: see cpp/recommenders/linear/blocks.h. */
function blockWork({ items, cooccurrences }: Log, neighbors: number): number {
  const nearest = clamp(neighbors, 48, 128);
  return (24 * cooccurrences + 7500 * items * nearest) * (1 + nearest / 128);
}

/** Each target's weights are collected, joined and turned round. */
const blockBytes = ({ items }: Log, neighbors: number) =>
  items * (1200 + 24 * Math.min(2 * neighbors, BLOCK_WEIGHTS, items));

const sketches = {
  sketchedItems: ({ items }: Log) => Math.max(Math.ceil(items / 3), LEAST_SKETCHED_ITEMS),
  sketch: (_: Log, { neighbors }: { neighbors: number }) => ({
    exact: false,
    neighbors: Math.min(neighbors, SKETCHED_NEIGHBORS),
  }),
};

export const ease = tunedMethod(
  "ease",
  {
    /** The ridge λ. Chosen on held-out users by default, and then so are the other penalties. */
    regularization: searched(RIDGE, 2.5, (log) => 4 * meanHistory(log)),
    /** Adds this share of an item's own count to its ridge (EDLAE). 0 is plain EASE; 0.25 by default. */
    popularityPenalty: searched([0.01, 100], 2.5, () => 0.25, 0),
    /** The most weights kept from one item to others. By default all, up to 4 million in the model. */
    neighbors,
    /** `false` solves blocks of similar items in place of the whole. It is the default past about 7,000 users and items. */
    exact: setting(v.boolean("true or false"), (log) => exactWork(log) <= MOST_EXACT_WORK),
  },
  {
    ...sketches,
    work: (log, { exact, neighbors }) => (exact ? exactWork(log) : blockWork(log, neighbors)),
    peakBytes(log, { exact, neighbors }) {
      const { users, items } = log;
      // The weights are collected and then joined.
      const whole = 20 * items * Math.min(neighbors, items) + 4.4 * Math.min(users, items) ** 2;
      return copyBytes(log) + (exact ? whole : blockBytes(log, neighbors));
    },
    family: "weights",
    inAuto: (log, usual, bytes) =>
      hasRoom(log, bytes)
        ? { ...usual, exact: exactWork(log) <= MOST_EXACT_WORK_IN_AUTO }
        : undefined,
  },
);

const slimWork = ({ items, cooccurrences }: Log) =>
  16 * cooccurrences + items * (600 * items + 2e6);

export const slim = tunedMethod(
  "slim",
  {
    /** The ridge λ. Chosen on held-out users by default. */
    regularization: searched(RIDGE, 2.5, (log) => 3 * meanHistory(log)),
    /** The L1 penalty, in shared users: higher gives fewer weights. Follows the data by default. */
    sparsity: setting(between(0, 1e9), ({ pairs, items }) =>
      Number(clamp(pairs / items / 100, 0.05, 2).toPrecision(2)),
    ),
    /** The most weights kept from one item to others. By default all, up to 4 million in the model. */
    neighbors,
    /** `false` solves blocks of similar items, with no matrix of items × items. It is the default past 4,096 items. */
    exact: setting(v.boolean("true or false"), ({ items }) => items <= MOST_EXACT_SLIM_ITEMS),
  },
  {
    ...sketches,
    work: (log, { exact, neighbors }) => (exact ? slimWork(log) : 1.5 * blockWork(log, neighbors)),
    peakBytes: (log, { exact, neighbors }) =>
      copyBytes(log) +
      (exact
        ? log.items * (4 * log.items + 40 * Math.min(log.items, 400))
        : blockBytes(log, neighbors)),
    family: "weights",
    inAuto: (log, usual, bytes) =>
      hasRoom(log, bytes) && slimWork(log) <= MOST_SLIM_WORK_IN_AUTO ? usual : undefined,
  },
);
