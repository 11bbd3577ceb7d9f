import type { InteractionBlock } from "../../contract/interactions.js";
import type { SparseMatrix } from "../../core/arrays.js";
import { IdTable } from "../../core/ids.js";
import { checkLimit } from "../../core/limits.js";
import type { Part, StoredPart } from "../../format/parts.js";
import { damaged } from "../../format/safetensors.js";
import type { Run } from "../../wasm/run.js";
import { loadIds } from "./catalogue.js";

/** The training users and their histories. */
export interface UserLog {
  users: IdTable;
  histories: SparseMatrix;
}

const BLOCKS_PER_PAUSE = 20;
/** Three columns of input, and two sorted copies of an index and a weight. */
const SORTING_BYTES_PER_ROW = 28;

/** Numbers the log's users, and adds to `items` those that it lacks. Rows of weight 0 count for nothing. */
export async function readLog(run: Run, blocks: InteractionBlock[], items: IdTable) {
  const total = blocks.reduce((sum, block) => sum + block.weights.length, 0);
  run.reserve(SORTING_BYTES_PER_ROW * total, "Reading the log", "Train on a sample of its users.");
  const users = new IdTable();
  const [rows, columns] = [new Int32Array(total), new Int32Array(total)];
  const weights = new Float32Array(total);
  let kept = 0;
  for (const [index, block] of blocks.entries()) {
    block.weights.forEach((weight, row) => {
      if (weight === 0) return;
      rows[kept] = users.add(block.users[row]);
      columns[kept] = items.add(block.items[row]);
      weights[kept++] = weight;
    });
    checkLimit("items", items.size, "items");
    checkLimit("users", users.size, "users");
    if ((index + 1) % BLOCKS_PER_PAUSE === 0) await run.pause();
  }
  const [r, c, w] = [rows, columns, weights].map((column) => column.subarray(0, kept));
  const histories = run.call("fromEntries", users.size, items.size, r, c, w);
  return {
    log: { users, histories } satisfies UserLog,
    zeroWeights: total - kept,
    repeats: kept - histories.indices.length,
  };
}

export function saveLog(run: Run, { users, histories }: UserLog): Part {
  return { fields: { ids: users.ids }, tensors: run.call("saveSparse", histories) };
}

export function loadLog(run: Run, part: StoredPart, items: number): UserLog {
  const users = new IdTable(loadIds(part));
  const histories = run.call("loadSparse", part.tensors());
  const { rows, columns, values } = histories;
  if (rows !== users.size || columns > items || !values.every((weight) => weight > 0)) {
    throw damaged("its users do not match their histories");
  }
  return { users, histories };
}
