import { checkRow, logOf } from "../contract/interactions.js";
import { IdTable } from "../core/ids.js";
import { invalidInput } from "../core/lists.js";
import type { Id } from "../core/types.js";

/** All that one user did with one item. */
export interface Pair {
  user: Id;
  item: Id;
  weight: number;
  /** When they first did it. */
  time?: number;
}

function timeOf(time: unknown, where: () => string): number | undefined {
  if (time == null) return undefined;
  const value = time instanceof Date ? time.getTime() : time;
  if (typeof value === "number" && Number.isFinite(value)) return value;
  throw invalidInput(where(), "a number or a Date", time);
}

/**
 * Each user's pairs, and all items. Repeats are joined first, since a pair on both sides of a split
 * would leak its answer. Only rows before `countBefore` add to a pair that began before it.
 */
export function pairsByUser(interactions: unknown, countBefore = Infinity) {
  const log = logOf(interactions);
  const [users, items] = [new IdTable(), new IdTable()];
  const histories: Map<number, Pair>[] = [];
  for (let index = 0; index < log.length; index++) {
    const row = checkRow(log, index);
    if (row.weight === 0) continue;
    const time = timeOf(row.time, () => log.placeOf(index, "time"));
    const [user, item] = [users.add(row.user), items.add(row.item)];
    const history = (histories[user] ??= new Map<number, Pair>());
    const pair = history.get(item) ?? { user: users.ids[user], item: items.ids[item], weight: 0 };
    if (time === undefined || time < countBefore) pair.weight += row.weight;
    if (time !== undefined) pair.time = Math.min(pair.time ?? time, time);
    history.set(item, pair);
  }
  return { histories: histories.map((history) => [...history.values()]), items: items.ids };
}
