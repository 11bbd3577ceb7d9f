import * as v from "valibot";
import { splitOptions } from "../client/calls.js";
import {
  type RecommenderData,
  type RecommenderMethod,
  type RecommenderOptions,
  type RecommenderReport,
  trainRecommender,
} from "../client/recommenders.js";
import { type ErrorCode, ShelfwiseError } from "../core/errors.js";
import { invalidInput, isList, isRecord } from "../core/lists.js";
import { optionsOf, parseOptions } from "../core/options.js";
import type { Progress, RunOptions } from "../core/types.js";
import { type Evaluation, cutoffsOption, evaluateRecommender } from "./recommenders.js";
import { type Split, splitByUsers } from "./splits.js";

/** Progress within the method that is being trained or tested. */
export interface RecommenderComparisonProgress extends Progress {
  method: RecommenderMethod;
  /** How many methods are finished, and how many there are. */
  methodsDone: number;
  methods: number;
}

export interface RecommenderComparisonOptions extends RunOptions<RecommenderComparisonProgress> {
  /**
   * Names, or whole sets of options. By default `auto`, `ease`, `wmf` and `mult-vae`. `popularity`
   * is always added, as the baseline.
   */
  methods?: readonly (RecommenderMethod | RecommenderOptions)[];
  /** Used in place of `interactions`. By default those are split with `splitByUsers`. */
  split?: Split;
  /** The values of k. `[10, 20, 50, 100]` by default. */
  cutoffs?: readonly number[];
}

export interface RecommenderResult extends Evaluation {
  /** The method that was asked for. `report.method` is the one that was trained. */
  method: RecommenderMethod;
  report: RecommenderReport;
  trainingSeconds: number;
}

export interface RecommenderComparison {
  /** Best first, by NDCG at the largest cutoff. */
  results: RecommenderResult[];
  /** The methods that could not run on this data, such as one that does not fit in memory. */
  skipped: { method: RecommenderMethod; code: ErrorCode; message: string }[];
}

const DEFAULT_METHODS = ["auto", "ease", "wmf", "mult-vae"];
const SKIPPED_FOR: ErrorCode[] = ["out-of-memory", "diverged"];

const methodOptions = v.looseObject({ method: v.optional(v.string(), "auto") });
const comparisonOptions = optionsOf({
  methods: v.optional(
    v.array(v.union([v.string(), methodOptions], "a name or an object of options"), "a list"),
    DEFAULT_METHODS,
  ),
  // Only so that an error lists it: a split is too large to copy as options are.
  split: v.optional(v.unknown()),
  cutoffs: cutoffsOption,
});

/** Trains each method on one split and tests it on the same cases, beside the popularity baseline. */
export async function compareRecommenders(
  data: RecommenderData,
  options?: RecommenderComparisonOptions,
): Promise<RecommenderComparison> {
  if (!isRecord(data)) throw invalidInput("The data", "an object: { interactions, items }", data);
  const given = isRecord(options) ? { ...options, split: undefined } : options;
  const [run, rest] = splitOptions(given, "compareRecommenders");
  const { methods, cutoffs } = parseOptions(comparisonOptions, rest, "compareRecommenders");
  const entries = methods.map((each) => (typeof each === "string" ? { method: each } : each));
  if (!entries.some(({ method }) => method === "popularity"))
    entries.push({ method: "popularity" });

  const { interactions, items } = data as RecommenderData;
  const { training, cases } =
    options?.split ?? splitByUsers(interactions ?? [], { seed: run.seed });
  const trainingData = { interactions: training, items: isList(items) ? [...items] : items };

  const comparison: RecommenderComparison = { results: [], skipped: [] };
  for (const [methodsDone, entry] of entries.entries()) {
    const method = entry.method as RecommenderMethod;
    const onProgress = (progress: Progress) =>
      options?.onProgress?.({ ...progress, method, methodsDone, methods: entries.length });
    const shared = { ...run, onProgress };
    const start = performance.now();
    const model = await trainRecommender(trainingData, {
      ...shared,
      ...entry,
    } as RecommenderOptions).catch((error: unknown) => {
      if (!(error instanceof ShelfwiseError && SKIPPED_FOR.includes(error.code))) throw error;
      comparison.skipped.push({ method, code: error.code, message: error.message });
    });
    if (!model) continue;
    const trainingSeconds = (performance.now() - start) / 1000;
    const evaluation = await evaluateRecommender(model, cases, { ...shared, cutoffs }).finally(() =>
      model.dispose(),
    );
    comparison.results.push({ method, report: model.report, trainingSeconds, ...evaluation });
  }
  const k = Math.max(...cutoffs);
  comparison.results.sort((a, b) => b.ndcg[k].mean - a.ndcg[k].mean);
  return comparison;
}
