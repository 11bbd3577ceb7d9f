import {
  type CheckedDocument,
  documentIds,
  hasContent,
  vectorLength,
} from "../../contract/documents.js";
import type { InteractionBlock } from "../../contract/interactions.js";
import { ShelfwiseError } from "../../core/errors.js";
import { type Precision, savedBytes } from "../../format/parts.js";
import type { Run } from "../../wasm/run.js";
import { Catalogue } from "./catalogue.js";
import { chooseMethod } from "./choose-method.js";
import type { Method, Reads, Scorer, Trained, TrainingData } from "./method.js";
import { popularity } from "./popularity.js";
import { reloadScorer, saveScorer } from "./scorer-file.js";
import { StoredRecommender } from "./stored.js";
import { narrowLog, widenScorer } from "./subset.js";
import { readLog } from "./user-log.js";

const LARGE_LOG_USERS = 1000;
const LARGE_LOG_MIN_USERS = 5;
/** Set aside for the file's header and report. */
const REPORT_BYTES = 6000;

const WAYS_OUT: Record<Reads, string> = {
  interactions:
    'Use "wmf", whose memory grows only with the users and items, or leave out "method".',
  items: 'Use "tf-idf", which needs the least, or fewer items.',
  both: 'Use fewer topics, or "wmf" on the log alone.',
};

/** Trains one row, after checking that it fits. The options must already have passed its schema. */
export async function trainMethod(
  run: Run,
  row: Method,
  data: TrainingData,
  options: Parameters<Method["train"]>[2],
): Promise<Trained> {
  const { rows, columns } = data.interactions;
  const [users, items] = [rows, columns].map((count) => count.toLocaleString("en"));
  const work = `"${row.name}" on ${users} users and ${items} items`;
  const isLeanest = ["wmf", "tf-idf", "auto"].includes(row.name);
  const wayOut = isLeanest ? "Use less data or a smaller model." : WAYS_OUT[row.reads];
  run.reserve(row.estimateBytes(data, options), work, wayOut);
  const trained = await row.train(run, data, options);
  return { ...trained, options: { method: row.name, ...trained.options } };
}

/** Trains a row that reads only interactions on the items that pass `minUsers`, for all the items. */
export async function trainCollaborative(
  run: Run,
  row: Method,
  data: TrainingData,
  options: Parameters<Method["train"]>[2],
): Promise<Trained> {
  const { interactions, members } = narrowLog(run, data.interactions, data.minUsers);
  // Counts reveal no history, and are all that is left when every item is rare.
  if (row === popularity || members.length === 0) return trainMethod(run, popularity, data, {});
  const items = data.interactions.columns;
  const overheadBytes = data.overheadBytes + (members.length < items ? 4 * members.length : 0);
  const narrowed = { ...data, interactions, documents: [], overheadBytes };
  const trained = await trainMethod(run, row, narrowed, options);
  return { ...trained, scorer: widenScorer(run, trained.scorer, members, items) };
}

/** Rounds the weights if they do not fit as they are. The file then stores them without loss. */
async function fitScorer(run: Run, scorer: Scorer, maxBytes: number, overheadBytes: number) {
  const part = saveScorer(run, scorer);
  const sizeAt = (precision: Precision) => overheadBytes + savedBytes(part, precision);
  if (sizeAt("float32") <= maxBytes) return scorer;
  const smallest = sizeAt("int8");
  if (smallest <= maxBytes) return reloadScorer(run, scorer, "int8");
  throw new ShelfwiseError(
    "invalid-option",
    `The model takes ${smallest} bytes even when rounded, and "maxBytes" is ${maxBytes}. Raise it, or choose a smaller model.`,
  );
}

function whatIsGiven(blocks: InteractionBlock[], documents: CheckedDocument[]): Reads {
  const hasLog = blocks.some(({ weights }) => weights.some((weight) => weight > 0));
  if (hasLog) return documents.some(hasContent) ? "both" : "interactions";
  if (documents.length > 0) return "items";
  throw new ShelfwiseError(
    "invalid-input",
    "There is nothing to train on. Give interactions with a weight above 0, items, or both.",
  );
}

export async function trainRecommender(
  run: Run,
  blocks: InteractionBlock[],
  given: CheckedDocument[],
  options: unknown,
): Promise<StoredRecommender> {
  const { row, own, maxBytes, ...chosen } = chooseMethod(options, whatIsGiven(blocks, given));
  const table = documentIds(given, "items");
  vectorLength(given, "items");
  const { log, ...dropped } = await readLog(run, blocks.splice(0), table);
  const { histories: interactions } = log;
  const catalogue = new Catalogue(table, run.call("columnCounts", interactions));

  const minUsers =
    chosen.minUsers ?? (interactions.rows >= LARGE_LOG_USERS ? LARGE_LOG_MIN_USERS : 1);
  const overheadBytes = REPORT_BYTES + savedBytes(catalogue.toPart(), "float32");
  const documents = given.length > 0 ? table.ids.map((_, item) => given[item] ?? {}) : [];
  const data = { interactions, documents, minUsers, maxBytes, overheadBytes };
  const train = row.reads === "interactions" ? trainCollaborative : trainMethod;
  const trained = await train(run, row, data, own);

  const repeat = { maxBytes, minUsers, seed: run.seed, ...trained.options };
  const scorer =
    repeat.maxBytes === undefined
      ? trained.scorer
      : await fitScorer(run, trained.scorer, repeat.maxBytes, overheadBytes);
  const report = {
    users: interactions.rows,
    items: catalogue.size,
    interactions: interactions.indices.length,
    ...dropped,
    rareItems: catalogue.users.filter((users) => users > 0 && users < minUsers).length,
    itemsWithoutDocuments: given.length > 0 ? catalogue.size - given.length : 0,
    emptyDocuments: given.filter((document) => !hasContent(document)).length,
    warnings: run.warnings,
    ...trained.report,
    method: (trained.options as { method: string }).method,
    options: repeat,
  };
  run.report({ phase: "done", done: 1, total: 1 });
  return new StoredRecommender(report as StoredRecommender["report"], catalogue, scorer, log);
}
