import "fake-indexeddb/auto";
import { readFileSync } from "node:fs";
import { IDBFactory } from "fake-indexeddb";
import fc from "fast-check";
import { openDB } from "idb";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ShelfwiseError } from "../core/errors.js";
import { openProfile } from "./index.js";

const [FIRST, GOLDEN] = [1, 2].map((version) =>
  readFileSync(new URL(`golden/profile-${version}.json`, import.meta.url), "utf8"),
);
const GOLDEN_QUERY = {
  history: [
    { item: 7, weight: 2 },
    { item: "007", weight: 1, relative: true },
  ],
  dislikes: ["__proto__"],
};

let profile;
beforeEach(async () => {
  vi.stubGlobal("indexedDB", new IDBFactory());
  profile = await openProfile();
});
afterEach(() => vi.restoreAllMocks());

test("an item is in the history, disliked, or forgotten", async () => {
  await profile.add(new Set(["a", "b", 7]), { time: 1 });
  await profile.dislike(["b", "c"]);
  await profile.add("c", { weight: 3 });
  await profile.remove("7");
  expect(await (await openProfile()).read()).toEqual({
    history: [
      { item: "a", weight: 1, relative: true },
      { item: "c", weight: 3 },
    ],
    dislikes: ["b"],
  });
  const empty = { history: [], dislikes: [] };
  expect(await (await openProfile("another")).read()).toEqual(empty);
  await profile.erase();
  expect(await profile.read()).toEqual(empty);
});

test.each([FIRST, GOLDEN])(
  "golden export %# loads, decays, and exports in the current format",
  async (text) => {
    await profile.import(new Blob([text]));
    expect(await profile.read()).toEqual(GOLDEN_QUERY);
    expect(await profile.export()).toBe(GOLDEN);
    vi.spyOn(Date, "now").mockReturnValue(1700864000000);
    const { history } = await profile.read({ halfLifeDays: 5 });
    expect(history.map(({ weight }) => weight)).toEqual([0.5, 1]);
  },
);

test("a database of version 1 loads", async () => {
  const database = await openDB("shelfwise-profile:golden", 1, {
    upgrade(created) {
      const entries = created.createObjectStore("entries");
      entries.put({ item: 7, time: 1700000000000, weight: 2 }, "7");
      entries.put({ item: "007", time: 1700864000000, weight: 1 }, "007");
      entries.put({ item: "__proto__", time: 1700432000000, disliked: true }, "__proto__");
    },
  });
  database.close();
  expect(await (await openProfile("golden")).export()).toBe(GOLDEN);
});

test("an import merges, and the later entry wins", async () => {
  await profile.dislike(7);
  await profile.add("007", { weight: 9, time: new Date(0) });
  await profile.import(GOLDEN);
  await profile.import(GOLDEN);
  expect(await profile.read()).toEqual({
    history: [{ item: "007", weight: 1, relative: true }],
    dislikes: ["__proto__", 7],
  });
});

test("a later release's export or database is refused by name", async () => {
  const newer = { code: "newer-format" };
  await expect(profile.import(GOLDEN.replace('"version":2', '"version":3'))).rejects.toMatchObject(
    newer,
  );
  (await openDB("shelfwise-profile:default", 3)).close();
  await expect(profile.read()).rejects.toMatchObject(newer);
});

test("an altered export loads, or is refused and changes nothing", async () => {
  const edit = fc.tuple(
    fc.nat(GOLDEN.length),
    fc.nat(8),
    fc.oneof(fc.constantFrom("null", "-", "e999"), fc.string()),
  );
  const property = fc.asyncProperty(edit, async ([at, removed, inserted]) => {
    await profile.erase();
    const error = await profile
      .import(GOLDEN.slice(0, at) + inserted + GOLDEN.slice(at + removed))
      .catch((thrown) => thrown);
    const { history, dislikes } = await profile.read({ halfLifeDays: 30 });
    expect(history.every(({ weight }) => weight >= 0 && weight < Infinity)).toBe(true);
    if (!error) return;
    expect(error).toBeInstanceOf(ShelfwiseError);
    expect([...history, ...dislikes]).toEqual([]);
  });
  await fc.assert(property, { seed: 7, numRuns: Number(process.env.SHELFWISE_FUZZ_RUNS ?? 60) });
});

test("bad input is refused whole", async () => {
  await expect(profile.add(["a", NaN])).rejects.toThrow("items[1] must be a string");
  await expect(profile.add("a", { wieght: 2 })).rejects.toMatchObject({ code: "invalid-option" });
  await expect(profile.add("a", { time: new Date(NaN) })).rejects.toThrow(/"time"/);
  expect((await profile.read()).history).toEqual([]);
});

test("without IndexedDB, opening says so", async () => {
  vi.stubGlobal("indexedDB", undefined);
  await expect(openProfile()).rejects.toMatchObject({ code: "storage-failed" });
});

test("entries are in order of last use, also within one millisecond", async () => {
  vi.spyOn(Date, "now").mockReturnValue(5);
  await profile.add(["z", "m", "a"]);
  await profile.add("m");
  const order = async (from) => (await from.read()).history.map(({ item }) => item);
  expect(await order(profile)).toEqual(["z", "a", "m"]);
  const copy = await openProfile("copy");
  await copy.import(await profile.export());
  expect(await order(copy)).toEqual(["z", "a", "m"]);
});

test("with accumulate, a view does not erase a purchase", async () => {
  await profile.add("bought", { weight: 5 });
  await profile.dislike("changed");
  await profile.add(["seen", "seen", "changed", "bought"], { accumulate: true });
  expect(await profile.read()).toEqual({
    history: [
      { item: "seen", weight: 2, relative: true },
      { item: "changed", weight: 1, relative: true },
      { item: "bought", weight: 6 },
    ],
    dislikes: [],
  });
});

test("a full quota is named", async () => {
  vi.spyOn(IDBObjectStore.prototype, "put").mockImplementation(() => {
    throw new DOMException("", "QuotaExceededError");
  });
  await expect(profile.add("a")).rejects.toThrow("failed (QuotaExceededError)");
});
