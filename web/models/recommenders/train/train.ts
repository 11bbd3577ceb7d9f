import {
  type CheckedDocument,
  documentIds,
  hasContent,
  requireContent,
  vectorLength,
  warnOfIgnored,
} from "../../../contract/documents.js";
import type { InteractionBlock } from "../../../contract/interactions.js";
import { ShelfwiseError } from "../../../core/errors.js";
import { isRecord } from "../../../core/lists.js";
import { savedBytes } from "../../../format/parts.js";
import type { Run } from "../../../wasm/run.js";
import { chooseHalfLife, decayLog, recentUsersOf } from "../auto/recency.js";
import { Catalogue } from "../base/catalogue.js";
import { readEvents } from "../base/events.js";
import type { Method, Reads } from "../base/method.js";
import { saveScorer } from "../base/scorer.js";
import { type LogStatistics, describeLog } from "../base/statistics.js";
import { trainRow } from "../base/subset.js";
import type { RecommenderReport } from "../registry.js";
import { chooseMethod } from "./choose-method.js";
import { trainPrivately } from "./private.js";
import { fitReport, fitScorer, overheadOf, roundScorer } from "./rounding.js";
import { StoredRecommender } from "./stored.js";

function whatIsGiven(blocks: InteractionBlock[], documents?: CheckedDocument[]): Reads {
  const hasLog = blocks.some(({ weights }) => weights.some((weight) => weight > 0));
  if (hasLog) return documents?.some(hasContent) ? "both" : "interactions";
  if (!documents) {
    throw new ShelfwiseError(
      "invalid-input",
      "There is nothing to train on. Give interactions with a weight above 0, items, or both.",
    );
  }
  // An app may start with no notes, or with blank ones.
  if (!documents.some(({ text }) => text !== undefined)) requireContent(documents, "items");
  return "items";
}

/** The log with its older rows weighted down, where that is asked for or wins. */
async function weighByAge(
  run: Run,
  statistics: LogStatistics,
  row: Method,
  given?: number | false,
) {
  const { log, timeline } = statistics;
  if (!timeline) {
    if (given)
      run.warn("no-times", '"halfLife" has no effect, since the log has no times that differ.');
    return { halfLife: given, weighted: log };
  }
  const learnsWeights = row.reads !== "items" && row.name !== "popularity";
  const chosen =
    given ??
    (learnsWeights && (await run.within(0.2, () => chooseHalfLife(run, statistics, timeline))));
  const halfLife = chosen !== Infinity && chosen;
  return {
    halfLife,
    recentUsers: recentUsersOf(run, statistics, timeline, halfLife || undefined),
    weighted: halfLife && learnsWeights ? decayLog(run, log, halfLife, timeline) : log,
  };
}

export async function trainRecommender(
  run: Run,
  blocks: InteractionBlock[],
  catalogueGiven: CheckedDocument[] | undefined,
  options: unknown,
): Promise<StoredRecommender> {
  if (isRecord(options) && options.privacy !== undefined)
    return trainPrivately(run, blocks, catalogueGiven, options);
  const given = catalogueGiven ?? [];
  const { row, own, shared } = chooseMethod(options, whatIsGiven(blocks, catalogueGiven));
  const table = documentIds(given, "items");
  vectorLength(given, "items");
  warnOfIgnored(given, run);
  const events = await readEvents(
    run,
    blocks.splice(0),
    table,
    row.needsOrder === true || Boolean(Reflect.get(own, "nextItem")),
  );
  const statistics = await describeLog(run, events, table.size, shared);
  const { log, common, usualWeight, minUsers, minRating, counts } = statistics;
  if (log.pairs === 0 && counts.lowRatings > 0) {
    throw new ShelfwiseError(
      "invalid-option",
      `No row has a rating of ${minRating} or more, so there is nothing to learn from. Lower "minRating".`,
    );
  }
  if (events.isOrdered && !events.times) {
    run.warn(
      "no-times",
      "The log has no times, so the order of its rows is taken for the order of events.",
    );
  }
  const { halfLife, recentUsers, weighted } = await weighByAge(
    run,
    statistics,
    row,
    shared.halfLife,
  );
  const catalogue = new Catalogue(table, statistics.users, recentUsers);
  given.forEach((document, item) => catalogue.setDetails(item, document));

  const overheadBytes = overheadOf(catalogue);
  const documents = given.length > 0 ? table.ids.map((_, item) => given[item] ?? {}) : [];
  const data = { log: weighted, common, documents, maxBytes: shared.maxBytes, overheadBytes };
  const trained = await trainRow(run, row, data, own);
  const sequence = trained.sequence && (await roundScorer(run, trained.sequence));
  const sequenceBytes = sequence ? savedBytes(saveScorer(run, sequence), "float32") : 0;

  const repeat = { ...shared, minUsers, minRating, halfLife, seed: run.seed, ...trained.options };
  const { scorer, maxBytes, spareBytes } =
    repeat.maxBytes === undefined
      ? { scorer: trained.scorer, maxBytes: undefined, spareBytes: Infinity }
      : await fitScorer(
          run,
          trained.scorer,
          overheadBytes + sequenceBytes,
          repeat.maxBytes,
          shared.maxBytes !== undefined,
        );
  const report = {
    users: log.users,
    items: catalogue.size,
    interactions: log.pairs,
    ...counts,
    minRating,
    listedItems: given.length,
    itemsWithoutDocuments: given.length > 0 ? catalogue.size - given.length : 0,
    emptyDocuments: given.filter((document) => !hasContent(document)).length,
    ...trained.report,
    warnings: run.warnings,
    method: (trained.options as { method: string }).method,
    options: { ...repeat, maxBytes },
  } as RecommenderReport;
  if (shared.maxBytes !== undefined) fitReport(report, spareBytes);
  const { users, offsets, items, weights } = events;
  return new StoredRecommender(report, {
    catalogue,
    scorer,
    sequence,
    usualWeight,
    users: { users, offsets, items, weights },
    exposesUsers: minUsers === undefined || undefined,
  });
}
