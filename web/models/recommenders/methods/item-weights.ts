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
/** An exact inverse for 10,000 items. */
const MOST_EXACT_WORK = 5.5e11;
/** In `auto`, past this work for one fit, EASE goes by blocks, and SLIM is not tried. */
const MOST_EXACT_WORK_IN_AUTO = 1.5e11;
const MOST_SLIM_WORK_IN_AUTO = 8e9;
/** The most weights that one of EASE's blocks gives an item. */
const BLOCK_WEIGHTS = 384;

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
  return Math.min(users, items) ** 3 / 2 + 8 * cooccurrences + 100 * items ** 2 + byUsers;
}

/** The confidences, by user and by item. */
const copyBytes = ({ pairs }: Log) => 24 * pairs;

export const ease = tunedMethod(
  "ease",
  {
    /** The ridge λ. Chosen on held-out users by default, and then so are the other penalties. */
    regularization: searched(RIDGE, 2.5, (log) => 2 * meanHistory(log)),
    /** Adds this share of an item's own count to its ridge (EDLAE). 0 is plain EASE; 0.25 by default. */
    popularityPenalty: searched([0.01, 100], 2.5, () => 0.25, 0),
    /** The most weights kept from one item to others. By default all, up to 4 million in the model. */
    neighbors,
    /** `false` solves blocks of similar items in place of the whole. It is the default past about 10,000 users and items. */
    exact: setting(v.boolean("true or false"), (log) => exactWork(log) <= MOST_EXACT_WORK),
  },
  {
    work: (log, { exact }) => (exact ? exactWork(log) : 100 * log.cooccurrences + 2e6 * log.items),
    peakBytes(log, { exact, neighbors }) {
      const { users, items } = log;
      // The weights are collected and then joined, perhaps beside the best trial of a search.
      const weights = 24 * items * Math.min(neighbors, items);
      const blocks = 24 * items * Math.min(2 * neighbors, BLOCK_WEIGHTS, items);
      return copyBytes(log) + weights + (exact ? 4.4 * Math.min(users, items) ** 2 : blocks);
    },
    family: "weights",
    inAuto: (log, usual, bytes) =>
      hasRoom(log, bytes)
        ? { ...usual, exact: exactWork(log) <= MOST_EXACT_WORK_IN_AUTO }
        : undefined,
  },
);

const slimWork = ({ items, cooccurrences }: Log) =>
  16 * cooccurrences + items * (2000 * items + 4e6);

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
  },
  {
    work: slimWork,
    peakBytes: (log) =>
      copyBytes(log) + log.items * (4 * log.items + 40 * Math.min(log.items, 400)),
    family: "weights",
    inAuto: (log, usual, bytes) =>
      hasRoom(log, bytes) && slimWork(log) <= MOST_SLIM_WORK_IN_AUTO ? usual : undefined,
  },
);
