import * as v from "valibot";
import { type CheckedDocument, documentIds, vectorMatrix } from "../../../contract/documents.js";
import { ShelfwiseError } from "../../../core/errors.js";
import { between, optionsOf, parseOptions } from "../../../core/options.js";
import type { Run } from "../../../wasm/run.js";
import { Catalogue } from "../base/catalogue.js";
import { nativeScorer } from "../base/scorer.js";
import { MOST_FACTORS } from "../methods/wmf.js";
import { StoredRecommender } from "./stored.js";

const importOptions = optionsOf({
  regParam: between(0, 1e6),
  alpha: v.optional(between(0, 1e6), 1),
});

/** `rows` hold each item's id, and its factors as `vector`. */
export async function importFactors(run: Run, rows: CheckedDocument[], options: unknown) {
  const { regParam, alpha } = parseOptions(importOptions, options, "importFactors");
  const rank = rows[0]?.vector?.length ?? 0;
  const uneven = rows.findIndex(({ vector }) => vector?.length !== rank);
  if (rank < 1 || rank > MOST_FACTORS || uneven >= 0) {
    throw new ShelfwiseError(
      "invalid-input",
      `Give every item the same number of factors, from 1 to ${MOST_FACTORS}. factors[${Math.max(uneven, 0)}] has ${rows[uneven]?.vector?.length ?? rank}.`,
    );
  }
  const table = documentIds(rows, "items");
  run.reserve(8 * rows.length * rank, "Importing these factors", "Leave out the rarest items.");
  const native = await run.task("importSparkFactors", vectorMatrix(rows, rank), alpha, regParam);
  const report: StoredRecommender["report"] = {
    users: 0,
    items: rows.length,
    interactions: 0,
    zeroWeights: 0,
    repeats: 0,
    rareItems: 0,
    itemsWithoutDocuments: 0,
    emptyDocuments: 0,
    warnings: [],
    imported: { regParam, alpha },
    method: "wmf",
    options: { method: "wmf", factors: rank },
  };
  const catalogue = new Catalogue(table, new Int32Array(rows.length));
  return new StoredRecommender(report, {
    catalogue,
    scorer: nativeScorer("wmf", native),
    usualWeight: 1,
  });
}
