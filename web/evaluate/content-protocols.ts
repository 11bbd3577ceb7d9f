// The protocols of Wang and Blei (2011), and of Yamamoto, Mikawa and Goto.
import * as v from "valibot";
import { onlyRunOptions } from "../client/calls.js";
import type { Recommender } from "../client/recommenders.js";
import { listDocuments } from "../contract/documents.js";
import { ShelfwiseError } from "../core/errors.js";
import { checkId } from "../core/ids.js";
import { invalidInput, isRecord } from "../core/lists.js";
import { optionsOf, parseOptions, whole } from "../core/options.js";
import type { Id, Interaction, InteractionColumns, RunOptions } from "../core/types.js";
import { randomBelow, shuffled } from "./random.js";
import { checkCases, rankCases } from "./rank-cases.js";
import { type Estimate, estimateOf, hitsOf } from "./ranking-metrics.js";
import {
  type FoldOptions,
  type Split,
  type TestCase,
  caseOf,
  foldOptions,
  splitOf,
} from "./splits.js";
import { type Pair, pairsByUser } from "./user-rows.js";

type Log = Iterable<Interaction> | InteractionColumns;

function foldOf(histories: Pair[][], isHeldOut: (pair: Pair) => boolean, among?: Id[]): Split {
  const cases: TestCase[] = [];
  const training = histories.map((pairs) => {
    const kept = pairs.filter((pair) => !isHeldOut(pair));
    const targets = pairs.filter(isHeldOut);
    if (kept.length > 0 && targets.length > 0)
      cases.push({ ...caseOf(kept, targets), ...(among && { among }) });
    return kept;
  });
  return splitOf(training, cases, "more items, with more users each");
}

/** In-matrix folds: each holds out a share of the pairs of every item that has more users than there are folds. */
export function splitInMatrix(interactions: Log, options?: FoldOptions): Split[] {
  const { folds, seed } = parseOptions(foldOptions, options, "splitInMatrix");
  const { histories, items } = pairsByUser(interactions);
  const byItem = new Map<Id, Pair[]>(items.map((item) => [item, []]));
  for (const pair of histories.flat()) byItem.get(pair.item)?.push(pair);
  const below = randomBelow(seed);
  const foldOfPair = new Map<Pair, number>();
  for (const pairs of [...byItem.values()].filter(({ length }) => length > folds)) {
    for (const pair of shuffled(pairs, below)) foldOfPair.set(pair, foldOfPair.size % folds);
  }
  return Array.from({ length: folds }, (_, fold) =>
    foldOf(histories, (pair) => foldOfPair.get(pair) === fold),
  );
}

/** Out-of-matrix folds: each holds out whole items, and its cases rank among those. Train with `items`. */
export function splitOutOfMatrix(interactions: Log, options?: FoldOptions): Split[] {
  const { folds, seed } = parseOptions(foldOptions, options, "splitOutOfMatrix");
  const { histories, items } = pairsByUser(interactions);
  const order = shuffled(items, randomBelow(seed));
  return Array.from({ length: folds }, (_, fold) => {
    const heldOut = new Set(order.filter((_, index) => index % folds === fold));
    return foldOf(histories, ({ item }) => heldOut.has(item), [...heldOut]);
  });
}

export interface TrialOptions {
  /** How many labels a reader is interested in. 1 by default. */
  subjects?: number;
  /** 30 by default. */
  trials?: number;
  seed?: number;
}

const [HISTORY, RELEVANT, OTHERS] = [10, 20, 180];
const trialOptions = optionsOf({
  subjects: v.optional(whole(1, HISTORY), 1),
  trials: v.optional(whole(1, 100_000), 30),
  seed: foldOptions.entries.seed,
});

function idsByLabel(documents: unknown): Id[][] {
  const groups = new Map<string, Id[]>();
  listDocuments(documents).forEach((document, index) => {
    const where = `documents[${index}]`;
    if (!isRecord(document)) throw invalidInput(where, "an object with a label", document);
    const label = String(checkId(document.label, `${where}.label`));
    const id = checkId(document.id ?? index, `${where}.id`);
    if (!groups.get(label)?.push(id)) groups.set(label, [id]);
  });
  return [...groups.values()];
}

/**
 * Simulates lone readers from labelled documents. Each has read 10 from their subjects, and is offered
 * 20 more of those among up to 180 others.
 */
export function historyTrials(
  documents: Iterable<{ id?: Id; label: Id }>,
  options?: TrialOptions,
): TestCase[] {
  const { subjects, trials, seed } = parseOptions(trialOptions, options, "historyTrials");
  const groups = idsByLabel(documents);
  const needed = Math.ceil((HISTORY + RELEVANT) / subjects);
  const large = groups.filter(({ length }) => length >= needed);
  if (large.length < subjects || groups.length <= subjects) {
    throw new ShelfwiseError(
      "invalid-input",
      `Trials of ${subjects} subjects need that many labels with ${needed} documents each, and one more label.`,
    );
  }
  const below = randomBelow(seed);
  return Array.from({ length: trials }, () => {
    const chosen = shuffled(large, below).slice(0, subjects);
    const mixed = chosen.map((ids) => shuffled(ids, below));
    const drawn = Array.from(
      { length: HISTORY + RELEVANT },
      (_, i) => mixed[i % subjects][Math.floor(i / subjects)],
    );
    const others = shuffled(groups.filter((ids) => !chosen.includes(ids)).flat(), below).slice(
      0,
      OTHERS,
    );
    const targets = drawn.slice(HISTORY);
    return { history: drawn.slice(0, HISTORY), targets, among: [...targets, ...others] };
  });
}

/** F, the harmonic mean of precision and recall in the top r, averaged over r = 10 … 20. */
export async function evaluateTrials(
  recommender: Recommender,
  trials: Iterable<TestCase>,
  options?: RunOptions,
): Promise<Estimate> {
  const ranking = { ...onlyRunOptions(options, "evaluateTrials"), count: RELEVANT };
  const cutoffs = Array.from({ length: RELEVANT - HISTORY + 1 }, (_, i) => HISTORY + i);
  const scores: number[] = [];
  for await (const [trial, ranked] of rankCases(recommender, checkCases(trials), ranking)) {
    const { places, targets } = hitsOf(ranked, trial.targets);
    const fAt = (r: number) => (2 * places.filter((place) => place < r).length) / (r + targets);
    scores.push(estimateOf(cutoffs.map(fAt)).mean);
  }
  return estimateOf(scores);
}
