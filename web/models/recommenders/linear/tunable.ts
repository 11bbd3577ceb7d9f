import type * as v from "valibot";
import type { SparseMatrix } from "../../../core/arrays.js";
import type { HeldOutUsers } from "../../../wasm/bindings.js";
import type { Handle } from "../../../wasm/module.js";
import type { Run } from "../../../wasm/run.js";
import { type Method, type ScorerLoader, type TrainingData, nativeScorer } from "../method.js";
import { type Knob, type Search, climb, holdOut, ndcgOf, trialsFor } from "../tuning.js";

/** A method whose open settings are chosen by trying them. */
export interface Tunable<Name extends string, Entries extends v.ObjectEntries, Settings> {
  name: Name;
  options: Entries;
  /** Where a search starts. The weights are to take at most `bytes`, once rounded. */
  defaults(log: SparseMatrix, bytes: number): Settings;
  knobs: Knob<Settings>[];
  /** Of one fit: see cpp/core/context.h. */
  work(log: SparseMatrix, settings: Settings): number;
  peakBytes(log: SparseMatrix, settings: Settings): number;
  fit(run: Run, log: SparseMatrix, settings: Settings): Promise<Handle>;
  load(run: Run, part: Parameters<ScorerLoader>[1]): Handle | Promise<Handle>;
}

export type AnyTunable = Tunable<string, v.ObjectEntries, Record<string, unknown>>;

/** The headers of a scorer's tensors, and its small fields. */
export const SCORER_BYTES = 1500;

export const bytesForWeights = ({ maxBytes = Infinity, overheadBytes }: TrainingData) =>
  maxBytes - overheadBytes - SCORER_BYTES;

/** Fits on the training users, and turns the knobs that `given` leaves open. */
export function searchOn<Settings>(
  run: Run,
  method: Tunable<string, v.ObjectEntries, Settings>,
  split: HeldOutUsers,
  start: Settings,
  given: object,
  measure?: Search<Settings>["measure"],
) {
  return climb(run, split, {
    measure,
    start,
    knobs: method.knobs.filter(({ name }) => !(name in given)),
    trials: trialsFor(method.work(split.training, start)),
    phase: `tuning ${method.name}`,
    fit: async (settings) =>
      nativeScorer(method.name, await method.fit(run, split.training, settings)),
  });
}

/** The registry's row for a tunable method. */
export function rowOf<
  Name extends string,
  Entries extends v.ObjectEntries,
  Settings extends object,
>(method: Tunable<Name, Entries, Settings>): Method<Name, Entries> {
  const { name, options, knobs } = method;
  const startFor = (data: TrainingData, given: object): Settings => ({
    ...method.defaults(data.interactions, bytesForWeights(data)),
    ...given,
  });
  return {
    name,
    options,
    reads: "interactions",
    estimateBytes: (data, given) => method.peakBytes(data.interactions, startFor(data, given)),
    async train(run, data, given) {
      const { interactions: log } = data;
      let settings = startFor(data, given);
      let report = {};
      const isOpen = !(knobs[0].name in given) && trialsFor(method.work(log, settings)) > 1;
      const split = isOpen && (await holdOut(run, log));
      if (split) {
        // A trial that was kept would split the freed Gram matrix's room, and the next would need its own.
        const best = await searchOn(run, method, split, settings, given, async (scorer) => {
          const ndcg = await ndcgOf(run, scorer, split);
          run.free(scorer.handles);
          return ndcg;
        });
        settings = best.settings;
        report = { tried: best.tried.map((trial) => ({ method: name, ...trial })) };
      }
      const scorer = nativeScorer(name, await method.fit(run, log, settings));
      return { scorer, options: settings, report };
    },
    loaders: { [name]: async (run, part) => nativeScorer(name, await method.load(run, part)) },
  };
}
