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
const ROWS_PER_PAUSE = 1e6;

/** Does rows begin … end − 1 at a time, with a pause between each two. */
async function inSlices(run: Run, rows: number, work: (begin: number, end: number) => void) {
  for (let begin = 0; begin < rows; begin += ROWS_PER_PAUSE) {
    if (begin > 0) await run.pause();
    work(begin, Math.min(begin + ROWS_PER_PAUSE, rows));
  }
}

/** Sorts `order` by `keys`, keeping the order of equal ones, and gives where each key starts. */
async function countingSort(run: Run, order: Int32Array, keys: Int32Array, size: number) {
  const offsets = new Int32Array(size + 1);
  for (let row = 0; row < keys.length; row++) offsets[keys[row] + 1]++;
  for (let key = 0; key < size; key++) offsets[key + 1] += offsets[key];
  const next = offsets.slice();
  const sorted = new Int32Array(order.length);
  const inOrder = await gather(run, keys, order);
  await inSlices(run, order.length, (begin, end) => {
    for (let at = begin; at < end; at++) sorted[next[inOrder[at]]++] = order[at];
  });
  return { offsets, sorted };
}

async function gather<Column extends Int32Array | Float32Array | Float64Array>(
  run: Run,
  column: Column,
  rows: Int32Array,
): Promise<Column> {
  const result = column.slice(0, rows.length) as Column;
  await inSlices(run, rows.length, (begin, end) => {
    for (let at = begin; at < end; at++) result[at] = column[rows[at]];
  });
  return result;
}

/** Adds `found` to `table` in sorted order, and renumbers `keys` to match. */
async function renumber(run: Run, keys: Int32Array, found: IdTable, table: IdTable) {
  const numbers = new Int32Array(found.size);
  for (const index of sortedIndices(found.ids)) numbers[index] = table.add(found.ids[index]);
  await inSlices(run, keys.length, (begin, end) => {
    for (let row = begin; row < end; row++) keys[row] = numbers[keys[row]];
  });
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
    for (let row = 0; row < block.weights.length; row++) {
      if (block.weights[row] === 0) continue;
      users[kept] = userIds.add(block.users[row]);
      items[kept] = itemIds.add(block.items[row]);
      if (times) {
        times[kept] = block.times?.[row] ?? NaN;
        isDate[kept] = block.isDate?.[row] ?? 0;
      }
      if (ratings) ratings[kept] = block.ratings?.[row] ?? NaN;
      weights[kept++] = block.weights[row];
    }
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
  await renumber(run, rows.users, rows.userIds, users);
  await renumber(run, rows.items, rows.itemIds, catalogue);
  checkLimit("items", catalogue.size, "items");
  await run.pause();

  const isOrdered = keepsRowOrder || times !== undefined;
  const all = new Int32Array(rows.users.length);
  for (let row = 0; row < all.length; row++) all[row] = row;
  const order = isOrdered ? all : (await countingSort(run, all, rows.items, catalogue.size)).sorted;
  const { offsets, sorted } = await countingSort(run, order, rows.users, users.size);
  if (times) {
    const keys = new Float64Array(times.length);
    let user = 0;
    await inSlices(run, sorted.length, (_, end) => {
      for (; offsets[user] < end; user++)
        sortByTime(sorted.subarray(offsets[user], offsets[user + 1]), times, keys);
    });
  }
  await run.pause();
  return {
    users,
    offsets,
    isOrdered,
    zeroWeights,
    items: await gather(run, rows.items, sorted),
    weights: await gather(run, rows.weights, sorted),
    times: times && (await gather(run, times, sorted)),
    ratings: ratings && (await gather(run, ratings, sorted)),
  };
}
