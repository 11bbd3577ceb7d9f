// A differentially private model. `rowsOf` is the only reader of the log, and hands it to
// cpp/recommenders/private alone. All else here follows from that code's noisy sums and the catalogue.
import * as v from "valibot";
import {
  type CheckedDocument,
  documentIds,
  hasContent,
  vectorLength,
  warnOfIgnored,
} from "../../../contract/documents.js";
import type { InteractionBlock } from "../../../contract/interactions.js";
import type { SparseMatrix } from "../../../core/arrays.js";
import { ShelfwiseError } from "../../../core/errors.js";
import { IdTable } from "../../../core/ids.js";
import { checkLimit } from "../../../core/limits.js";
import { between, optionsOf, parseOptions } from "../../../core/options.js";
import type { PrivateModel } from "../../../wasm/bindings.js";
import type { Run } from "../../../wasm/run.js";
import { contentOptions, hybrid, learnHybridIndex } from "../auto/hybrid.js";
import { Catalogue } from "../base/catalogue.js";
import { type Scorer, nativeScorer } from "../base/scorer.js";
import { widenScorer } from "../base/subset.js";
import { contentScorer } from "../methods/content/scorer.js";
import type { RecommenderReport } from "../registry.js";
import { commonOptions } from "./choose-method.js";
import { fitScorer, overheadOf } from "./rounding.js";
import { StoredRecommender } from "./stored.js";

const USUAL_DELTA = 1e-6;
const USUAL_CONTENT_WEIGHT = 0.15;
/** A count of Σ 1 / √(a user's items) is stored as a whole number of these parts. */
const COUNT_PARTS = 10;
/** The rows' two sorted copies, and then the sums, the noise and the matrix of 2,000 items' pairs. */
const BYTES_PER_ROW = 40;
const PAIR_BYTES = 45e6;

const numberWhere = (holds: (value: number) => boolean, expected: string) =>
  v.pipe(v.number(expected), v.check(holds, expected));

const privateOptions = optionsOf({
  privacy: optionsOf({
    epsilon: numberWhere((value) => value > 0 && value < Infinity, "a finite number above 0"),
    delta: v.optional(
      numberWhere((value) => value > 0 && value < 1, "a number above 0 and below 1"),
      USUAL_DELTA,
    ),
  }),
  method: v.optional(v.literal("auto"), "auto"),
  maxBytes: commonOptions.maxBytes,
  minRating: commonOptions.minRating,
  contentWeight: v.optional(between(0, 1), USUAL_CONTENT_WEIGHT),
  ...contentOptions,
});

const BREAKERS = {
  method: "only one method adds the noise",
  blend: "only one method adds the noise",
  minUsers: "an exact count would tell whether one user is in the log",
  halfLife: "a private model reads no times",
  nextItem: "a private model reads no times",
};

function settle(options: Record<string, unknown>) {
  for (const [name, reason] of Object.entries(BREAKERS)) {
    const value = options[name];
    if (value === undefined || value === false || value === "auto") continue;
    throw new ShelfwiseError(
      "invalid-option",
      `"${name}" would break the guarantee of "privacy": ${reason}. Leave it out.`,
    );
  }
  const { halfLife, nextItem, ...own } = options;
  return parseOptions(privateOptions, own, "a private model");
}

/** Each user's liked items among the catalogue's. Whether a row counts depends on that row alone. */
async function rowsOf(
  run: Run,
  blocks: InteractionBlock[],
  catalogue: IdTable,
  minRating = -Infinity,
): Promise<SparseMatrix> {
  const total = blocks.reduce((sum, { weights }) => sum + weights.length, 0);
  const pairBytes = Math.min(PAIR_BYTES, 12 * catalogue.size ** 2);
  run.reserve(
    BYTES_PER_ROW * total + pairBytes,
    "A private model of this log",
    "Train on a sample of its users.",
  );
  const users = new IdTable();
  const [rows, columns] = [new Int32Array(total), new Int32Array(total)];
  let kept = 0;
  for (const block of blocks) {
    block.weights.forEach((weight, row) => {
      const item = catalogue.indexOf(block.items[row]);
      if (item === undefined || weight === 0 || Number(block.ratings?.[row]) < minRating) return;
      rows[kept] = users.add(block.users[row]);
      columns[kept++] = item;
    });
    checkLimit("users", users.size, "users");
    await run.pause();
  }
  const ones = new Float32Array(kept).fill(1);
  return run.call(
    "fromEntries",
    users.size,
    catalogue.size,
    rows.subarray(0, kept),
    columns.subarray(0, kept),
    ones,
  );
}

/** Where the noise leaves no factors, it is the popularity of the items that stand clear of it, or else of all. */
function collaborativeOf(run: Run, { factors, members }: PrivateModel, counts: Int32Array): Scorer {
  const popularity = (data: Int32Array) =>
    nativeScorer(
      "popularity",
      run.call("loadPopularity", { users: { shape: [data.length], data } }),
    );
  if (members.length === 0) return popularity(counts);
  const inner = factors
    ? nativeScorer("wmf", factors)
    : popularity(members.map((item) => counts[item]));
  return widenScorer(run, inner, members, counts.length);
}

export async function trainPrivately(
  run: Run,
  blocks: InteractionBlock[],
  documents: CheckedDocument[] = [],
  options: Record<string, unknown>,
): Promise<StoredRecommender> {
  const settings = settle(options);
  const { privacy, method, maxBytes, minRating, contentWeight, ...given } = settings;
  if (documents.length === 0) {
    throw new ShelfwiseError(
      "invalid-input",
      'A private model needs "items", since the ids that occur in a log would give its users away. List the public catalogue.',
    );
  }
  const table = documentIds(documents, "items");
  vectorLength(documents, "items");
  warnOfIgnored(documents, run);
  const content = documents.some(hasContent)
    ? await learnHybridIndex(run, documents, given)
    : undefined;

  const noisy = await run.task(
    "trainPrivate",
    await rowsOf(run, blocks.splice(0), table, minRating),
    privacy.epsilon,
    privacy.delta,
  );

  const counts = Int32Array.from(noisy.counts, (count) =>
    Math.min(Math.round(COUNT_PARTS * count), 2 ** 31 - 1),
  );
  const catalogue = new Catalogue(table, counts);
  documents.forEach((document, item) => catalogue.setDetails(item, document));
  let scorer = collaborativeOf(run, noisy, counts);
  if (content) {
    // With no item clear of the noise, all count as unread, and content alone ranks them.
    const users = counts.map((count) =>
      noisy.members.length > 0 ? Math.min(Math.max(count, 1), 100) : 0,
    );
    scorer = contentScorer(run, content.index, hybrid(scorer, users, contentWeight));
  }
  if (maxBytes !== undefined)
    ({ scorer } = await fitScorer(run, scorer, overheadOf(catalogue), maxBytes, true));
  if (!noisy.factors) {
    run.warn(
      "too-noisy",
      `At an epsilon of ${privacy.epsilon}, the noise drowns which items go together, so lists follow noisy popularity and any content. More users or a larger epsilon would help.`,
    );
  }

  const report: RecommenderReport = {
    users: Math.round(noisy.users),
    items: catalogue.size,
    interactions: 0,
    repeats: 0,
    zeroWeights: 0,
    itemsWithoutDocuments: 0,
    rareItems: catalogue.size - noisy.members.length,
    emptyDocuments: documents.filter((document) => !hasContent(document)).length,
    ...content?.report,
    minRating,
    privacy,
    warnings: run.warnings,
    method,
    options: { ...settings, ...content?.options, seed: run.seed },
  };
  return new StoredRecommender(report, { catalogue, scorer, usualWeight: 1 });
}
