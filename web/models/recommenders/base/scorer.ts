import * as v from "valibot";
import type { CheckedDocument } from "../../../contract/documents.js";
import type { CatalogueTopic, Interest } from "../../../contract/recommenders.js";
import type { SparseMatrix } from "../../../core/arrays.js";
import { describe } from "../../../core/errors.js";
import type { WeightedTerm } from "../../../core/types.js";
import type { Part, StoredPart } from "../../../format/parts.js";
import { damaged } from "../../../format/safetensors.js";
import type { Handle } from "../../../wasm/module.js";
import type { Run } from "../../../wasm/run.js";

/** A trained method: all that a recommender supplies. It never changes. */
export interface Scorer {
  /** The name under which its loader is registered. */
  method: string;
  /** A C++ Recommender. */
  native: Handle;
  /** Every handle that it needs, `native` and those of its parts included. */
  handles: Handle[];
  /** With `users`, it may hold what it learnt of each training user. */
  save(run: Run, users: boolean): Part;
  /** Present where the method reads content. */
  content?: ScorerContent;
}

/** A term, and the history item that gives the most of its weight. */
type SharedTerm = WeightedTerm & { source: number };

/** What a content index offers, in the catalogue's indices. A `history` has one row. */
export interface ScorerContent {
  /** Where the method has topics: they were learnt from this many first items. */
  trainedItems?: number;
  /** Whether each document differs from the item at its position. */
  findChanges(run: Run, documents: CheckedDocument[], positions: number[]): Promise<boolean[]>;
  /** Item positions[i] gets documents[i]. Positions are distinct, and new ones follow on from the last item. */
  withItems(run: Run, documents: CheckedDocument[], positions: number[]): Promise<Scorer>;
  /** For one query, whose documents are numbered on from the last item. The index is not copied. */
  withQueries(run: Run, documents: CheckedDocument[]): Promise<Scorer>;
  /** A C++ Recommender whose cosines are of that side alone, if the method has it. */
  side(run: Run, by: "log" | "content"): Handle | undefined;

  explain(
    run: Run,
    history: SparseMatrix,
    item: number,
    count: number,
  ): { topics: Interest[]; words: SharedTerm[]; tags: SharedTerm[] };
  interests(run: Run, history: SparseMatrix, count: number): Interest[];
  topics(
    run: Run,
    options: { count: number; relevance: number },
  ): (Omit<CatalogueTopic, "items"> & { items: number[] })[];
  /** Each item's score, or −∞ where it does not match. */
  search(run: Run, text: string, prefix: boolean): Float32Array;
  /** `ignored` is an earlier version of the item. */
  suggestTags(
    run: Run,
    item: number,
    options: { text?: string; ignored?: number; count: number },
  ): WeightedTerm[];
  /** The first of each item's copies, which may be itself. */
  duplicates(run: Run, threshold: number): Promise<Int32Array>;
}

/** Opens what `saveScorer` stored, for a catalogue of `items`. It trusts nothing. */
export type LoadScorer = (part: StoredPart, items: number) => Promise<Scorer>;

/** Gives back what `Scorer.save` stored. `load` opens the scorers within it. */
export type ScorerLoader = (
  run: Run,
  part: StoredPart,
  items: number,
  load: LoadScorer,
) => Scorer | Promise<Scorer>;

/** A scorer that is just a C++ model, saved as its tensors. */
export function nativeScorer(method: string, native: Handle): Scorer {
  return {
    method,
    native,
    handles: [native],
    save: (run) => ({ tensors: run.call("tensorsOf", native) }),
  };
}

/** A scorer with its method's name. Scorers that hold others store them this way too. */
export function saveScorer(run: Run, scorer: Scorer, users = false): Part {
  return { fields: { method: scorer.method }, parts: { state: scorer.save(run, users) } };
}

export function scorerLoader(run: Run, loaders: ReadonlyMap<string, ScorerLoader>): LoadScorer {
  return async function load(part, items) {
    const { method } = part.fields(v.object({ method: v.string() }));
    const loader = loaders.get(method);
    if (!loader) throw damaged(`it names a method ${describe(method)}, which this release lacks`);
    const scorer = await loader(run, part.part("state"), items, load);
    if (run.call("itemsOf", scorer.native) !== items) {
      throw damaged(`its ${describe(method)} weights do not match its ${items} items`);
    }
    return scorer;
  };
}
