// How fast a log grows stale: for the weights of its rows, and for what is popular now.
import type { Run } from "../../../wasm/run.js";
import { type Log, freeSplit, holdOutLastItems, logOf, narrowLog } from "../base/log.js";
import { judge, leadOf } from "../base/search.js";
import type { LogStatistics, Timeline } from "../base/statistics.js";
import { BLIND_TO_ORDER, fitNextItem, settingsFor } from "../methods/next-item.js";

/** A half-life is tried at the age of each of these shares of the latest entries. */
const TRAINING_SHARES = [0.3, 0.1, 0.03];
const TRENDING_SHARES = [0.3, 0.1, 0.03, 0.01, 0.003];
/** Fewer entries than this say little, and would show too much of the latest users. */
const LEAST_ENTRIES = 100;
const LATEST_USERS = 0.1;
const LEAST_LATEST_USERS = 60;
const MOST_LATEST_USERS = 2000;
/** Old rows serve old histories, so recency must win by this factor and this many standard errors. */
const LEAST_GAIN = 1.1;
const LEAST_LEAD = 2.5;
/** What is trending is judged by how well it foretells this share of the entries. */
const FORETOLD_SHARE = 0.02;

/** In ages, longest first. */
const halfLivesAt = (shares: number[], { events }: Log, { ageAt }: Timeline) =>
  [
    ...new Set(shares.map((share) => ageAt(Math.min(Math.max(share, LEAST_ENTRIES / events), 1)))),
  ].filter((age) => age > 0);

export const decayLog = (run: Run, log: Log, halfLife: number, { span }: Timeline) =>
  logOf(run, run.call("decayLog", log.handle, Math.max(halfLife / span, 1e-30)));

/**
 * The half-life, in the log's unit, that best foretells the latest users' last items, if any clearly
 * does. The judge is a count of shared users, which takes a fraction of any method's time.
 */
export async function chooseHalfLife(
  run: Run,
  { log: all, common }: LogStatistics,
  timeline: Timeline,
): Promise<number | false> {
  const log = narrowLog(run, all, common);
  const pool = Math.min(
    Math.max(Math.ceil(LATEST_USERS * log.linkingUsers), LEAST_LATEST_USERS),
    MOST_LATEST_USERS,
  );
  const split = await holdOutLastItems(run, log, Math.min(pool, log.linkingUsers) >> 1, pool);
  const settings = settingsFor(log, Infinity, { ...BLIND_TO_ORDER, factors: 0 });
  const candidates = halfLivesAt(TRAINING_SHARES, log, timeline).map((age) =>
    Number((age * timeline.span).toPrecision(3)),
  );
  if (log !== all) run.free([log.handle]);
  if (!split) return false;

  const attempt = (training: Log, done: number) =>
    run.during({ phase: "testing recency", done, total: candidates.length + 1 }, async () => {
      const judged = await judge(run, await fitNextItem(run, training, settings), split);
      run.free([...judged.scorer.handles, ...(done > 0 ? [training.handle] : [])]);
      return judged;
    });
  let best = { ...(await attempt(split.training, 0)), halfLife: false as number | false };
  for (const [index, halfLife] of candidates.entries()) {
    const trial = await attempt(decayLog(run, split.training, halfLife, timeline), index + 1);
    if (trial.ndcg > LEAST_GAIN * best.ndcg && leadOf(trial, best) > LEAST_LEAD)
      best = { ...trial, halfLife };
  }
  freeSplit(run, split);
  return best.halfLife;
}

function cosine(a: Float32Array, b: Float32Array): number {
  const dot = (x: Float32Array, y: Float32Array) =>
    x.reduce((sum, value, i) => sum + value * y[i], 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) || 0;
}

function trendingHalfLife(run: Run, log: Log, timeline: Timeline): number {
  const cut = timeline.ageAt(Math.min(Math.max(FORETOLD_SHARE, LEAST_ENTRIES / log.events), 0.2));
  const latest = run.call("recentUsers", log.handle, Infinity, 0, cut);
  let best = { halfLife: 1, fit: -1 };
  for (const halfLife of halfLivesAt(TRENDING_SHARES, log, timeline)) {
    const fit = cosine(
      latest,
      run.call("recentUsers", log.handle, halfLife, cut * (1 + 1e-6) + 1e-30, 1),
    );
    if (fit > best.fit) best = { halfLife, fit };
  }
  return best.halfLife;
}

/**
 * Each item's recent users. They are whole numbers, and 0 for a rare item, since an exact figure
 * would tell when its few users came, and so which other items were theirs.
 */
export function recentUsersOf(
  run: Run,
  { log, common }: LogStatistics,
  timeline: Timeline,
  given?: number,
): Int32Array {
  const halfLife =
    given === undefined
      ? trendingHalfLife(run, log, timeline)
      : Math.max(given / timeline.span, 1e-30);
  const exact = run.call("recentUsers", log.handle, halfLife, 0, 1);
  const rounded = new Int32Array(log.items);
  for (const item of common) rounded[item] = Math.round(exact[item]);
  return rounded;
}
