// From the caller's rows to each user's events. Ids are numbered in sorted order, so that nothing in
// a model follows the order of the rows.
import type { InteractionBlock } from "../../../contract/interactions.js";
import { IdTable, sortedIndices } from "../../../core/ids.js";
import { checkLimit } from "../../../core/limits.js";
import type { Run } from "../../../wasm/run.js";

/** User u has the entries from offsets[u] up to offsets[u + 1], oldest first. */
export interface UserEvents {
  users: IdTable;
  offsets: Int32Array;
  items: Int32Array;
  weights: Float32Array;
}

export interface LogEvents extends UserEvents {
  /** NaN where an entry has none. */
  times?: Float64Array;
  ratings?: Float64Array;
  /** Without times, the entries are in the rows' order if that was asked for, and else by item. */
  isOrdered: boolean;
  zeroWeights: number;
}

const BLOCKS_PER_PAUSE = 20;

/** Sorts `order` by `keys`, keeping the order of equal ones, and gives where each key starts. */
function countingSort(order: Int32Array, keys: Int32Array, size: number) {
  const offsets = new Int32Array(size + 1);
  for (const row of order) offsets[keys[row] + 1]++;
  for (let key = 0; key < size; key++) offsets[key + 1] += offsets[key];
  const next = offsets.slice();
  const sorted = new Int32Array(order.length);
  for (const row of order) sorted[next[keys[row]]++] = row;
  return { offsets, sorted };
}

/** Adds `found` to `table` in sorted order, and renumbers `keys` to match. */
function renumber(keys: Int32Array, found: IdTable, table: IdTable): void {
  const numbers = new Int32Array(found.size);
  for (const index of sortedIndices(found.ids)) numbers[index] = table.add(found.ids[index]);
  for (let row = 0; row < keys.length; row++) keys[row] = numbers[keys[row]];
}

/** Dates and numbers cannot be compared, so the rarer kind counts as missing. */
function usableTimes(run: Run, times: Float64Array, isDate: Uint8Array) {
  const counts = [0, 0];
  times.forEach((time, row) => Number.isNaN(time) || counts[isDate[row]]++);
  const kind = Number(counts[1] > counts[0]);
  times.forEach((_, row) => isDate[row] === kind || (times[row] = NaN));
  const missing = times.length - counts[kind];
  if (missing > 0) {
    run.warn(
      "missing-times",
      `${missing} of the log's ${times.length} rows are used without a time: it is missing, is no Date or finite number, or is of the rarer of those two kinds.`,
    );
  }
  return counts[kind] > 0 ? times : undefined;
}

/** A row with no time stays behind the row before it. */
function sortByTime(rows: Int32Array, times: Float64Array, keys: Float64Array): void {
  let last = -Infinity;
  let isSorted = true;
  for (const row of rows) {
    if (times[row] < last) isSorted = false;
    keys[row] = last = Number.isNaN(times[row]) ? last : times[row];
  }
  if (!isSorted) rows.sort((a, b) => keys[a] - keys[b] || a - b);
}

async function joinBlocks(run: Run, blocks: InteractionBlock[]) {
  const total = blocks.reduce((sum, block) => sum + block.weights.length, 0);
  const optional = (name: "times" | "ratings") =>
    blocks.some((block) => block[name]) ? new Float64Array(total) : undefined;
  const [userIds, itemIds] = [new IdTable(), new IdTable()];
  const [users, items] = [new Int32Array(total), new Int32Array(total)];
  const [times, ratings] = [optional("times"), optional("ratings")];
  const [weights, isDate] = [new Float32Array(total), new Uint8Array(times ? total : 0)];
  let kept = 0;
  for (const [index, block] of blocks.entries()) {
    block.weights.forEach((weight, row) => {
      if (weight === 0) return;
      users[kept] = userIds.add(block.users[row]);
      items[kept] = itemIds.add(block.items[row]);
      if (times)
        [times[kept], isDate[kept]] = [block.times?.[row] ?? NaN, block.isDate?.[row] ?? 0];
      if (ratings) ratings[kept] = block.ratings?.[row] ?? NaN;
      weights[kept++] = weight;
    });
    checkLimit("items", itemIds.size, "items");
    checkLimit("users", userIds.size, "users");
    if ((index + 1) % BLOCKS_PER_PAUSE === 0) await run.pause();
  }
  return {
    userIds,
    itemIds,
    weights,
    ratings,
    users: users.subarray(0, kept),
    items: items.subarray(0, kept),
    times: times && usableTimes(run, times.subarray(0, kept), isDate),
    zeroWeights: total - kept,
  };
}

/** Adds to `catalogue` the items that it lacks. Rows of weight 0 count for nothing. */
export async function readEvents(
  run: Run,
  blocks: InteractionBlock[],
  catalogue: IdTable,
  keepsRowOrder: boolean,
): Promise<LogEvents> {
  const rows = await joinBlocks(run, blocks);
  const { times, ratings, zeroWeights } = rows;
  const users = new IdTable();
  renumber(rows.users, rows.userIds, users);
  renumber(rows.items, rows.itemIds, catalogue);
  checkLimit("items", catalogue.size, "items");
  await run.pause();

  const isOrdered = keepsRowOrder || times !== undefined;
  const all = rows.users.map((_, row) => row);
  const order = isOrdered ? all : countingSort(all, rows.items, catalogue.size).sorted;
  const { offsets, sorted } = countingSort(order, rows.users, users.size);
  if (times) {
    const keys = new Float64Array(times.length);
    for (let user = 0; user < users.size; user++)
      sortByTime(sorted.subarray(offsets[user], offsets[user + 1]), times, keys);
  }
  await run.pause();
  const gather = <Column extends Int32Array | Float32Array | Float64Array>(column: Column) =>
    column.subarray(0, sorted.length).map((_, at) => column[sorted[at]]) as Column;
  return {
    users,
    offsets,
    isOrdered,
    zeroWeights,
    items: gather(rows.items),
    weights: gather(rows.weights),
    times: times && gather(times),
    ratings: ratings && gather(ratings),
  };
}
