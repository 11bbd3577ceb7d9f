import type { Handle } from "../../../wasm/module.js";
import type { Run } from "../../../wasm/run.js";
import { narrowLog } from "./log.js";
import {
  type GivenOptions,
  type Method,
  type Trained,
  type TrainingData,
  trainMethod,
} from "./method.js";
import { popularity } from "./popularity.js";
import { type Scorer, type ScorerLoader, saveScorer } from "./scorer.js";

export const SUBSET = "subset";

function subsetScorer(inner: Scorer, native: Handle): Scorer {
  return {
    method: SUBSET,
    native,
    handles: [native, ...inner.handles],
    save: (run, users) => ({
      tensors: run.call("tensorsOf", native),
      parts: { inner: saveScorer(run, inner, users) },
    }),
  };
}

/** Presents a scorer of the `members` as one of a catalogue of `items`, with no score for the rest. */
export function widenScorer(run: Run, inner: Scorer, members: Int32Array, items: number): Scorer {
  if (members.length === items) return inner;
  return subsetScorer(inner, run.call("makeSubset", inner.native, members, items));
}

export const loadSubset: ScorerLoader = async (run, part, items, load) => {
  const tensors = part.tensors();
  const inner = await load(part.part("inner"), Math.min(tensors.members?.data.length ?? 0, items));
  return subsetScorer(inner, run.call("loadSubset", inner.native, tensors, items));
};

/** Trains a row that reads only interactions on the items that pass `minUsers`, for all the items. */
export async function trainCollaborative(
  run: Run,
  row: Method,
  data: TrainingData,
  options: GivenOptions,
): Promise<Trained> {
  const { common, log: all } = data;
  // Counts reveal no history, and are all that is left when every item is rare.
  if (row === popularity || common.length === 0) return trainMethod(run, popularity, data, {});
  const log = narrowLog(run, all, common);
  const overheadBytes = data.overheadBytes + (log === all ? 0 : 4 * common.length);
  const narrowed = {
    ...data,
    log,
    common: common.map((_, item) => item),
    documents: [],
    overheadBytes,
  };
  const trained = await trainMethod(run, row, narrowed, options);
  if (log !== all) run.free([log.handle]);
  return { ...trained, scorer: widenScorer(run, trained.scorer, common, all.items) };
}

/** Trains any row, on the items that it may see. */
export function trainRow(
  run: Run,
  row: Method,
  data: TrainingData,
  options: GivenOptions,
): Promise<Trained> {
  const isNarrowed = row.reads === "interactions" && !row.getsAllItems;
  return (isNarrowed ? trainCollaborative : trainMethod)(run, row, data, options);
}
