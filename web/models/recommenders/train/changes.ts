// Changes to a recommender's catalogue.
import {
  type CheckedDocument,
  documentIds,
  hasContent,
  warnOfIgnored,
} from "../../../contract/documents.js";
import type { SyncResult } from "../../../contract/recommenders.js";
import { ShelfwiseError, describe } from "../../../core/errors.js";
import { checkLimit } from "../../../core/limits.js";
import { savedBytes } from "../../../format/parts.js";
import type { Run } from "../../../wasm/run.js";
import { REMOVED } from "../base/catalogue.js";
import type { ScorerContent } from "../base/scorer.js";
import type { RecommenderReport } from "../registry.js";
import { roundScorer } from "./rounding.js";
import { type RecommenderState, saveState } from "./state.js";

/** Topics add little to a smaller catalogue. */
const LEAST_WORTH_RETRAINING = 100;
/** The metadata, and the longer paths that the parts have in a file. */
const HEADER_BYTES = 1500;
const READ_KEYS = ["id", "title", "text", "tokens", "tags", "vector", "time", "group", "fields"];

function idsOf(documents: CheckedDocument[], call: string) {
  const nameless = documents.findIndex(({ id }) => id === undefined);
  if (nameless < 0) return documentIds(documents).ids;
  throw new ShelfwiseError(
    "invalid-input",
    `documents[${nameless}] has no id. ${call} adds or replaces by id, so give each one.`,
  );
}

function warnOfUnread(run: Run, documents: CheckedDocument[]): void {
  const keys = new Set(documents.flatMap(({ keys = [] }) => keys));
  const unread = [...keys].filter((key) => !READ_KEYS.includes(key));
  if (documents.some(hasContent) || keys.has("text") || unread.length === 0) return;
  run.warn(
    "nothing-to-read",
    `Documents were added with nothing to read. Their other keys are: ${unread.slice(0, 12).map(describe).join(", ")}. Put the content in "text".`,
  );
}

function warnIfStale(run: Run, { scorer, catalogue: { users } }: RecommenderState): void {
  const trained = scorer.content?.trainedItems;
  if (trained === undefined) return;
  const countOf = (some: Int32Array) =>
    some.reduce((sum, each) => sum + Number(each !== REMOVED), 0);
  const items = countOf(users);
  if (items < LEAST_WORTH_RETRAINING || 2 * countOf(users.subarray(0, trained)) >= items) return;
  run.warn(
    "retrain",
    "Most of the items came after training, so the topics no longer describe the catalogue. Retraining would give it new topics and better recommendations.",
  );
}

/** About the size of the file, without users. */
const sizeOf = (run: Run, state: RecommenderState, report: object) =>
  HEADER_BYTES +
  JSON.stringify(report).length +
  savedBytes(saveState(run, { ...state, exposesUsers: undefined }, false), "float32");

export interface Change {
  /** Added, or put in the place of the items with their ids. */
  documents?: CheckedDocument[];
  removed?: number[];
}

/** Reads only the documents that differ from their items. It takes effect whole, or not at all. */
export async function changeItems(
  run: Run,
  state: RecommenderState,
  report: RecommenderReport,
  content: ScorerContent,
  { documents = [], removed = [] }: Change,
  call: string,
): Promise<SyncResult> {
  const { catalogue } = state;
  const { maxBytes } = report.options;
  const ids = idsOf(documents, call);
  const before = catalogue.size;
  let size = before;
  const positions = ids.map((id) => catalogue.table.indexOf(id) ?? size++);
  checkLimit("items", size, "items");
  const differs = await content.findChanges(run, documents, positions);
  const read = documents.filter((_, row) => differs[row]);

  let { scorer } = state;
  if (read.length + removed.length > 0) {
    // A removed item becomes an empty document, so that nothing of it stays.
    const rows = [...read, ...removed.map(() => ({}))];
    scorer = await content.withItems(run, rows, [
      ...positions.filter((_, row) => differs[row]),
      ...removed,
    ]);
    if (maxBytes !== undefined && sizeOf(run, { ...state, scorer }, report) > maxBytes) {
      scorer = await roundScorer(run, scorer);
    }
  }
  await run.commit();

  const touched = ids
    .map((id, row) => ({ id, row, item: positions[row] }))
    .filter(({ row, item }) => differs[row] || !catalogue.hasDetails(item, documents[row]));
  const result = {
    added: touched.filter(({ item }) => item >= before).map(({ id }) => id),
    changed: touched
      .filter(({ item }) => item < before)
      .map(({ item }) => catalogue.table.ids[item]),
    removed: removed.map((item) => catalogue.table.ids[item]),
  };
  state.scorer = scorer;
  catalogue.remove(removed);
  catalogue.add(touched.map(({ id, row }) => ({ ...documents[row], id })));

  warnOfIgnored(documents, run);
  warnOfUnread(run, read);
  if (touched.length === 0) return result;
  warnIfStale(run, state);
  if (maxBytes !== undefined && sizeOf(run, state, report) > maxBytes) {
    run.warn(
      "over-max-bytes",
      `With its new items the saved model is larger than the ${maxBytes} bytes that it was trained to fit. Train it again to fit them.`,
    );
  }
  return result;
}
