// Splits that hold out users, or one item of each.
import * as v from "valibot";
import { LIMITS } from "../core/limits.js";
import { optionsOf, parseOptions, whole } from "../core/options.js";
import type { Id } from "../core/types.js";
import type { FoldOptions, Log, Split, SplitOptions, TestCase } from "./cases.js";
import { caseOf, foldEntries, shareOption, splitEntries, splitOf, without } from "./cases.js";
import { randomBelow, shuffled } from "./random.js";
import { type Row, UserRows } from "./user-rows.js";

export interface UserSplitOptions extends SplitOptions {
  /** The share of users that training never sees. 0.2 by default. */
  share?: number;
  /** The most users to hold out. 2,000 by default. */
  maxUsers?: number;
  /** The share of each one's items that become targets, and at least one. 0.2 by default. */
  targetShare?: number;
}

export interface LeaveOneOutOptions extends SplitOptions {
  /** Ranks the target among this many random unread items. By default it is ranked among all. */
  negatives?: number;
}

type Below = ReturnType<typeof randomBelow>;
const TARGET_SHARE = 0.2;

/** Parts the items of a user whom training never sees into a history and targets. */
function newcomer(log: UserRows, rows: Row[], below: Below, share = TARGET_SHARE): TestCase {
  const likes = shuffled(log.likes(rows), below);
  return caseOf(log, rows, likes.slice(0, Math.max(1, Math.floor(share * likes.length))));
}

function holdOut(log: UserRows, heldOut: Row[][], seed: number, targetShare?: number): Split {
  const below = randomBelow(seed);
  const cases = heldOut.map((rows) => newcomer(log, rows, below, targetShare));
  const excluded = new Set(heldOut);
  const training = log.users.filter((rows) => !excluded.has(rows));
  return splitOf(training, cases, "more users who have two items or more");
}

function testableUsers(log: UserRows, seed: number): Row[][] {
  const users = log.users.filter((rows) => log.likes(rows).length >= 2);
  return shuffled(users, randomBelow(seed));
}

/** Holds out whole users, as a model meets new visitors. */
export function splitByUsers(interactions: Log, options?: UserSplitOptions): Split {
  const maxUsers = v.optional(whole(1, LIMITS.users), 2000);
  const entries = { share: shareOption, maxUsers, targetShare: shareOption, ...splitEntries };
  const settings = parseOptions(optionsOf(entries), options, "splitByUsers");
  const log = UserRows.read(interactions, settings.minRating);
  const users = testableUsers(log, settings.seed);
  const count = Math.min(Math.ceil(settings.share * users.length), settings.maxUsers);
  return holdOut(log, users.slice(0, count), settings.seed, settings.targetShare);
}

/** Splits as `splitByUsers` does, so that each user is held out in exactly one of the folds. */
export function splitIntoFolds(interactions: Log, options?: FoldOptions): Split[] {
  const settings = parseOptions(optionsOf(foldEntries), options, "splitIntoFolds");
  const log = UserRows.read(interactions, settings.minRating);
  const users = testableUsers(log, settings.seed);
  return Array.from({ length: settings.folds }, (_, fold) => {
    const heldOut = users.filter((_, index) => index % settings.folds === fold);
    return holdOut(log, heldOut, settings.seed + fold);
  });
}

function sampleUnread(items: Id[], read: Row[], count: number, below: Below): Id[] {
  const taken = new Set(read.map(({ item }) => item));
  const { size } = taken;
  while (taken.size < Math.min(items.length, size + count)) taken.add(items[below(items.length)]);
  return [...taken].slice(size);
}

/** Holds out each user's latest item, with the history in order, or a random one where the log has no times. */
export function splitLeaveOneOut(interactions: Log, options?: LeaveOneOutOptions): Split {
  const schema = optionsOf({ negatives: v.optional(whole(1, 10_000)), ...splitEntries });
  const { negatives, minRating, seed } = parseOptions(schema, options, "splitLeaveOneOut");
  const below = randomBelow(seed);
  const log = UserRows.read(interactions, minRating);
  const cases: TestCase[] = [];
  const training = log.users.map((rows) => {
    const likes = log.likes(rows);
    if (likes.length < 2) return rows;
    const latest = likes.reduce((a, b) => ((b.time ?? -Infinity) >= (a.time ?? -Infinity) ? b : a));
    const ordered = latest.time !== undefined;
    const target = ordered ? latest : likes[below(likes.length)];
    const among = negatives && [target.item, ...sampleUnread(log.items, rows, negatives, below)];
    cases.push({
      ...caseOf(log, rows, [target]),
      ...(ordered && { ordered }),
      ...(among && { among }),
    });
    return without(rows, [target]);
  });
  return splitOf(training, cases, "a user who has two items");
}

/**
 * Makes cases from a test log of your own. A user's training rows are the history, and their new test items the
 * targets. The items of a user who is only in the test log are parted as in `splitByUsers`.
 */
export function splitAsGiven(training: Log, test: Log, options?: SplitOptions): Split {
  const { minRating, seed } = parseOptions(optionsOf(splitEntries), options, "splitAsGiven");
  const log = UserRows.read(training, minRating);
  const later = UserRows.read(test, minRating ?? log.minRating);
  const known = new Map(log.users.map((rows) => [String(rows[0].user), rows]));
  const below = randomBelow(seed);
  const cases = later.users.flatMap((rows) => {
    const past = known.get(String(rows[0].user)) ?? [];
    const targets = without(later.likes(rows), past);
    if (targets.length === 0) return [];
    return past.length > 0 ? caseOf(log, past, targets) : newcomer(later, rows, below);
  });
  return splitOf(log.users, cases, "test rows that the training rows do not hold");
}
