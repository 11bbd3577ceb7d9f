import { type DBSchema, type IDBPDatabase, type IDBPObjectStore, openDB } from "idb";
import { ShelfwiseError, messageOf } from "../core/errors.js";
import { type Entry, VERSION, fromVersion1, newerFormat } from "./format.js";

/** One record for each item, keyed by its id as text, so that two tabs never rewrite a shared list. */
interface Schema extends DBSchema {
  /** `turn` orders the entries that have the same time. */
  entries: { key: string; value: Entry & { turn?: number }; indexes: { time: number } };
}

export type Entries = IDBPObjectStore<Schema, ["entries"], "entries", "readwrite">;

export const keyOf = ({ item }: Pick<Entry, "item">) => String(item);

/** Stores entries in place of any for the same items, each after all that have its time. */
export async function putInOrder(entries: Entries, added: Entry[]): Promise<void> {
  const times = [...new Set(added.map(({ time }) => time))];
  const equals = await Promise.all(times.map((time) => entries.index("time").getAll(time)));
  const last = equals.flat().reduce((most, { turn = 0 }) => Math.max(most, turn), 0);
  await Promise.all(
    added.map((entry, i) => entries.put({ ...entry, turn: last + 1 + i }, keyOf(entry))),
  );
}

/** A profile's database. It reconnects after the browser or another tab has closed it. */
export class Store {
  #connection: Promise<IDBPDatabase<Schema>> | undefined;

  constructor(readonly name: string) {}

  /** Oldest first. */
  async read(): Promise<Entry[]> {
    const entries = await this.use((database) => database.getAll("entries"));
    return entries
      .sort((a, b) => a.time - b.time || (a.turn ?? 0) - (b.turn ?? 0))
      .map(({ turn, ...entry }) => entry);
  }

  /** Makes the change wholly or not at all, and then tells every tab. */
  async write(change: (entries: Entries) => Promise<unknown>): Promise<void> {
    await this.use(async (database) => {
      const transaction = database.transaction("entries", "readwrite");
      await Promise.all([transaction.done, change(transaction.store)]);
    });
    const channel = new BroadcastChannel(this.name);
    channel.postMessage(null);
    channel.close();
  }

  subscribe(listener: () => void): () => void {
    const channel = new BroadcastChannel(this.name);
    channel.onmessage = () => listener();
    return () => channel.close();
  }

  async use<T>(action: (database: IDBPDatabase<Schema>) => T | Promise<T>): Promise<T> {
    try {
      return await action(await (this.#connection ??= this.#connect()));
    } catch (cause) {
      this.#disconnect();
      if (cause instanceof DOMException && cause.name === "VersionError") throw newerFormat();
      throw new ShelfwiseError(
        "storage-failed",
        `The profile's storage failed (${cause instanceof Error ? `${cause.name} ${cause.message}`.trim() : messageOf(cause)}). It needs a browser that lets this site use IndexedDB, and free space.`,
        { cause },
      );
    }
  }

  #connect(): Promise<IDBPDatabase<Schema>> {
    return openDB<Schema>(this.name, VERSION, {
      upgrade(database, earlier, _, transaction) {
        const entries =
          earlier === 0
            ? database.createObjectStore("entries")
            : transaction.objectStore("entries");
        entries.createIndex("time", "time");
        // A failure aborts the upgrade, and so fails the opening.
        entries
          .getAll()
          .then((all) =>
            Promise.all(all.map((entry) => entries.put(fromVersion1(entry), keyOf(entry)))),
          )
          .catch(() => undefined);
      },
      // Staying open would stall a later release's upgrade in another tab.
      blocking: () => this.#disconnect(),
      terminated: () => this.#disconnect(),
    });
  }

  #disconnect(): void {
    this.#connection?.then((database) => database.close()).catch(() => undefined);
    this.#connection = undefined;
  }
}
