// The one search for settings, by their NDCG@100 on held-out users.
import { clamp } from "../../../core/numbers.js";
import type { Run } from "../../../wasm/run.js";
import type { Split } from "./log.js";
import type { Scorer } from "./scorer.js";

const CUTOFF = 100;
/** A step must gain this share, or it is noise. */
const LEAST_GAIN = 1.002;
/** The work that one search may take: about a minute on one thread. */
const SEARCH_WORK = 6e11;
const MOST_TRIALS = 9;

/** How many fits of this much work (see cpp/core/context.h) a search can afford. */
export const trialsFor = (work: number, budget = SEARCH_WORK) =>
  clamp(Math.floor(budget / work), 1, MOST_TRIALS);

export const mean = (values: Float32Array) =>
  values.reduce((sum, value) => sum + value, 0) / (values.length || 1);

/** A model, and how well it does for each held-out user and on average. */
export interface Judged {
  scorer: Scorer;
  ndcg: number;
  byUser: Float32Array;
}

export async function judge(
  run: Run,
  scorer: Scorer,
  { histories, targets }: Split,
): Promise<Judged> {
  const byUser = await run.task("ndcgOfModel", scorer.native, histories, targets, CUTOFF);
  return { scorer, byUser, ndcg: mean(byUser) };
}

/** The best of some weights for a model of two sides. The first stays, unless another gains more than noise. */
export async function chooseWeight(
  run: Run,
  scorer: Scorer,
  { histories, targets }: Split,
  weights: number[],
  phase: string,
) {
  const ndcgs = await run.during({ phase, done: 0, total: 1 }, () =>
    run.task("ndcgByWeight", scorer.native, histories, targets, CUTOFF, Float32Array.from(weights)),
  );
  const tried = weights.map((weight, at) => ({ weight, ndcg: ndcgs[at] }));
  const top = tried[ndcgs.indexOf(Math.max(...ndcgs))];
  return { ...(top.ndcg > LEAST_GAIN * tried[0].ndcg ? top : tried[0]), tried };
}

/** By how many standard errors `a` leads `b` on the same users. */
export function leadOf(a: Omit<Judged, "scorer">, b: Omit<Judged, "scorer">): number {
  const lead = a.ndcg - b.ndcg;
  const variance = mean(a.byUser.map((value, user) => (value - b.byUser[user] - lead) ** 2));
  return lead && lead / Math.sqrt(variance / a.byUser.length);
}

/** A positive setting that is searched in steps of `factor`, within its range. */
export interface Knob<Settings> {
  name: keyof Settings & string;
  factor: number;
  range: readonly [least: number, most: number];
}

export interface Search<Settings, Result extends { ndcg: number }> {
  start: Settings;
  knobs: Knob<Settings>[];
  trials: number;
  /** The name of the phase in progress events. */
  phase: string;
  /** `leader` is the best result so far. */
  attempt(settings: Settings, leader?: NoInfer<Result>): Promise<Result>;
  /** Frees what a trial that lost alone holds. */
  discard?(result: Result): void;
}

/** Turns one knob after another, for as long as that raises NDCG and trials are left. */
export async function coordinateSearch<Settings, Result extends { ndcg: number }>(
  run: Run,
  search: Search<Settings, Result>,
) {
  const { phase, trials } = search;
  const tried: { options: Settings; ndcg: number }[] = [];
  const attempt = (settings: Settings, leader?: Result) =>
    run.during({ phase, done: tried.length, total: trials }, async () => {
      const result = await search.attempt(settings, leader);
      tried.push({ options: settings, ndcg: result.ndcg });
      return { ...result, settings };
    });

  let best = await attempt(search.start);
  const step = async ({ name, range }: Knob<Settings>, factor: number) => {
    const value = Number(clamp(Number(best.settings[name]) * factor, ...range).toPrecision(3));
    if (tried.length >= trials || value === best.settings[name]) return false;
    const next = await attempt({ ...best.settings, [name]: value }, best);
    const isBetter = next.ndcg > LEAST_GAIN * best.ndcg;
    search.discard?.(isBetter ? best : next);
    if (isBetter) best = next;
    return isBetter;
  };
  for (const knob of search.knobs) {
    for (const factor of [knob.factor, 1 / knob.factor]) {
      let steps = 0;
      while (await step(knob, factor)) steps++;
      if (steps > 0) break;
    }
  }
  return { ...best, tried };
}
