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
  /** Each is absent where no row has one, and NaN where a row lacks it. */
  ratings?: Float64Array;
  times?: Float64Array;
  /** 1 where the time came as a Date. */
  isDate?: Uint8Array;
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
  // A column under a row's name for it would be lost in silence.
  const stray = ["weight", "time", "rating"].find(
    (name) => columns[name] != null && columns[`${name}s`] == null,
  );
  if (stray) {
    throw new ShelfwiseError(
      "invalid-input",
      `interactions has a column "${stray}". Name it "${stray}s".`,
    );
  }
  const [weights, times, ratings] = ["weights", "times", "ratings"].map((name) =>
    columns[name] == null ? undefined : column(name),
  );
  checkCount(users.length);
  return {
    length: users.length,
    rowAt: (index) => ({
      user: users[index],
      item: items[index],
      weight: weights?.[index],
      time: times?.[index],
      rating: ratings?.[index],
    }),
    placeOf: (index, field) => `interactions.${field}s[${index}]`,
  };
}

/** A log given as rows or as columns, to be read row by row. */
export function logOf(interactions: unknown): Log {
  const isColumns = isRecord(interactions) && !isList(interactions);
  return isColumns ? logOfColumns(interactions) : logOfRows(interactions);
}

/** One row. A time that is missing, not finite or of another type is absent, as is a rating of NaN. */
export function checkRow(log: Log, index: number) {
  const { user, item, weight, time, rating } = log.rowAt(index);
  const moment = time instanceof Date ? time.getTime() : time;
  if (rating != null && (typeof rating !== "number" || Math.abs(rating) === Infinity)) {
    throw invalidInput(log.placeOf(index, "rating"), "a finite number", rating);
  }
  return {
    user: isId(user) ? user : checkId(user, log.placeOf(index, "user")),
    item: isId(item) ? item : checkId(item, log.placeOf(index, "item")),
    weight: checkWeight(weight, () => log.placeOf(index, "weight")),
    time: Number.isFinite(moment) ? (moment as number) : undefined,
    isDate: time instanceof Date,
    /** Whether it has a time at all, usable or not. */
    hasTime: time != null,
    rating: rating == null || Number.isNaN(rating) ? undefined : rating,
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
    const extras: Pick<InteractionBlock, "ratings" | "times" | "isDate"> = {};
    const blank = () => new Float64Array(weights.length).fill(NaN);
    for (let at = 0; at < weights.length; at++) {
      const { user, item, weight, time, isDate, hasTime, rating } = checkRow(log, first + at);
      users.push(user);
      items.push(item);
      weights[at] = weight;
      if (rating !== undefined) (extras.ratings ??= blank())[at] = rating;
      if (hasTime) (extras.times ??= blank())[at] = time ?? NaN;
      if (isDate) (extras.isDate ??= new Uint8Array(weights.length))[at] = 1;
    }
    yield [{ users: packed(users), items: packed(items), weights, ...extras }];
  }
}

/** Sends a log, given as rows or as columns, to the worker. */
export function uploadInteractions(interactions: unknown): Upload<InteractionBlock> {
  return new Upload(blocksOf(logOf(interactions)));
}
