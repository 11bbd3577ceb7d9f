/**
 * A visitor's history and dislikes, kept on their device.
 *
 * @module shelfwise/profile
 */
import * as v from "valibot";
import { ShelfwiseError, describe } from "../core/errors.js";
import { checkId } from "../core/ids.js";
import { checkLimit } from "../core/limits.js";
import { between, optionsOf, parseOptions } from "../core/options.js";
import type { Id } from "../core/types.js";
import { type Entry, type Liking, deserialize, serialize } from "./format.js";
import { Store, keyOf, putInOrder } from "./store.js";

/** What `recommend` takes as its first argument. */
export interface ProfileQuery {
  /** One entry for each item, in order of last use. One that was added with no weight is `relative`. */
  history: { item: Id; weight: number; relative?: true }[];
  dislikes: Id[];
}

/** It holds item ids and nothing of any model, so it outlives a model update. */
export interface Profile {
  /**
   * Puts items in the history, in place of any earlier entry or dislike. Without a `weight`, an item
   * counts as much as is usual in a model's log. `time` is now by default. `accumulate` adds to an
   * entry's weight, so that a view does not erase a purchase; beside a given weight, none counts as 1.
   */
  add(
    items: Id | Iterable<Id>,
    options?: { weight?: number; time?: number | Date; accumulate?: boolean },
  ): Promise<void>;
  /** Marks items as disliked, and takes them out of the history. */
  dislike(items: Id | Iterable<Id>): Promise<void>;
  /** Forgets items, whether liked or disliked. */
  remove(items: Id | Iterable<Id>): Promise<void>;
  /** With `halfLifeDays`, a weight halves with each such span since its entry's time. */
  read(options?: { halfLifeDays?: number }): Promise<ProfileQuery>;
  /** The whole profile as JSON text. */
  export(): Promise<string>;
  /** Merges an export in. Where both know an item, the later entry wins. */
  import(exported: string | Blob): Promise<void>;
  erase(): Promise<void>;
  /** Calls `listener` after each change, made in this tab or another. Returns a function that stops it. */
  subscribe(listener: () => void): () => void;
}

const DAY = 86_400_000;
const MOST_WEIGHT = 1e9;
const A_TIME = "a Date, or milliseconds since 1970";

const ADD_OPTIONS = optionsOf({
  weight: v.optional(between(0, MOST_WEIGHT)),
  accumulate: v.optional(v.boolean("true or false"), false),
  time: v.optional(
    v.pipe(v.union([v.number(), v.date()], A_TIME), v.transform(Number), v.finite(A_TIME)),
    () => Date.now(),
  ),
});
const READ_OPTIONS = optionsOf({ halfLifeDays: v.optional(between(1e-6, Infinity), Infinity) });

/**
 * Opens the profile of this name in the origin's IndexedDB, and makes it if it is new.
 *
 * @example
 * const profile = await openProfile();
 * await profile.add("rye-bread");
 * const list = await recommender.recommend(await profile.read({ halfLifeDays: 30 }));
 */
export async function openProfile(name = "default"): Promise<Profile> {
  if (typeof name !== "string") {
    throw new ShelfwiseError(
      "invalid-input",
      `A profile's name is a string, not ${describe(name)}.`,
    );
  }
  const store = new Store(`shelfwise-profile:${name}`);
  await store.use(() => undefined);
  const put = (added: Entry[]) => store.write((entries) => putInOrder(entries, added));

  return {
    async add(items, options) {
      const { weight, time, accumulate } = parseOptions(ADD_OPTIONS, options, "profile.add");
      const liking: Liking = weight === undefined ? { weight: 1, relative: true } : { weight };
      const added = idsOf(items).map((item) => ({ item, time, ...liking }));
      if (!accumulate) return put(added);
      await store.write(async (entries) => {
        for (const entry of added)
          await putInOrder(entries, [joined(await entries.get(keyOf(entry)), entry)]);
      });
    },
    async dislike(items) {
      await put(idsOf(items).map((item) => ({ item, time: Date.now(), disliked: true })));
    },
    async remove(items) {
      const keys = idsOf(items).map(String);
      await store.write((entries) => Promise.all(keys.map((key) => entries.delete(key))));
    },
    async read(options) {
      const { halfLifeDays } = parseOptions(READ_OPTIONS, options, "profile.read");
      return queryOf(await store.read(), halfLifeDays * DAY);
    },
    export: async () => serialize(await store.read()),
    async import(exported) {
      const imported = await deserialize(exported);
      await store.write(async (entries) => {
        const times = new Map((await entries.getAll()).map((entry) => [keyOf(entry), entry.time]));
        const later = imported.filter(
          (entry) => entry.time > (times.get(keyOf(entry)) ?? -Infinity),
        );
        later.sort((a, b) => a.time - b.time);
        await putInOrder(entries, later);
      });
    },
    erase: () => store.write((entries) => entries.clear()),
    subscribe(listener) {
      if (typeof listener === "function") return store.subscribe(listener);
      throw new ShelfwiseError(
        "invalid-input",
        `A listener is a function, not ${describe(listener)}.`,
      );
    },
  };
}

function joined(earlier: Entry | undefined, added: Entry & Liking): Entry {
  if (!earlier || !("weight" in earlier)) return added;
  return {
    item: added.item,
    time: Math.max(earlier.time, added.time),
    weight: Math.min(earlier.weight + added.weight, MOST_WEIGHT),
    ...(earlier.relative && added.relative && { relative: true }),
  };
}

function idsOf(items: Id | Iterable<Id>): Id[] {
  if (typeof items !== "object" || !items?.[Symbol.iterator]) return [checkId(items, "The item")];
  const ids = Array.from(items, (item, i) => checkId(item, `items[${i}]`));
  checkLimit("items", ids.length, "items");
  return ids;
}

function queryOf(entries: readonly Entry[], halfLife: number): ProfileQuery {
  const now = Date.now();
  const query: ProfileQuery = { history: [], dislikes: [] };
  for (const entry of entries) {
    if ("weight" in entry) {
      // An entry from a device whose clock runs ahead must not grow.
      const age = Math.max(0, now - entry.time);
      const { time, ...liked } = entry;
      query.history.push({ ...liked, weight: entry.weight * 2 ** (-age / halfLife) });
    } else {
      query.dislikes.push(entry.item);
    }
  }
  return query;
}
