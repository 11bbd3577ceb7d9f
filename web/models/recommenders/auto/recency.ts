// How fast a log grows stale: for the weights of its rows, and for what is popular now.
import { clamp } from "../../../core/numbers.js";
import type { Run } from "../../../wasm/run.js";
import { type Log, freeSplit, holdOutLastItems, logOf, narrowLog } from "../base/log.js";
import { judge, leadOf } from "../base/search.js";
import type { LogStatistics, Timeline } from "../base/statistics.js";
import { BLIND_TO_ORDER, fitNextItem, settingsFor } from "../methods/next-item.js";

/** Half-lives are tried from the age of this share of the latest entries, down to that of a smaller one. */
const WIDEST_SHARE = 0.3;
const NARROWEST_TRAINING_SHARE = 0.03;
const NARROWEST_TRENDING_SHARE = 0.003;
const LEAST_STEP = 3;
const MOST_HALF_LIVES = 5;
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

/** In ages, longest first, in equal ratios. */
function halfLivesDownTo(share: number, { events }: Log, { ageAt }: Timeline): number[] {
  const [longest, least] = [WIDEST_SHARE, share].map((each) =>
    ageAt(clamp(LEAST_ENTRIES / events, each, 1)),
  );
  // Times in whole days or months leave many entries with an age of 0.
  const [from, to] = [longest || 1, least || (longest || 1) / LEAST_STEP ** MOST_HALF_LIVES];
  const steps = Math.min(
    Math.round(Math.log(from / to) / Math.log(LEAST_STEP)),
    MOST_HALF_LIVES - 1,
  );
  return Array.from(
    { length: steps + 1 },
    (_, step) => from * (to / from) ** (step / (steps || 1)),
  );
}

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
  const candidates = halfLivesDownTo(NARROWEST_TRAINING_SHARE, log, timeline).map((age) =>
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
  const plain = await attempt(split.training, 0);
  let best = { ndcg: LEAST_GAIN * plain.ndcg, halfLife: false as number | false };
  for (const [index, halfLife] of candidates.entries()) {
    const trial = await attempt(decayLog(run, split.training, halfLife, timeline), index + 1);
    if (trial.ndcg > best.ndcg && leadOf(trial, plain) > LEAST_LEAD)
      best = { ndcg: trial.ndcg, halfLife };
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
  for (const halfLife of halfLivesDownTo(NARROWEST_TRENDING_SHARE, log, timeline)) {
    const fit = cosine(
      latest,
      run.call("recentUsers", log.handle, halfLife, cut * (1 + 1e-6) + 1e-30, 1),
    );
    if (fit > best.fit) best = { halfLife, fit };
  }
  return best.halfLife;
}

/**
 * Each item's recent users, by a half-life of at most `longest`. They are whole numbers, and 0 for a rare item, since an exact figure
 * would tell when its few users came, and so which other items were theirs.
 */
export function recentUsersOf(
  run: Run,
  { log, common }: LogStatistics,
  timeline: Timeline,
  longest = Infinity,
): Int32Array {
  const halfLife = Math.max(
    Math.min(trendingHalfLife(run, log, timeline), longest / timeline.span),
    1e-30,
  );
  const exact = run.call("recentUsers", log.handle, halfLife, 0, 1);
  const rounded = new Int32Array(log.items);
  for (const item of common) rounded[item] = Math.round(exact[item]);
  return rounded;
}
