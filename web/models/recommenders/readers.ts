import type { CheckedDocument } from "../../contract/documents.js";
import type { CheckedQuery } from "../../contract/query.js";
import type { SparseMatrix } from "../../core/arrays.js";
import { ShelfwiseError, describe } from "../../core/errors.js";
import { isId } from "../../core/ids.js";
import type { Id } from "../../core/types.js";
import type { Run } from "../../wasm/run.js";
import { type Catalogue, REMOVED } from "./catalogue.js";
import type { UserLog } from "./user-log.js";

interface Entries {
  items: number[];
  weights: number[];
}

/** A query in the catalogue's indices. */
export interface Reader {
  history: Entries;
  dislikes: Entries;
  /** History documents that the catalogue lacks. They are numbered on from its last item. */
  guests: (CheckedDocument & { id: Id })[];
}

function storedHistory(catalogue: Catalogue, log: UserLog | undefined, user: Id): Entries {
  if (!log) {
    throw new ShelfwiseError(
      "unsupported",
      "This model was saved without its users, so it cannot look one up. Pass { history }, or save it with { users: true }.",
    );
  }
  const row = log.users.indexOf(user);
  if (row === undefined) {
    throw new ShelfwiseError(
      "unknown-id",
      `The user ${describe(user)} was not in the training log. Pass their { history } instead.`,
    );
  }
  const { offsets, indices, values } = log.histories;
  const history: Entries = { items: [], weights: [] };
  for (let at = offsets[row]; at < offsets[row + 1]; at++) {
    if (catalogue.users[indices[at]] === REMOVED) continue;
    history.items.push(indices[at]);
    history.weights.push(values[at]);
  }
  return history;
}

export function readerOf(
  catalogue: Catalogue,
  log: UserLog | undefined,
  query: CheckedQuery,
): Reader {
  const history: Entries =
    query.user === undefined
      ? { items: [], weights: [] }
      : storedHistory(catalogue, log, query.user);
  const guests: Reader["guests"] = [];
  query.history.forEach((entry, index) => {
    if (query.weights[index] === 0) return;
    const { id, ...content }: CheckedDocument = isId(entry) ? { id: entry } : entry;
    let item = id === undefined ? undefined : catalogue.table.indexOf(id);
    if (item === undefined && Object.keys(content).length > 0) {
      item = catalogue.size + guests.push({ ...content, id: id ?? index }) - 1;
    }
    if (item === undefined) return;
    history.items.push(item);
    history.weights.push(query.weights[index]);
  });
  const disliked = Array.from(catalogue.table.indicesOf(query.dislikes));
  return { history, guests, dislikes: { items: disliked, weights: disliked.map(() => 1) } };
}

/** One row for each list of entries. */
export function matrixOf(run: Run, rows: Entries[], items: number): SparseMatrix {
  return run.call(
    "fromEntries",
    rows.length,
    items,
    rows.flatMap((row, index) => row.items.map(() => index)),
    rows.flatMap((row) => row.items),
    rows.flatMap((row) => row.weights),
  );
}
