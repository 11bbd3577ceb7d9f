// From a caller's query to the catalogue's indices.
import type { CheckedDocument } from "../../../contract/documents.js";
import type { CheckedQuery } from "../../../contract/query.js";
import type { SparseMatrix } from "../../../core/arrays.js";
import { ShelfwiseError, describe } from "../../../core/errors.js";
import { isId } from "../../../core/ids.js";
import type { Id } from "../../../core/types.js";
import type { Handle } from "../../../wasm/module.js";
import type { Run } from "../../../wasm/run.js";
import { type Catalogue, REMOVED } from "../base/catalogue.js";
import type { UserEvents } from "../base/events.js";
import type { Scorer } from "../base/scorer.js";

export interface IndexedQuery {
  /** In the order given, with weights of which 1 is usual. */
  items: number[];
  weights: number[];
  ordered: boolean;
  /** The row of a training user who is asked about with no more history, or −1. */
  user: number;
  dislikes: number[];
  /** What the user rated low in training. It is not returned. */
  ratedLow: number[];
  /** History documents that the catalogue lacks. They are numbered on from its last item. */
  documents: (CheckedDocument & { id: Id })[];
}

/** What a query is read against. */
export interface QueryContext {
  catalogue: Catalogue;
  /** The median weight of the training log, in its own unit. */
  usualWeight: number;
  scorer: Scorer;
  users?: UserEvents;
}

function addUser(
  to: IndexedQuery,
  { catalogue, users: log, usualWeight }: QueryContext,
  user: Id,
): void {
  if (!log) {
    throw new ShelfwiseError(
      "unsupported",
      "This model holds no users, so it cannot look one up. Pass { history } or, unless the model is private, save it with { users: true }.",
    );
  }
  const row = log.users.indexOf(user);
  if (row === undefined) {
    throw new ShelfwiseError(
      "unknown-id",
      `The user ${describe(user)} was not in the training log. Pass their { history } instead.`,
    );
  }
  to.user = row;
  for (let at = log.offsets[row]; at < log.offsets[row + 1]; at++) {
    if (catalogue.users[log.items[at]] === REMOVED) continue;
    if (log.weights[at] === 0) to.ratedLow.push(log.items[at]);
    to.items.push(log.items[at]);
    to.weights.push(log.weights[at] / usualWeight);
  }
}

export function indexQuery(context: QueryContext, query: CheckedQuery): IndexedQuery {
  const { catalogue, usualWeight } = context;
  const dislikes = Array.from(catalogue.table.indicesOf(query.dislikes));
  const result: IndexedQuery = {
    items: [],
    weights: [],
    ordered: query.ordered,
    user: -1,
    dislikes,
    ratedLow: [],
    documents: [],
  };
  if (query.user !== undefined) addUser(result, context, query.user);
  query.history.forEach((entry, index) => {
    const weight = query.weights[index];
    if (weight === 0) return;
    const document: CheckedDocument = isId(entry) ? { id: entry } : entry;
    let item = document.id === undefined ? undefined : catalogue.table.indexOf(document.id);
    const { text, tokens, tags, vector } = document;
    // A page cannot know whether the items had text, so a model without any skips a document.
    const isRead = context.scorer.content && (text ?? tokens ?? tags ?? vector) !== undefined;
    if (item === undefined && isRead) {
      item = catalogue.size + result.documents.push({ ...document, id: document.id ?? index }) - 1;
    }
    if (item === undefined) return;
    result.user = -1;
    result.items.push(item);
    result.weights.push(query.relative[index] ? weight : Math.fround(weight) / usualWeight);
  });
  return result;
}

/** The queries' histories as a C++ Log. They are all ordered, or none is. */
export function historiesOf(run: Run, queries: IndexedQuery[], columns: number): Handle {
  const offsets = [0];
  for (const [row, { items }] of queries.entries()) offsets.push(offsets[row] + items.length);
  return run.call("makeHistories", {
    columns,
    offsets,
    items: queries.flatMap(({ items }) => items),
    weights: queries.flatMap(({ weights }) => weights),
    ages: [],
    users: queries.map(({ user }) => user),
    isOrdered: queries[0].ordered,
  });
}

export function dislikesOf(run: Run, queries: IndexedQuery[], columns: number): SparseMatrix {
  const rows = queries.flatMap(({ dislikes }, row) => dislikes.map(() => row));
  const items = queries.flatMap(({ dislikes }) => dislikes);
  return run.call(
    "fromEntries",
    queries.length,
    columns,
    rows,
    items,
    items.map(() => 1),
  );
}
