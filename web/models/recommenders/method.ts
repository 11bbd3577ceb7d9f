import type * as v from "valibot";
import type { CheckedDocument } from "../../contract/documents.js";
import type { Explanation, Interest } from "../../contract/recommenders.js";
import type { SparseMatrix } from "../../core/arrays.js";
import type { Part, StoredPart } from "../../format/parts.js";
import type { Handle } from "../../wasm/module.js";
import type { Run } from "../../wasm/run.js";

/** A trained method: all that a recommender supplies. It never changes. */
export interface Scorer {
  /** The name under which its loader is registered. */
  method: string;
  /** A C++ Recommender. */
  native: Handle;
  /** Every handle that it needs, `native` and those of its parts included. */
  handles: Handle[];
  save(run: Run): Part;

  /**
   * Present where the method reads content. Gives a scorer in which item positions[i] has the content
   * documents[i]. Positions are distinct, and new ones follow on from the last item in order.
   */
  withItems?(run: Run, documents: CheckedDocument[], positions: number[]): Promise<Scorer>;
  /** The content behind the score of `item`. `history` has one row. */
  explain?(
    run: Run,
    history: SparseMatrix,
    item: number,
    count: number,
  ): Promise<Partial<Omit<Explanation, "items">>>;
  interests?(run: Run, history: SparseMatrix, count: number): Promise<Interest[]>;
}

export interface TrainingData {
  /**
   * Users × items, with positive weights; it has no rows without a log. A method that reads only
   * interactions gets the items that pass `minUsers`. Any other gets all, and applies it itself.
   */
  interactions: SparseMatrix;
  /** One for each column of `interactions`, and `{}` where the item has none. Empty without `items`. */
  documents: CheckedDocument[];
  minUsers: number;
  /** The caller's bound on the file, if any. A scorer fits if it does at int8, beside `overheadBytes`. */
  maxBytes?: number;
  /** What the file holds beside the scorer. */
  overheadBytes: number;
}

export interface Trained {
  scorer: Scorer;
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

/** Gives back what `Scorer.save` stored, for a catalogue of `items`. It trusts nothing. */
export type ScorerLoader = (run: Run, part: StoredPart, items: number) => Scorer | Promise<Scorer>;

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
  /** Its own options, each with its range and default. */
  options: Entries;
  /** The peak of wasm memory in training, its copy of the data included. */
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

/** A scorer that is just a C++ model, saved as its tensors. */
export function nativeScorer(method: string, native: Handle): Scorer {
  return {
    method,
    native,
    handles: [native],
    save: (run) => ({ tensors: run.call("tensorsOf", native) }),
  };
}
