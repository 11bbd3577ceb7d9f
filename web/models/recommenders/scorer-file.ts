import * as v from "valibot";
import { describe } from "../../core/errors.js";
import { type Part, type Precision, StoredPart } from "../../format/parts.js";
import { damaged } from "../../format/safetensors.js";
import type { Run } from "../../wasm/run.js";
import type { Scorer } from "./method.js";
import { methods } from "./registry.js";
import { SUBSET, loadSubset } from "./subset.js";

/** A scorer with its method's name. Scorers that hold others store them this way too. */
export function saveScorer(run: Run, scorer: Scorer): Part {
  return { fields: { method: scorer.method }, parts: { state: scorer.save(run) } };
}

export async function loadScorer(run: Run, part: StoredPart, items: number): Promise<Scorer> {
  const { method } = part.fields(v.object({ method: v.string() }));
  const loaders = new Map(methods().flatMap((row) => Object.entries(row.loaders ?? {})));
  const load = loaders.set(SUBSET, loadSubset).get(method);
  if (!load) throw damaged(`it names a method ${describe(method)}, which this release lacks`);
  const scorer = await load(run, part.part("state"), items);
  if (run.call("itemsOf", scorer.native) !== items) {
    throw damaged(`its ${describe(method)} weights do not match its ${items} items`);
  }
  return scorer;
}

/** The scorer as it would be after saving at `precision` and loading. */
export function reloadScorer(run: Run, scorer: Scorer, precision: Precision): Promise<Scorer> {
  const part = StoredPart.from(saveScorer(run, scorer), precision);
  return loadScorer(run, part, run.call("itemsOf", scorer.native));
}
