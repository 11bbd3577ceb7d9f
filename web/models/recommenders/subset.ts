import type { Numbers, SparseMatrix } from "../../core/arrays.js";
import type { StoredPart } from "../../format/parts.js";
import type { Handle } from "../../wasm/module.js";
import type { Run } from "../../wasm/run.js";
import type { Scorer } from "./method.js";
import { loadScorer, saveScorer } from "./scorer-file.js";

export const SUBSET = "subset";

/** The items that have at least `minUsers`. */
export function commonItems(run: Run, interactions: SparseMatrix, minUsers: number): number[] {
  const users = run.call("columnCounts", interactions);
  return [...users.keys()].filter((item) => users[item] >= minUsers);
}

/** The log with the same columns, of which those of the items below `minUsers` are empty. */
export function withoutRareItems(run: Run, log: SparseMatrix, minUsers: number): SparseMatrix {
  const { interactions, members } = narrowLog(run, log, minUsers);
  const indices = interactions.indices.map((member) => members[member]);
  return { ...interactions, columns: log.columns, indices };
}

/** The log without the items below `minUsers`, and without the users whom that leaves empty. */
export function narrowLog(
  run: Run,
  interactions: SparseMatrix,
  minUsers: number,
): { interactions: SparseMatrix; members: number[] } {
  const members = commonItems(run, interactions, minUsers);
  if (members.length === interactions.columns) return { interactions, members };
  const narrowed = run.call("selectColumns", interactions, members);
  const { offsets } = narrowed;
  const active = [...offsets.keys()].filter((user) => offsets[user + 1] > offsets[user]);
  return { interactions: run.call("selectRows", narrowed, active), members };
}

function subsetScorer(inner: Scorer, native: Handle): Scorer {
  return {
    method: SUBSET,
    native,
    handles: [native, ...inner.handles],
    save: (run) => ({
      tensors: run.call("tensorsOf", native),
      parts: { inner: saveScorer(run, inner) },
    }),
  };
}

/** Presents a scorer of the `members` as one of a catalogue of `items`, with no score for the rest. */
export function widenScorer(run: Run, inner: Scorer, members: Numbers, items: number): Scorer {
  if (members.length === items) return inner;
  return subsetScorer(inner, run.call("makeSubset", inner.native, members, items));
}

export async function loadSubset(run: Run, part: StoredPart, items: number): Promise<Scorer> {
  const tensors = part.tensors();
  const members = Math.min(tensors.members?.data.length ?? 0, items);
  const inner = await loadScorer(run, part.part("inner"), members);
  return subsetScorer(inner, run.call("loadSubset", inner.native, tensors, items));
}
