import * as v from "valibot";
import type { HistoryEntry } from "../contract/recommenders.js";
import { ShelfwiseError } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import { between, optionsOf, parseOptions, whole } from "../core/options.js";
import type { Id, Interaction, InteractionColumns } from "../core/types.js";
import { randomBelow, shuffled } from "./random.js";
import { type Pair, pairsByUser } from "./user-rows.js";

/** One reader to rank for, and what they went on to like. */
export interface TestCase {
  history?: readonly HistoryEntry[];
  /** A user of the training log, whose history the model looks up. */
  user?: Id;
  targets: readonly Id[];
  /** Ranks only these, for this case. */
  among?: readonly Id[];
}

/** Rows to train on, and cases whose targets those rows do not hold. */
export interface Split {
  training: Interaction[];
  cases: TestCase[];
}

export interface UserSplitOptions {
  /** The share of users that training never sees. 0.2 by default. */
  share?: number;
  /** The most users to hold out. 2,000 by default. */
  maxUsers?: number;
  /** The share of each one's items that become targets, and at least one. 0.2 by default. */
  targetShare?: number;
  seed?: number;
}

export interface LeaveOneOutOptions {
  /** Ranks the target among this many random unread items. By default it is ranked among all. */
  negatives?: number;
  seed?: number;
}

export interface TimeSplitOptions {
  /** The first moment of the test period. By default `share` sets it. */
  at?: number | Date;
  /** The latest share of the pairs, which is the test period. 0.2 by default. */
  share?: number;
}

export interface FoldOptions {
  /** 5 by default. */
  folds?: number;
  seed?: number;
}

type Log = Iterable<Interaction> | InteractionColumns;

const seed = v.optional(whole(0, 2 ** 32 - 1), 1);
const share = v.optional(between(0.001, 0.9), 0.2);
export const foldOptions = optionsOf({ folds: v.optional(whole(2, 20), 5), seed });

export function caseOf(history: Pair[], targets: Pair[]): TestCase {
  return {
    history: history.map(({ item, weight }) => (weight === 1 ? item : { item, weight })),
    targets: targets.map(({ item }) => item),
  };
}

export function splitOf(training: Pair[][], cases: TestCase[], lack: string): Split {
  const rows = training.flat();
  if (rows.length > 0 && cases.length > 0) return { training: rows, cases };
  throw new ShelfwiseError("invalid-input", `The log is too small to split: it needs ${lack}.`);
}

/** Keeps the `heldOut` users out of training, and parts each one's items into history and targets. */
function holdOut(histories: Pair[][], heldOut: Pair[][], targetShare: number, seed: number): Split {
  const below = randomBelow(seed);
  const cases = heldOut.map((pairs) => {
    const mixed = shuffled(pairs, below);
    const targets = Math.max(1, Math.floor(targetShare * pairs.length));
    return caseOf(mixed.slice(targets), mixed.slice(0, targets));
  });
  const excluded = new Set(heldOut);
  const training = histories.filter((pairs) => !excluded.has(pairs));
  return splitOf(training, cases, "more users who have two items or more");
}

function testableUsers(histories: Pair[][], seed: number): Pair[][] {
  return shuffled(
    histories.filter((pairs) => pairs.length >= 2),
    randomBelow(seed),
  );
}

/** Holds out whole users, as a model meets new visitors. */
export function splitByUsers(interactions: Log, options?: UserSplitOptions): Split {
  const maxUsers = v.optional(whole(1, LIMITS.users), 2000);
  const schema = optionsOf({ share, maxUsers, targetShare: share, seed });
  const settings = parseOptions(schema, options, "splitByUsers");
  const { histories } = pairsByUser(interactions);
  const users = testableUsers(histories, settings.seed);
  const count = Math.min(Math.ceil(settings.share * users.length), settings.maxUsers);
  return holdOut(histories, users.slice(0, count), settings.targetShare, settings.seed);
}

/** Splits as `splitByUsers` does, so that each user is held out in exactly one of the folds. */
export function splitIntoFolds(interactions: Log, options?: FoldOptions): Split[] {
  const settings = parseOptions(foldOptions, options, "splitIntoFolds");
  const { histories } = pairsByUser(interactions);
  const users = testableUsers(histories, settings.seed);
  return Array.from({ length: settings.folds }, (_, fold) => {
    const heldOut = users.filter((_, index) => index % settings.folds === fold);
    return holdOut(histories, heldOut, 0.2, settings.seed + fold);
  });
}

function sampleUnread(items: Id[], read: Pair[], count: number, below: (bound: number) => number) {
  const taken = new Set(read.map(({ item }) => item));
  const wanted = Math.min(items.length, read.length + count);
  while (taken.size < wanted) taken.add(items[below(items.length)]);
  return [...taken].slice(read.length);
}

/** Holds out each user's latest item, or a random one where the log has no times. */
export function splitLeaveOneOut(interactions: Log, options?: LeaveOneOutOptions): Split {
  const schema = optionsOf({ negatives: v.optional(whole(1, 10_000)), seed });
  const { negatives, ...settings } = parseOptions(schema, options, "splitLeaveOneOut");
  const below = randomBelow(settings.seed);
  const { histories, items } = pairsByUser(interactions);
  const cases: TestCase[] = [];
  const training = histories.map((pairs) => {
    if (pairs.length < 2) return pairs;
    const target = shuffled(pairs, below).reduce((a, b) =>
      (b.time ?? -Infinity) > (a.time ?? -Infinity) ? b : a,
    );
    const history = pairs.filter((pair) => pair !== target);
    const among = negatives && [target.item, ...sampleUnread(items, pairs, negatives, below)];
    cases.push({ ...caseOf(history, [target]), ...(among && { among }) });
    return history;
  });
  return splitOf(training, cases, "a user who has two items");
}

function startOfLatest(interactions: Log, share: number): number {
  const times = Float64Array.from(pairsByUser(interactions).histories.flat(), timeOfPair).sort();
  return times[Math.floor((1 - share) * times.length)];
}

function timeOfPair({ time }: Pair): number {
  if (time !== undefined) return time;
  throw new ShelfwiseError(
    "invalid-input",
    "splitByTime needs a time on every row. Add them, or use splitByUsers.",
  );
}

/** Trains on the past, and tests each user who has both a past and a future. */
export function splitByTime(
  interactions: Iterable<Interaction>,
  options?: TimeSplitOptions,
): Split {
  const moment = v.union([v.pipe(v.number(), v.finite()), v.date()], "a number or a Date");
  const schema = optionsOf({ at: v.optional(moment), share });
  const settings = parseOptions(schema, options, "splitByTime");
  // The rows are read twice, which an iterator does not allow.
  const rows = interactions && Symbol.iterator in interactions ? [...interactions] : interactions;
  const start = Number(settings.at ?? startOfLatest(rows, settings.share));
  const cases: TestCase[] = [];
  const training = pairsByUser(rows, start).histories.map((pairs) => {
    const past = pairs.filter((pair) => timeOfPair(pair) < start);
    const future = pairs.filter((pair) => timeOfPair(pair) >= start);
    if (past.length > 0 && future.length > 0) cases.push(caseOf(past, future));
    return past;
  });
  return splitOf(training, cases, "a user who has rows both before and in the test period");
}
