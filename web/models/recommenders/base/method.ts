import type * as v from "valibot";
import type { CheckedDocument } from "../../../contract/documents.js";
import type { Run } from "../../../wasm/run.js";
import { type Log, type Split, logBytes } from "./log.js";
import type { Scorer, ScorerLoader } from "./scorer.js";

export interface TrainingData {
  /**
   * It has no users where there is no log. A method that reads only interactions gets the `common`
   * items alone. Any other gets all, and must learn no collaborative weights for the rest.
   */
  log: Log;
  /** The items that pass `minUsers`, in rising order. */
  common: Int32Array;
  /** One for each item of the log, and `{}` where the item has none. Empty without `items`. */
  documents: CheckedDocument[];
  /** The caller's bound on the file, if any. A scorer fits if it does at int8, beside `overheadBytes`. */
  maxBytes?: number;
  /** What the file holds beside the scorer. */
  overheadBytes: number;
  /** Is shown the winner of `auto`'s search, fitted without the held-out users, before it is freed. */
  onTuned?(scorer: Scorer, split: Split): Promise<void>;
}

export interface Trained {
  scorer: Scorer;
  /** Answers ordered queries in its place. */
  sequence?: Scorer;
  /**
   * The options that repeat this result with no search. They may name another `method`, and a
   * `maxBytes` that the scorer is then rounded to fit.
   */
  options: object;
  /** Plain JSON that joins the model's report. */
  report?: object;
}

/** Which of `{ interactions, items }` a method learns from. */
export type Reads = "interactions" | "items" | "both";

export type OptionsFrom<Entries extends v.ObjectEntries> = v.InferOutput<
  v.ObjectSchema<Entries, undefined>
>;

/** One row of the registry. Rows may share a name if they differ in what they read, as for "auto". */
export interface Method<
  Name extends string = string,
  Entries extends v.ObjectEntries = v.ObjectEntries,
> {
  name: Name;
  reads: Reads;
  /** For a row that reads interactions: it gets all the items and any documents, and applies `common` itself. */
  getsAllItems?: boolean;
  /** Whether, in a log without times, it takes the rows' order for the order of events. */
  needsOrder?: boolean;
  /** Its own options, each with its range and default. */
  options: Entries;
  /** The peak of wasm memory in training, beside the log. */
  estimateBytes(data: TrainingData, options: OptionsFrom<Entries>): number;
  train(run: Run, data: TrainingData, options: OptionsFrom<Entries>): Promise<Trained>;
  /** The loaders of the scorers that only this row makes, by `Scorer.method`. */
  loaders?: Record<string, ScorerLoader>;
}

export function defineMethod<const Name extends string, const Entries extends v.ObjectEntries>(
  method: Method<Name, Entries>,
): Method<Name, Entries> {
  return method;
}

const WAYS_OUT: Record<Reads, string> = {
  interactions:
    'Use "wmf", whose memory grows only with the users and items, or leave out "method".',
  items: 'Use "tf-idf", which needs the least, or fewer items.',
  both: 'Use fewer topics, or "wmf" on the log alone.',
};

export type GivenOptions = OptionsFrom<v.ObjectEntries>;

/** Trains one row, after checking that it fits. The options must already have passed its schema. */
export async function trainMethod(
  run: Run,
  row: Method,
  data: TrainingData,
  options: GivenOptions,
): Promise<Trained> {
  const [users, items] = [data.log.users, data.log.items].map((count) =>
    count.toLocaleString("en"),
  );
  const work = `"${row.name}" on ${users} users and ${items} items`;
  const isLeanest = ["wmf", "tf-idf", "auto"].includes(row.name);
  const wayOut = isLeanest ? "Use less data or a smaller model." : WAYS_OUT[row.reads];
  run.reserve(2 * logBytes(data.log) + row.estimateBytes(data, options), work, wayOut);
  const trained = await row.train(run, data, options);
  return { ...trained, options: { method: row.name, ...trained.options } };
}
