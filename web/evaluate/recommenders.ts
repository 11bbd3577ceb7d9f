import * as v from "valibot";
import { onlyRunOptions, splitOptions } from "../client/calls.js";
import type { Recommender } from "../client/recommenders.js";
import { copyIds } from "../contract/query.js";
import { LIMITS } from "../core/limits.js";
import { optionsOf, parseOptions, whole } from "../core/options.js";
import type { Id, RunOptions } from "../core/types.js";
import type { TestCase } from "./cases.js";
import { TRIAL_COUNT, fOf } from "./content-protocols.js";
import { type Outcome, type Rankings, checkCases, rankCases, rankerOf } from "./rank-cases.js";
import { type Estimate, METRICS, estimateOf } from "./ranking-metrics.js";

export interface EvaluationOptions extends RunOptions {
  /** The values of k. `[10, 20, 50, 100]` by default. */
  cutoffs?: readonly number[];
  /** Ranks only these, for the cases that have no `among` of their own. */
  among?: Iterable<Id>;
  /** Where each group of `byHistoryLength` starts. By default there are five of about equal size. */
  historyLengths?: readonly number[];
}

/** Each metric by cutoff, as in `ndcg[100].mean`. */
export interface RankingScores {
  cases: number;
  /** Hits over the most that could be in the first k. */
  recall: Record<number, Estimate>;
  /** Hits over all targets, as Wang and Blei count it. */
  recallOfAll: Record<number, Estimate>;
  ndcg: Record<number, Estimate>;
  hitRate: Record<number, Estimate>;
}

export interface Evaluation extends RankingScores {
  /** The share of the catalogue that is in at least one case's first k. */
  coverage: Record<number, number>;
  /** The cases that have a `history`, grouped by its length: `from` to `to`, inclusive. */
  byHistoryLength: (RankingScores & { from: number; to: number })[];
}

const wholeNumbers = (least: number) =>
  v.pipe(
    v.array(whole(least, LIMITS.items), "a list of whole numbers"),
    v.minLength(1, "a list of one or more numbers"),
  );
export const cutoffsOption = v.optional(wholeNumbers(1), [10, 20, 50, 100]);
const evaluationOptions = optionsOf({
  cutoffs: cutoffsOption,
  among: v.optional(v.unknown()),
  historyLengths: v.optional(wholeNumbers(0)),
});

const DEFAULT_GROUPS = 5;

function byCutoff<Value>(cutoffs: number[], valueAt: (k: number) => Value): Record<number, Value> {
  return Object.fromEntries(cutoffs.map((k) => [k, valueAt(k)]));
}

export function scoresOf(outcomes: Outcome[], cutoffs: number[]): RankingScores {
  const owners = outcomes.map(({ owner }) => owner);
  const [recall, recallOfAll, ndcg, hitRate] = [
    METRICS.recall,
    METRICS.recallOfAll,
    METRICS.ndcg,
    METRICS.hitRate,
  ].map((metric) =>
    byCutoff(cutoffs, (k) =>
      estimateOf(
        outcomes.map((hits) => metric(hits, k)),
        owners,
      ),
    ),
  );
  return { cases: outcomes.length, recall, recallOfAll, ndcg, hitRate };
}

function groupByLength(outcomes: Outcome[], cutoffs: number[], given?: number[]) {
  const lengths = outcomes
    .flatMap(({ historyLength }) => historyLength ?? [])
    .sort((a, b) => a - b);
  if (lengths.length === 0) return [];
  const quantile = (_: unknown, group: number) =>
    lengths[Math.floor((group * lengths.length) / DEFAULT_GROUPS)];
  const starts = [...new Set(given ?? Array.from({ length: DEFAULT_GROUPS }, quantile))];
  return starts
    .sort((a, b) => a - b)
    .map((from, group) => {
      const to = (starts[group + 1] ?? lengths[lengths.length - 1] + 1) - 1;
      const members = outcomes.filter(({ historyLength: n = -1 }) => n >= from && n <= to);
      return { from, to, ...scoresOf(members, cutoffs) };
    })
    .filter(({ cases }) => cases > 0);
}

/** The cases of several runs are taken together, and coverage is their mean. */
export function evaluationOf(
  runs: (Rankings & { catalogue: number })[],
  cutoffs: number[],
  historyLengths?: number[],
): Evaluation {
  const outcomes = runs.flatMap((run) => run.outcomes);
  const coverageAt = (k: number) =>
    runs.map(
      ({ bestPlaces, catalogue }) =>
        bestPlaces.filter((place) => place < k).length / Math.max(catalogue, 1),
    );
  return {
    ...scoresOf(outcomes, cutoffs),
    coverage: byCutoff(cutoffs, (k) => estimateOf(coverageAt(k)).mean),
    byHistoryLength: groupByLength(outcomes, cutoffs, historyLengths),
  };
}

/** Ranks for each case and scores the lists. A target that the model does not know counts as missed. */
export async function evaluateRecommender(
  recommender: Recommender,
  cases: Iterable<TestCase>,
  options?: EvaluationOptions,
): Promise<Evaluation> {
  const [run, rest] = splitOptions(options, "evaluateRecommender");
  const settings = parseOptions(evaluationOptions, rest, "evaluateRecommender");
  const { cutoffs } = settings;
  const among = settings.among === undefined ? undefined : copyIds(settings.among, "among");
  const ranking = { ...run, count: Math.max(...cutoffs), among };
  const rankings = await rankCases(rankerOf(recommender), checkCases(cases), ranking);
  const catalogue = (among ?? (await recommender.items())).length;
  return evaluationOf([{ ...rankings, catalogue }], cutoffs, settings.historyLengths);
}

/** F, the harmonic mean of precision and recall in the top r, averaged over r = 10 … 20. */
export async function evaluateTrials(
  recommender: Recommender,
  trials: Iterable<TestCase>,
  options?: RunOptions,
): Promise<Estimate> {
  const ranking = { ...onlyRunOptions(options, "evaluateTrials"), count: TRIAL_COUNT };
  const { outcomes } = await rankCases(rankerOf(recommender), checkCases(trials), ranking);
  return estimateOf(outcomes.map(fOf));
}
