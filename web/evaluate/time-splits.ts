// Splits that train on the past and test on what followed.
import * as v from "valibot";
import { ShelfwiseError } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import { optionsOf, parseOptions, whole } from "../core/options.js";
import type { Log, Split, SplitOptions, TestCase } from "./cases.js";
import { caseOf, historyOf, shareOption, splitEntries, splitOf, without } from "./cases.js";
import { randomBelow, shuffled } from "./random.js";
import { type Row, UserRows } from "./user-rows.js";

export interface TimeSplitOptions extends SplitOptions {
  /** The first moment of the test period. By default `share` sets it. */
  at?: number | Date;
  /** The latest share of the rows, which is the test period. 0.2 by default. */
  share?: number;
}

export interface ReplayOptions extends TimeSplitOptions {
  /** Cuts the test period into this many, each trained on all that came before it. 1 by default. */
  folds?: number;
  /** With more events than this, a random sample of them is tested. 50,000 by default. */
  maxCases?: number;
}

const moment = v.union([v.pipe(v.number(), v.finite()), v.date()], "a number or a Date");
const timeEntries = { at: v.optional(moment), share: shareOption, ...splitEntries };
type Settings = v.InferOutput<v.ObjectSchema<typeof timeEntries, undefined>>;

/** The log, and the times of its test period. */
function readPeriod(interactions: Log, { at, share, minRating }: Settings, owner: string) {
  const log = UserRows.read(interactions, minRating);
  const { times } = log;
  if (!log.hasTimes) {
    throw new ShelfwiseError(
      "invalid-input",
      `${owner} needs a time on every row that it tests, and no two rows of the log differ in time. Add times, or use splitByUsers.`,
    );
  }
  const start = Number(at ?? times[Math.floor((1 - share) * times.length)]);
  // Where most rows share the earliest time, they are the past.
  return { log, period: times.filter((time) => time >= start && time > times[0]) };
}

const before = (rows: Row[], start: number) => rows.filter(({ time = -Infinity }) => time < start);

/** Trains on the past, and tests each user who has both a past and a future. */
export function splitByTime(interactions: Log, options?: TimeSplitOptions): Split {
  const settings = parseOptions(optionsOf(timeEntries), options, "splitByTime");
  const { log, period } = readPeriod(interactions, settings, "splitByTime");
  const cases: TestCase[] = [];
  const training = log.users.map((rows) => {
    const past = before(rows, period[0]);
    const [liked, all] = [log.likes(past), log.likes(rows)];
    const future = without(all, liked);
    if (liked.length > 0 && future.length > 0) cases.push(caseOf(log, past, future));
    return past;
  });
  return splitOf(training, cases, "a user who has rows both before and in the test period");
}

/** The history is made when it is read: all of a long visit's histories would take its length squared. */
function eventCase(log: UserRows, rows: Row[], index: number): TestCase {
  return {
    get history() {
      return historyOf(log, log.likes(rows.slice(0, index)));
    },
    ordered: true,
    targets: [rows[index].item],
    owner: rows[index].user,
  };
}

/**
 * Replays the log's last part: each like of an item that is new to its user is a case, with all that they had liked
 * by then as an ordered history. A newcomer's first case has an empty one. There is a split for each fold.
 */
export function splitForReplay(interactions: Log, options?: ReplayOptions): Split[] {
  const schema = optionsOf({
    folds: v.optional(whole(1, 20), 1),
    maxCases: v.optional(whole(1, LIMITS.users), 50_000),
    ...timeEntries,
  });
  const { folds, maxCases, ...settings } = parseOptions(schema, options, "splitForReplay");
  const { log, period } = readPeriod(interactions, settings, "splitForReplay");
  const events: { rows: Row[]; index: number; time: number }[] = [];
  for (const rows of log.users) {
    const unmet = new Set(log.likes(rows).map(({ item }) => item));
    rows.forEach((row, index) => {
      if (!log.isLike(row) || !unmet.delete(row.item)) return;
      if (row.time !== undefined && row.time >= period[0])
        events.push({ rows, index, time: row.time });
    });
  }
  const drawn = new Set(shuffled(events, randomBelow(settings.seed)).slice(0, maxCases));
  const times = Float64Array.from(drawn, ({ time }) => time).sort();
  // Rows of one time are never parted, so there may be fewer folds.
  const starts = [
    ...new Set(
      Array.from({ length: folds }, (_, i) => times[Math.floor((i * times.length) / folds)]),
    ),
  ];
  return starts.map((start, fold) => {
    const end = starts[fold + 1] ?? Infinity;
    const cases = events
      .filter((event) => drawn.has(event) && event.time >= start && event.time < end)
      .map(({ rows, index }) => eventCase(log, rows, index));
    const training = log.users.map((rows) => before(rows, fold === 0 ? period[0] : start));
    return splitOf(training, cases, "likes of new items in the test period");
  });
}
