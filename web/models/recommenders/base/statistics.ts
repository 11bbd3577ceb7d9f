// All that training learns from a log beside the methods' weights. A private model uses none of it.
import { defaultMinRating } from "../../../contract/ratings.js";
import type { Run } from "../../../wasm/run.js";
import type { LogEvents } from "./events.js";
import { type Log, logOf } from "./log.js";

const USUAL_MIN_USERS = 5;
const LARGE_LOG_USERS = 1000;
/** The input's columns, the log, and two sorted copies of an item and a weight. */
const READING_BYTES_PER_ROW = 36;
const TIME_BYTES_PER_ROW = 20;
/** Quantiles are taken from about this many entries. */
const SAMPLE = 100_000;
/** A few times far in the future do not age the rest. */
const NOW_QUANTILE = 0.998;

/** How a log's ages, from 0 to 1, stand to the caller's times. */
export interface Timeline {
  /** The time that an age of 1 stands for. */
  span: number;
  /** The age below which this share of the entries lies. */
  ageAt: (share: number) => number;
}

export interface LogStatistics {
  log: Log;
  /** The median weight of a pair. */
  usualWeight: number;
  /** Each item's users. */
  users: Int32Array;
  /** The items that may have collaborative weights. */
  common: Int32Array;
  /** Absent where the log is too small to hide its users, and is used whole. */
  minUsers?: number;
  minRating?: number;
  timeline?: Timeline;
  counts: { zeroWeights: number; repeats: number; lowRatings: number; rareItems: number };
}

function sampleOf(values: Float64Array): Float64Array {
  const stride = Math.ceil(values.length / SAMPLE);
  const known = values.filter((value) => !Number.isNaN(value));
  return known.length > SAMPLE ? known.filter((_, at) => at % stride === 0) : known;
}

/** Sets to 0 the weight of each row of a pair whose latest rating is below the line, and counts them. */
function dropLowRatings(
  { offsets, items, weights }: LogEvents,
  ratings: Float64Array,
  line: number,
  columns: number,
) {
  const latest = new Float64Array(columns).fill(NaN);
  let dropped = 0;
  for (let user = 0; user + 1 < offsets.length; user++) {
    const [begin, end] = [offsets[user], offsets[user + 1]];
    for (let at = begin; at < end; at++)
      if (!Number.isNaN(ratings[at])) latest[items[at]] = ratings[at];
    for (let at = begin; at < end; at++) {
      if (!(latest[items[at]] < line)) continue;
      weights[at] = 0;
      dropped++;
    }
    for (let at = begin; at < end; at++) latest[items[at]] = NaN;
  }
  return dropped;
}

/** An entry with no time has the median age. Nothing, where all times are equal. */
function agesOf(times: Float64Array) {
  const sorted = sampleOf(times).sort();
  const timeAt = (share: number) => sorted[Math.round(share * (sorted.length - 1))];
  const now = timeAt(NOW_QUANTILE);
  const span = now - sorted[0];
  if (!(span > 0 && span < Infinity)) return undefined;
  const ageOf = (time: number) => Math.min(Math.max(now - time, 0) / span, 1);
  const ages = new Float32Array(times.length);
  times.forEach((time, at) => (ages[at] = ageOf(Number.isNaN(time) ? timeAt(0.5) : time)));
  return { ages, timeline: { span, ageAt: (share: number) => ageOf(timeAt(1 - share)) } };
}

function chooseCommonItems(run: Run, log: Log, users: Int32Array, given?: number) {
  const minUsers = given ?? USUAL_MIN_USERS;
  const common = run.call("commonItems", log.handle, minUsers);
  const keptPairs = common.reduce((sum, item) => sum + users[item], 0);
  if (2 * keptPairs >= log.pairs || given !== undefined) return { common, minUsers };
  if (log.users >= LARGE_LOG_USERS) {
    run.warn(
      "rare-items",
      `Over half of the log is of items with fewer than ${minUsers} users who had other items. Those get no collaborative weights, which would give their users away.`,
    );
    return { common, minUsers };
  }
  run.warn(
    "small-log",
    'The log is too small to hide its users, so this model can give their histories away, and save() needs "users: true". Give "minUsers" to choose for yourself.',
  );
  return { common: run.call("commonItems", log.handle, 1) };
}

/** Puts a log into wasm, and sets the weights of its low ratings to 0 in `events`. */
export async function describeLog(
  run: Run,
  events: LogEvents,
  columns: number,
  given: { minUsers?: number; minRating?: number },
): Promise<LogStatistics> {
  const { offsets, items, weights, times, ratings, isOrdered, zeroWeights } = events;
  const bytesPerRow = READING_BYTES_PER_ROW + (isOrdered ? TIME_BYTES_PER_ROW : 0);
  run.reserve(bytesPerRow * items.length, "Reading the log", "Train on a sample of its users.");
  const minRating = ratings && (given.minRating ?? defaultMinRating(sampleOf(ratings)));
  const lowRatings =
    ratings && minRating !== undefined ? dropLowRatings(events, ratings, minRating, columns) : 0;
  const { ages = [], timeline } = (times && agesOf(times)) ?? {};

  await run.pause();
  const rows = offsets.subarray(1).map((_, user) => user);
  const read = run.call("readLog", {
    columns,
    offsets,
    items,
    weights,
    ages,
    users: rows,
    isOrdered,
  });
  const log = logOf(run, read.log);
  await run.pause();
  const users = run.call("usersOfItems", log.handle);
  const { common, minUsers } = chooseCommonItems(run, log, users, given.minUsers);
  const counts = {
    zeroWeights,
    lowRatings,
    repeats: items.length - lowRatings - log.pairs,
    rareItems: users.filter((count) => count > 0).length - common.length,
  };
  return {
    log,
    usualWeight: read.usualWeight,
    users,
    common,
    minUsers,
    minRating,
    timeline,
    counts,
  };
}
