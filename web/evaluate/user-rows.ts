// A log as the splits read it: user by user, in an order that does not depend on the rows' own.
import { checkRow, logOf } from "../contract/interactions.js";
import { defaultMinRating } from "../contract/ratings.js";
import { IdTable } from "../core/ids.js";
import type { Id } from "../core/types.js";

export interface Row {
  user: Id;
  item: Id;
  weight: number;
  time?: number;
  rating?: number;
}

/** All the likes that one user gave one item. */
export interface Pair {
  item: Id;
  weight: number;
  /** Of the first. */
  time?: number;
}

const byText = (a: Id, b: Id) => Number(String(a) > String(b)) - Number(String(a) < String(b));

/** Rows without a time come first. Only rows of one time keep their input order, which is then all there is to go by. */
function oldestFirst(a: Row, b: Row): number {
  if (a.time !== undefined && b.time !== undefined) return a.time - b.time;
  return Number(a.time !== undefined) - Number(b.time !== undefined) || byText(a.item, b.item);
}

export class UserRows {
  /** Each user's rows, oldest first. */
  readonly users: Row[][] = [];
  readonly items: Id[];
  readonly size: number;
  /** The times that there are, ascending. */
  readonly times: Float64Array;
  /** The lowest rating that is a like, where the log has ratings. */
  readonly minRating?: number;
  /** Whether some pairs weigh more than others, or all weigh other than 1. */
  readonly isWeighted: boolean;

  /** A log that was read before is not read again. */
  static read(interactions: unknown, minRating?: number): UserRows {
    const isRead =
      interactions instanceof UserRows &&
      (minRating ?? interactions.minRating) === interactions.minRating;
    return isRead ? interactions : new UserRows(interactions, minRating);
  }

  private constructor(interactions: unknown, minRating?: number) {
    const log = logOf(interactions);
    const [users, items] = [new IdTable(), new IdTable()];
    const ratings: number[] = [];
    const [withDates, withNumbers]: Row[][] = [[], []];
    for (let index = 0; index < log.length; index++) {
      const { weight, time, isDate, rating, ...ids } = checkRow(log, index);
      if (weight === 0) continue;
      const [user, item] = [users.add(ids.user), items.add(ids.item)];
      const row: Row = { user: users.ids[user], item: items.ids[item], weight };
      if (time !== undefined) (isDate ? withDates : withNumbers).push(Object.assign(row, { time }));
      if (rating !== undefined) ratings.push((row.rating = rating));
      (this.users[user] ??= []).push(row);
    }
    // As in training, where Dates and numbers mix, the rarer kind counts as missing.
    const [rarer, timed] = [withNumbers, withDates].sort((a, b) => a.length - b.length);
    for (const row of rarer) delete row.time;
    this.times = Float64Array.from(timed, ({ time = 0 }) => time).sort();
    for (const rows of this.users) {
      if (!this.hasTimes) for (const row of rows) delete row.time;
      rows.sort(oldestFirst);
    }
    this.users.sort(([a], [b]) => byText(a.user, b.user));
    this.items = [...items.ids].sort(byText);
    this.size = this.users.reduce((sum, { length }) => sum + length, 0);
    if (ratings.length > 0) this.minRating = minRating ?? defaultMinRating(ratings);
    this.isWeighted = this.users.some((rows) =>
      this.likes(rows).some(({ weight }) => weight !== 1),
    );
  }

  *[Symbol.iterator](): Iterator<Row> {
    for (const rows of this.users) yield* rows;
  }

  get hasTimes(): boolean {
    return this.times[0] < this.times[this.times.length - 1];
  }

  isLike({ rating = Infinity }: Row): boolean {
    return rating >= (this.minRating ?? -Infinity);
  }

  /**
   * In order of last use. Repeats are joined, since a pair on both sides of a split would leak its answer. As in
   * training, a pair's latest rating decides for all its rows.
   */
  likes(rows: readonly Row[]): Pair[] {
    const pairs = new Map<Id, Pair>();
    const verdicts = new Map<Id, boolean>();
    for (const row of rows) {
      if (row.rating !== undefined) verdicts.set(row.item, this.isLike(row));
      const pair = pairs.get(row.item) ?? { item: row.item, weight: 0, time: row.time };
      pair.weight += row.weight;
      pairs.delete(row.item);
      pairs.set(row.item, pair);
    }
    return [...pairs.values()].filter(({ item }) => verdicts.get(item) !== false);
  }
}
