import type { Trial } from "../../../contract/recommenders.js";
import { ShelfwiseError } from "../../../core/errors.js";
import { type Precision, StoredPart, savedBytes } from "../../../format/parts.js";
import type { Run } from "../../../wasm/run.js";
import type { Catalogue } from "../base/catalogue.js";
import { type Scorer, saveScorer, scorerLoader } from "../base/scorer.js";
import { LOADERS } from "../registry.js";

/** Set aside for the file's header and report. */
const REPORT_BYTES = 6000;
/** The metadata, and what the tensors' names and offsets gain in a whole file. */
const HEADER_BYTES = 1500;

/** What a file holds beside its scorers. */
export const overheadOf = (catalogue: Catalogue) =>
  REPORT_BYTES + savedBytes(catalogue.toPart(), "float32");

/** The scorer as it would be after saving at int8 and loading. A file then stores it without loss. */
export async function roundScorer(run: Run, scorer: Scorer): Promise<Scorer> {
  await run.pause();
  const part = StoredPart.from(saveScorer(run, scorer, true), "int8");
  await run.pause();
  return scorerLoader(run, LOADERS)(part, run.call("itemsOf", scorer.native));
}

/** Rounds the weights if they do not fit as they are. Only a bound that the caller gave can be too tight. */
export async function fitScorer(
  run: Run,
  scorer: Scorer,
  overheadBytes: number,
  maxBytes: number,
  isGiven: boolean,
) {
  const part = saveScorer(run, scorer);
  const sizeAt = (precision: Precision) => overheadBytes + savedBytes(part, precision);
  const whole = sizeAt("float32");
  if (whole <= maxBytes) return { scorer, maxBytes, spareBytes: maxBytes - whole };
  const smallest = sizeAt("int8");
  if (smallest <= maxBytes || !isGiven) {
    const bound = Math.max(maxBytes, smallest);
    return {
      scorer: await roundScorer(run, scorer),
      maxBytes: bound,
      spareBytes: bound - smallest,
    };
  }
  throw new ShelfwiseError(
    "invalid-option",
    `The model takes ${smallest} bytes even when rounded, and "maxBytes" is ${maxBytes}. Raise it, or choose a smaller model.`,
  );
}

/** Drops the worst trials from a report that is longer than the room that `fitScorer` has left it. */
export function fitReport(report: { tried?: Trial[] }, spareBytes: number): void {
  const bytes = () => HEADER_BYTES + new TextEncoder().encode(JSON.stringify(report)).length;
  const { tried = [] } = report;
  for (const worst of tried.toSorted((a, b) => a.ndcg - b.ndcg)) {
    if (bytes() <= REPORT_BYTES + spareBytes) return;
    tried.splice(tried.indexOf(worst), 1);
  }
}
