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
import { invalidInput, isRecord } from "../core/lists.js";
import { optionsOf, parseOptions, whole } from "../core/options.js";
import type { Progress, RunOptions } from "../core/types.js";
import { type Log, type Split, type TestCase, splitEntries } from "./cases.js";
import { TRIAL_COUNT, fOf } from "./content-protocols.js";
import {
  Material,
  type SplitName,
  chooseSplit,
  protocolEntries,
  protocolOf,
  splitsOf,
} from "./protocols.js";
import {
  type Outcome,
  type Rankings,
  checkCases,
  rankCases,
  rankerOf,
  rankerOfList,
} from "./rank-cases.js";
import { type Estimate, METRICS, estimateOf } from "./ranking-metrics.js";
import {
  type Evaluation,
  type RankingScores,
  cutoffsOption,
  evaluationOf,
  scoresOf,
} from "./recommenders.js";
import { type Verdict, named, verdictOf } from "./verdict.js";

/** A method, or the baseline that gives everyone `recommender.trending()`. */
export type ComparedMethod = RecommenderMethod | "trending";

/** Progress within the method that is being trained or tested. */
export interface RecommenderComparisonProgress extends Progress {
  method: ComparedMethod;
  /** How many trainings are finished, and how many there are: one for each method in each run. */
  methodsDone: number;
  methods: number;
}

export interface RecommenderComparisonOptions extends RunOptions<RecommenderComparisonProgress> {
  /**
   * Names, or whole sets of options. By default `auto`, `ease`, `wmf` and `mult-vae`, or methods that read content
   * where the split needs them. `popularity` is always added as a baseline, and `trending` where the split is in time.
   */
  methods?: readonly (ComparedMethod | RecommenderOptions)[];
  /**
   * A protocol's name, or splits of your own in place of `interactions`. By default `"replay"` where the log has
   * times, and else `"users"`, or the protocol that takes the options given.
   */
  split?: SplitName | Split | readonly Split[];
  /** For `"folds"`, `"replay"`, `"in-matrix"` and `"out-of-matrix"`. */
  folds?: number;
  /** Splits and trains this many times, with seeds that count up from `seed`. 1 by default. */
  repeats?: number;
  /** For `"given"`: the test log. */
  test?: Log;
  /** For `"users"`, `"time"` and `"replay"`. */
  share?: number;
  /** For `"replay"`. */
  maxCases?: number;
  /** For `"leave-one-out"`. */
  negatives?: number;
  /** For `"history-trials"`, as `subjects` is. */
  trials?: number;
  subjects?: number;
  /** The lowest rating that is a like, in training and in the test. */
  minRating?: number;
  /** The values of k. `[10, 20, 50, 100]` by default. */
  cutoffs?: readonly number[];
}

/** Its scores are over the cases of all runs. */
export interface RecommenderResult extends Evaluation {
  /** The method, with the settings that tell it from other results of that method. */
  name: string;
  /** The method that was asked for. `report.method` is the one that was trained. */
  method: ComparedMethod;
  /** What the results are ranked by: see `verdict.metric`. */
  score: Estimate;
  /** Each fold of each repeat. */
  runs: (RankingScores & { score: number })[];
  /** Of the first run. */
  report: RecommenderReport;
  /** The mean of the runs. */
  trainingSeconds: number;
}

/** What was compared on, for a table's caption. */
export interface ComparisonDesign {
  split: SplitName;
  seed: number;
  folds: number;
  repeats: number;
  users: number;
  items: number;
  /** The rows of the whole log, and those that a run trains on, on average. */
  interactions: number;
  trainingInteractions: number;
  /** In one repeat. */
  cases: number;
  testedUsers: number;
  minRating?: number;
}

export interface RecommenderComparison {
  /** Best first, by NDCG at the largest cutoff, or by F in history trials. */
  results: RecommenderResult[];
  verdict: Verdict;
  design: ComparisonDesign;
  /** The methods that could not run on this data, such as one that does not fit in memory. */
  skipped: { name: string; method: ComparedMethod; code: ErrorCode; message: string }[];
}

const SKIPPED_FOR: ErrorCode[] = ["out-of-memory", "diverged"];

const methodOptions = v.looseObject({ method: v.optional(v.string(), "auto") });
const comparisonOptions = optionsOf({
  methods: v.optional(
    v.array(v.union([v.string(), methodOptions], "a name or an object of options"), "a list"),
  ),
  // Only so that an error lists it: a split is too large to copy as options are.
  split: v.optional(v.unknown()),
  ...protocolEntries,
  repeats: v.optional(whole(1, 100), 1),
  minRating: splitEntries.minRating,
  cutoffs: cutoffsOption,
});

interface Entry {
  method: ComparedMethod;
}
type Attempt = Rankings & { catalogue: number; report: RecommenderReport; seconds: number };

/** Settles the split and the methods. */
function planOf(data: RecommenderData, options?: RecommenderComparisonOptions) {
  const small = isRecord(options) ? { ...options, split: undefined, test: undefined } : options;
  const [run, rest] = splitOptions(small, "compareRecommenders");
  const { methods, cutoffs, repeats, minRating, ...own } = parseOptions(
    comparisonOptions,
    rest,
    "compareRecommenders",
  );
  const { split, test } = options ?? {};
  const made = typeof split === "object" ? checkSplits(split) : undefined;
  const material = new Material(
    { ...data, ...(made && { interactions: made[0].training }) },
    test,
    minRating,
  );
  const given = [...Object.keys(own), ...(test ? ["test"] : [])];
  const name = chooseSplit(material, made ? "given" : split, given);
  const protocol = protocolOf(name);

  const baselines = protocol.isInTime ? ["popularity", "trending"] : ["popularity"];
  const entries = (methods ?? protocol.methods).map((each) =>
    typeof each === "string" ? { method: each } : each,
  );
  for (const baseline of baselines)
    if (!entries.some(({ method }) => method === baseline)) entries.push({ method: baseline });
  const seed = run.seed ?? 1;
  const seedOf = (repeat: number) => (seed + repeat) % 2 ** 32;
  return {
    run,
    name,
    material,
    cutoffs,
    repeats,
    seedOf,
    entries: named(entries as Entry[]),
    knowsOwners: !made && protocol.knowsOwners,
    splitsOf: (repeat: number) =>
      made ?? splitsOf(name, material, { ...own, seed: seedOf(repeat) }),
  };
}

function checkSplits(given: Split | readonly Split[]): Split[] {
  const splits = [given].flat();
  if (
    splits.length > 0 &&
    splits.every((each) => isRecord(each) && each.cases && Array.isArray(each.training))
  ) {
    // Each case gets an owner, so that repeats do not count it as new evidence.
    return splits.map(({ training, cases }, fold) => ({
      training,
      cases: checkCases(cases).map(
        (each, index) =>
          Object.create(each, {
            owner: { value: each.owner ?? each.user ?? `${fold}/${index}` },
          }) as TestCase,
      ),
    }));
  }
  throw new ShelfwiseError(
    "invalid-option",
    'The option "split" must be a name, { training, cases }, or a list of those.',
  );
}

type Plan = ReturnType<typeof planOf>;

async function trainAndTest(
  plan: Plan,
  entry: Entry,
  split: Split,
  run: RunOptions,
): Promise<Attempt> {
  const { items, log } = plan.material;
  const isTrending = entry.method === "trending";
  const { minRating } = log;
  const options = {
    ...run,
    ...(split.training.length > 0 && { minRating }),
    ...entry,
    ...(isTrending && { method: "popularity" }),
  };
  const start = performance.now();
  const model = await trainRecommender(
    { interactions: split.training, items },
    options as RecommenderOptions,
  );
  const seconds = (performance.now() - start) / 1000;
  try {
    const known = new Set(plan.knowsOwners ? split.training.map(({ user }) => String(user)) : []);
    const trending = isTrending && (await model.trending({ count: Infinity }));
    const ranker = trending
      ? rankerOfList(trending.map(({ item }) => item))
      : rankerOf(model, known);
    const count = Math.max(...plan.cutoffs, plan.name === "history-trials" ? TRIAL_COUNT : 1);
    const rankings = await rankCases(ranker, checkCases(split.cases), { ...run, count });
    return { ...rankings, catalogue: model.report.items, report: model.report, seconds };
  } finally {
    model.dispose();
  }
}

function summarise({ name: split, entries, cutoffs }: Plan, attempts: Map<string, Attempt[]>) {
  const k = Math.max(...cutoffs);
  const [metric, scoreOf] =
    split === "history-trials"
      ? ["F", fOf]
      : [`NDCG@${k}`, (outcome: Outcome) => METRICS.ndcg(outcome, k)];
  let owners: unknown[] = [];
  const contenders = Array.from(attempts, ([name, runs]) => {
    const outcomes = runs.flatMap((run) => run.outcomes);
    owners = outcomes.map(({ owner }) => owner);
    const byCase = outcomes.map(scoreOf);
    const byRun = runs.map((run) => estimateOf(run.outcomes.map(scoreOf)).mean);
    const result: RecommenderResult = {
      method: (entries.get(name) as Entry).method,
      name,
      score: estimateOf(byCase, owners),
      ...evaluationOf(runs, cutoffs),
      runs: runs.map((run, index) => ({ score: byRun[index], ...scoresOf(run.outcomes, cutoffs) })),
      report: runs[0].report,
      trainingSeconds: estimateOf(runs.map(({ seconds }) => seconds)).mean,
    };
    return { name, score: result.score.mean, byRun, byCase, result };
  }).sort((a, b) => b.score - a.score);
  return {
    results: contenders.map(({ result }) => result),
    verdict: verdictOf(metric, contenders, owners),
  };
}

function designOf(
  { name, repeats, seedOf, material: { log, items } }: Plan,
  splits: Split[],
): ComparisonDesign {
  const cases = splits.flatMap((split) => split.cases);
  const catalogue = items.map((item, index) => (isRecord(item) ? (item.id ?? index) : index));
  return {
    split: name,
    seed: seedOf(0),
    folds: splits.length,
    repeats,
    users: log.users.length,
    items: new Set([...log.items, ...catalogue].map(String)).size,
    interactions: log.size,
    trainingInteractions: Math.round(
      estimateOf(splits.map(({ training }) => training.length)).mean,
    ),
    cases: cases.length,
    testedUsers: new Set(cases.map(({ owner, user }) => owner ?? user ?? Symbol())).size,
    minRating: log.minRating,
  };
}

/** Trains each method on the same splits and tests it on the same cases, beside the baselines. */
export async function compareRecommenders(
  data: RecommenderData,
  options?: RecommenderComparisonOptions,
): Promise<RecommenderComparison> {
  if (!isRecord(data)) throw invalidInput("The data", "an object: { interactions, items }", data);
  const plan = planOf(data, options);
  const first = plan.splitsOf(0);
  const attempts = new Map(Array.from(plan.entries.keys(), (name) => [name, [] as Attempt[]]));
  const skipped: RecommenderComparison["skipped"] = [];
  const methods = plan.repeats * first.length * plan.entries.size;
  let [methodsDone, overall] = [0, 0];
  for (let repeat = 0; repeat < plan.repeats; repeat++) {
    for (const split of repeat === 0 ? first : plan.splitsOf(repeat)) {
      for (const [name, entry] of plan.entries) {
        const { method } = entry;
        const onProgress = (progress: Progress) => {
          overall = Math.max(overall, (methodsDone + progress.overall) / methods);
          options?.onProgress?.({ ...progress, overall, method, methodsDone, methods });
        };
        try {
          attempts.get(name)?.push(
            await trainAndTest(plan, entry, split, {
              ...plan.run,
              seed: plan.seedOf(repeat),
              onProgress,
            }),
          );
        } catch (error) {
          if (!(error instanceof ShelfwiseError && SKIPPED_FOR.includes(error.code))) throw error;
          skipped.push({ name, method, code: error.code, message: error.message });
          attempts.delete(name);
        }
        methodsDone++;
      }
    }
  }
  return { ...summarise(plan, attempts), design: designOf(plan, first), skipped };
}
