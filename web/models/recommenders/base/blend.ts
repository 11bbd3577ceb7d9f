import * as v from "valibot";
import { between } from "../../../core/options.js";
import type { Run } from "../../../wasm/run.js";
import { type Scorer, type ScorerLoader, saveScorer } from "./scorer.js";

export const BLEND = "blend";
export const BLEND_WEIGHT = [1e-4, 1e4] as const;
export const MOST_PARTS = 4;

/** The weighted sum of the parts' scores. */
export function blendScorer(run: Run, parts: Scorer[], weights: number[]): Scorer {
  const natives = parts.map(({ native }) => native);
  const native = run.call("makeBlend", natives, weights);
  return {
    method: BLEND,
    native,
    handles: [native, ...parts.flatMap(({ handles }) => handles)],
    save: (run) => ({
      fields: { weights },
      parts: Object.fromEntries(parts.map((part, index) => [index, saveScorer(run, part)])),
    }),
  };
}

export const loadBlend: ScorerLoader = async (run, stored, items, load) => {
  const list = v.pipe(v.array(between(...BLEND_WEIGHT)), v.minLength(1), v.maxLength(MOST_PARTS));
  const { weights } = stored.fields(v.object({ weights: list }));
  const parts: Scorer[] = [];
  for (const index of weights.keys()) parts.push(await load(stored.part(`${index}`), items));
  return blendScorer(run, parts, weights);
};
