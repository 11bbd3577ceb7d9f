// What stays on the device: libraries' files, and the settings and edits of each. Picks are in profiles.
import { signal } from "@preact/signals";
import { type DBSchema, type IDBPDatabase, deleteDB, openDB } from "idb";
import { messageOf } from "./job.js";
import type { Library, Source } from "./library.js";

const DATABASE = "shelfwise-demo";
const PROFILES = "shelfwise-profile:";

export interface Listing {
  key: string;
  name: string;
  items: number;
}

interface Schema extends DBSchema {
  listings: { key: string; value: Listing };
  sources: {
    key: string;
    value: Omit<Source, "files"> & { files: { path: string; bytes: ArrayBuffer }[] };
  };
  /** One record for each setting, so that two tabs overwrite only what both change. */
  settings: { key: [library: string, name: string]; value: { name: string; value: unknown } };
}

export const listings = signal<Listing[]>([]);
export const storageProblem = signal<string | undefined>(undefined);
export const profileName = (key: string) => `demo:${key}`;
/** Release 1 kept picks under a library's label. */
export const earlierProfileName = (label: string) => `demo ${label}`;

let connection: Promise<IDBPDatabase<Schema>> | undefined;

function connect(): Promise<IDBPDatabase<Schema>> {
  return openDB<Schema>(DATABASE, 1, {
    upgrade(database) {
      for (const name of ["listings", "sources", "settings"] as const)
        database.createObjectStore(name);
    },
    blocking() {
      void connection?.then((database) => database.close());
      connection = undefined;
    },
  });
}

/** The page works without storage, and says that nothing will last. */
async function stored<Value>(action: (database: IDBPDatabase<Schema>) => Promise<Value>) {
  try {
    return await action(await (connection ??= connect()));
  } catch (error) {
    storageProblem.value = `This browser could not keep your files and changes, so a reload may lose them. ${messageOf(error)}`;
  }
}

const settingsOf = (key: string) => IDBKeyRange.bound([key], [key, []]);

export const writeSetting = (key: string, name: string, value: unknown) =>
  stored((database) => database.put("settings", { name, value }, [key, name]));

export async function readSettings(key: string): Promise<Map<string, unknown>> {
  const records = await stored((database) => database.getAll("settings", settingsOf(key)));
  return new Map(records?.map(({ name, value }) => [name, value]));
}

export async function readListings(): Promise<void> {
  const all = (await stored((database) => database.getAll("listings"))) ?? [];
  listings.value = all.sort((a, b) => a.name.localeCompare(b.name));
}

export async function writeLibrary({ key, name, items, source }: Library): Promise<void> {
  if (!source) return;
  await stored(async (database) => {
    const files = await Promise.all(
      source.files.map(async (file) => ({ path: file.name, bytes: await file.arrayBuffer() })),
    );
    await database.put("sources", { ...source, files }, key);
    await database.put("listings", { key, name, items: items.length }, key);
  });
  await readListings();
}

export async function readSource(key: string): Promise<Source | undefined> {
  const source = await stored((database) => database.get("sources", key));
  return (
    source && { ...source, files: source.files.map(({ path, bytes }) => new File([bytes], path)) }
  );
}

export async function deleteLibrary(key: string): Promise<void> {
  await stored(async (database) => {
    await database.delete("listings", key);
    await database.delete("sources", key);
    await database.delete("settings", settingsOf(key));
    await deleteDB(PROFILES + profileName(key));
  });
  await readListings();
}

/** The names of the demo's profiles on this device. */
export async function profileNames(): Promise<string[]> {
  const prefixes = [profileName(""), earlierProfileName("")].map((start) => PROFILES + start);
  return (await indexedDB.databases())
    .map(({ name = "" }) => name)
    .filter((name) => prefixes.some((prefix) => name.startsWith(prefix)))
    .map((name) => name.slice(PROFILES.length));
}

export async function deleteEverything(): Promise<void> {
  const profiles = (await profileNames()).map((name) => PROFILES + name);
  await Promise.all([DATABASE, ...profiles].map((name) => deleteDB(name)));
  listings.value = [];
}
