import { ShelfwiseError } from "../core/errors.js";
import { checkId, isId } from "../core/ids.js";
import { checkLimit } from "../core/limits.js";
import { invalidInput, isList, isRecord, listOf } from "../core/lists.js";
import type { Id } from "../core/types.js";
import { CHUNK_COST, Upload } from "./upload.js";

/** Some checked rows of a log. */
export interface InteractionBlock {
  users: ArrayLike<Id>;
  items: ArrayLike<Id>;
  weights: Float32Array;
}

/** Weights are held within this factor of 1, so that sums of them fit 32-bit floats. */
const WEIGHT_RANGE = 1e9;

/** Checks a weight, which is 1 when absent. `where` is only called for an error. */
export function checkWeight(weight: unknown, where: () => string): number {
  if (weight == null) return 1;
  if (typeof weight !== "number" || !Number.isFinite(weight) || weight < 0) {
    throw invalidInput(where(), "a finite number of 0 or more", weight);
  }
  return weight === 0 ? 0 : Math.min(Math.max(weight, 1 / WEIGHT_RANGE), WEIGHT_RANGE);
}

interface Log {
  length: number;
  rowAt(index: number): Record<string, unknown>;
  placeOf(index: number, field: string): string;
}

const checkCount = (count: number) => checkLimit("interactions", count, "interactions");

function logOfRows(interactions: unknown): Log {
  const rows = listOf(interactions, "interactions", checkCount);
  return {
    length: rows.length,
    rowAt(index) {
      const row = rows[index];
      if (isRecord(row)) return row;
      throw invalidInput(`interactions[${index}]`, "an object with a user and an item", row);
    },
    placeOf: (index, field) => `interactions[${index}].${field}`,
  };
}

function logOfColumns(columns: Record<string, unknown>): Log {
  const column = (name: string) => {
    const values = columns[name] as ArrayLike<unknown> | undefined;
    if (typeof values !== "object" || typeof values?.length !== "number") {
      throw invalidInput(`interactions.${name}`, "an array or a typed array", values);
    }
    const { length } = columns.users as ArrayLike<unknown>;
    if (values.length === length) return values;
    throw new ShelfwiseError(
      "invalid-input",
      `interactions.${name} has ${values.length} values and interactions.users has ${length}. Give one of each for every row.`,
    );
  };
  const [users, items] = [column("users"), column("items")];
  const weights = columns.weights == null ? undefined : column("weights");
  checkCount(users.length);
  return {
    length: users.length,
    rowAt: (index) => ({ user: users[index], item: items[index], weight: weights?.[index] }),
    placeOf: (index, field) => `interactions.${field}s[${index}]`,
  };
}

/** A log given as rows or as columns, to be read row by row. */
export function logOf(interactions: unknown): Log {
  const isColumns = isRecord(interactions) && !isList(interactions);
  return isColumns ? logOfColumns(interactions) : logOfRows(interactions);
}

/** One row, with all but its time checked. */
export function checkRow(log: Log, index: number) {
  const { user, item, weight, time } = log.rowAt(index);
  return {
    user: isId(user) ? user : checkId(user, log.placeOf(index, "user")),
    item: isId(item) ? item : checkId(item, log.placeOf(index, "item")),
    weight: checkWeight(weight, () => log.placeOf(index, "weight")),
    time,
  };
}

/** Numbers clone far faster in a typed array. */
const packed = (ids: Id[]) =>
  ids.every((id) => typeof id === "number") ? Float64Array.from(ids) : ids;

function* blocksOf(log: Log): Generator<InteractionBlock[]> {
  const rowsPerBlock = CHUNK_COST / 2;
  for (let first = 0; first < log.length; first += rowsPerBlock) {
    const weights = new Float32Array(Math.min(rowsPerBlock, log.length - first));
    const users: Id[] = [];
    const items: Id[] = [];
    for (let index = first; index < first + weights.length; index++) {
      const { user, item, weight } = checkRow(log, index);
      users.push(user);
      items.push(item);
      weights[index - first] = weight;
    }
    yield [{ users: packed(users), items: packed(items), weights }];
  }
}

/** Sends a log, given as rows or as columns, to the worker. */
export function uploadInteractions(interactions: unknown): Upload<InteractionBlock> {
  return new Upload(blocksOf(logOf(interactions)));
}
