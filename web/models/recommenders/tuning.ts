// Chooses settings on held-out users.
import type { SparseMatrix } from "../../core/arrays.js";
import { clamp } from "../../core/numbers.js";
import type { HeldOutUsers } from "../../wasm/bindings.js";
import type { Run } from "../../wasm/run.js";
import type { Scorer } from "./method.js";

const CUTOFF = 100;
const HELD_OUT_SHARE = 0.2;
const MOST_HELD_OUT = 1000;
/** Fewer users would choose by noise. */
const LEAST_HELD_OUT = 15;
/** A step must gain this share, or it is noise. */
const LEAST_GAIN = 1.002;
/** The work that one search may take: about a minute on one thread. */
const SEARCH_WORK = 6e11;
const MOST_TRIALS = 9;

/** How many fits of this much work (see cpp/core/context.h) a search can afford. */
export const trialsFor = (work: number) => clamp(Math.floor(SEARCH_WORK / work), 1, MOST_TRIALS);

/** Nothing, where the log is too small. */
export async function holdOut(run: Run, log: SparseMatrix): Promise<HeldOutUsers | undefined> {
  const count = Math.min(Math.floor(HELD_OUT_SHARE * log.rows), MOST_HELD_OUT);
  const split = await run.task("holdOutUsers", log, count);
  return split.targets.rows >= LEAST_HELD_OUT ? split : undefined;
}

export const ndcgOf = (run: Run, { native }: Scorer, { histories, targets }: HeldOutUsers) =>
  run.task("meanNdcg", native, histories, targets, CUTOFF);

/** A positive setting that is searched in steps of `factor`, within its range. */
export interface Knob<Settings> {
  name: keyof Settings & string;
  factor: number;
  range: readonly [least: number, most: number];
}

export interface Scored<Settings> {
  settings: Settings;
  scorer: Scorer;
  /** NDCG@100 on the held-out users. */
  ndcg: number;
}

export interface Search<Settings> {
  start: Settings;
  knobs: Knob<Settings>[];
  trials: number;
  /** The name of the phase in progress events. */
  phase: string;
  fit(settings: Settings): Promise<Scorer>;
  /** What is to be raised. NDCG@100 on the held-out users by default. */
  measure?(scorer: Scorer): Promise<number>;
  /** Frees what a trial that lost alone holds. By default, all its handles. */
  discard?(scorer: Scorer): void;
}

/** Turns one knob after another, for as long as that raises NDCG and trials are left. */
export async function climb<Settings>(run: Run, split: HeldOutUsers, search: Search<Settings>) {
  const { phase, trials, discard = (scorer) => run.free(scorer.handles) } = search;
  const tried: { options: Settings; ndcg: number }[] = [];
  const attempt = (settings: Settings) =>
    run.during({ phase, done: tried.length, total: trials }, async () => {
      const scorer = await search.fit(settings);
      const ndcg = await (search.measure?.(scorer) ?? ndcgOf(run, scorer, split));
      tried.push({ options: settings, ndcg });
      return { settings, scorer, ndcg };
    });

  let best: Scored<Settings> = await attempt(search.start);
  const step = async ({ name, range }: Knob<Settings>, factor: number) => {
    const value = Number(clamp(Number(best.settings[name]) * factor, ...range).toPrecision(3));
    if (tried.length >= trials || value === best.settings[name]) return false;
    const next = await attempt({ ...best.settings, [name]: value });
    const isBetter = next.ndcg > LEAST_GAIN * best.ndcg;
    discard((isBetter ? best : next).scorer);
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
