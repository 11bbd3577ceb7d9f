// What every split is made of.
import * as v from "valibot";
import type { HistoryEntry } from "../contract/recommenders.js";
import { ShelfwiseError } from "../core/errors.js";
import { between, whole } from "../core/options.js";
import type { Id, Interaction, InteractionColumns } from "../core/types.js";
import type { Pair, Row, UserRows } from "./user-rows.js";

/** One reader to rank for, and what they went on to like. */
export interface TestCase {
  history?: readonly HistoryEntry[];
  /** A user of the training log, whose history the model looks up. */
  user?: Id;
  /** The history is oldest first, and the model may use its order. */
  ordered?: boolean;
  targets: readonly Id[];
  /** Ranks only these, for this case. */
  among?: readonly Id[];
  /** Whose case it is. One person's cases are alike, so standard errors count them together. */
  owner?: Id;
}

/** Rows to train on, and cases whose targets those rows do not hold. */
export interface Split {
  training: Interaction[];
  cases: TestCase[];
}

/** The options of every split of a log. */
export interface SplitOptions {
  /** A row rated lower is no target, and in no history. By default the line is where training draws it. */
  minRating?: number;
  seed?: number;
}

export interface FoldOptions extends SplitOptions {
  /** 5 by default. */
  folds?: number;
}

export type Log = Iterable<Interaction> | InteractionColumns;

export const splitEntries = {
  minRating: v.optional(v.pipe(v.number("a number"), v.finite("a number"))),
  seed: v.optional(whole(0, 2 ** 32 - 1), 1),
};
export const shareOption = v.optional(between(0.001, 0.9), 0.2);
export const foldEntries = { folds: v.optional(whole(2, 20), 5), ...splitEntries };

/** A bare id stands for the log's usual weight, so a weighted log's histories spell every weight out. */
export function historyOf(log: UserRows, pairs: readonly Pair[]): HistoryEntry[] {
  return pairs.map(({ item, weight }) => (log.isWeighted ? { item, weight } : item));
}

/** A user's case: the targets, and the rest of what they like as the history. */
export function caseOf(log: UserRows, rows: readonly Row[], targets: readonly Pair[]): TestCase {
  return {
    history: historyOf(log, log.likes(without(rows, targets))),
    targets: targets.map(({ item }) => item),
    owner: rows[0].user,
  };
}

export function without<Each extends { item: Id }>(
  all: readonly Each[],
  some: readonly { item: Id }[],
): Each[] {
  const gone = new Set(some.map(({ item }) => String(item)));
  return all.filter(({ item }) => !gone.has(String(item)));
}

export function splitOf(training: Row[][], cases: TestCase[], lack: string): Split {
  const rows = training.flat();
  if (rows.length > 0 && cases.length > 0) return { training: rows, cases };
  throw new ShelfwiseError("invalid-input", `The log is too small to split: it needs ${lack}.`);
}
