import { readFileSync } from "node:fs";
import { configure, engineInfo, loadModel, trainRecommender } from "shelfwise";
import { evaluateSimilar } from "shelfwise/evaluate";
import { afterEach, describe, expect, it } from "vitest";
import { readSafetensors } from "../web/format/safetensors.js";
import { idsOf, simulatedPosts } from "./support/catalogues.js";
import { plantedDocuments, plantedLog, seededRandom } from "./support/planted.js";

const posts = simulatedPosts(240);
const codesOf = ({ report }) => report.warnings.map(({ code }) => code);
const textOf = async (model) => Buffer.from(await model.save()).toString("latin1");

describe("sync", () => {
  it("starts empty, and says what it added, changed and removed", async () => {
    using model = await trainRecommender({ items: [] });
    expect(await model.recommend({ history: ["a"] })).toEqual([]);
    expect([await model.search("rye"), await model.duplicates(), await model.topics()]).toEqual([
      [],
      [],
      [],
    ]);
    using stale = await loadModel(await model.save());

    const [a, b, c] = ["rye bread", "rye loaf", "comet tail"].map((text, n) => ({
      id: "abc"[n],
      text,
    }));
    expect(await model.sync([a, b, c])).toEqual({
      added: ["a", "b", "c"],
      changed: [],
      removed: [],
    });
    const notes = [
      { ...a, fields: { pinned: true } },
      { ...c, text: "rye starter" },
      { id: 4, text: "" },
    ];
    expect(await model.sync(notes)).toEqual({ added: [4], changed: ["a", "c"], removed: ["b"] });
    expect(await model.sync(notes)).toEqual({ added: [], changed: [], removed: [] });
    expect(await model.similar("c", { count: 1 })).toMatchObject([
      { item: "a", fields: { pinned: true } },
    ]);

    await stale.sync(notes);
    expect(await stale.similar("c")).toEqual(await model.similar("c"));
    expect((await model.sync([])).removed).toEqual(["a", "c", 4]);
    expect(await textOf(model)).not.toContain("starter");
  });

  it("trains on blank notes, but not on nothing or on text under another key", async () => {
    using model = await trainRecommender({ items: [{ id: "a", text: "" }] });
    await model.addItems([{ id: "b", body: "rye" }]);
    expect(codesOf(model)).toEqual(["nothing-to-read"]);
    await expect(trainRecommender({})).rejects.toThrow("nothing to train on");
    await expect(trainRecommender({ items: [{ id: "a", body: "rye" }] })).rejects.toThrow('"body"');
    await expect(model.sync([{ text: "rye" }])).rejects.toThrow("has no id");
    expect(await model.items()).toEqual(["a", "b"]);
  });

  it("reads nothing that is unchanged, after saving too", async () => {
    using trained = await trainRecommender({ items: posts }, { iterations: 20 });
    const bytes = await trained.save();
    using model = await loadModel(bytes);
    const phases: string[] = [];
    await model.sync(posts, { onProgress: ({ phase }) => phases.push(phase) });
    await model.addItems([posts[3]]);
    expect(phases).toEqual(["done"]);
    expect(await model.save()).toEqual(bytes);
  });

  it("brings a file of the first version up to date", async () => {
    using model = await loadModel(
      readFileSync(new URL("golden/version-1/auto-items.safetensors", import.meta.url)),
    );
    const items = plantedDocuments(18).map((item, n) => ({ ...item, title: `Part ${n}` }));
    expect((await model.search("comet")).length).toBeGreaterThan(0);
    expect((await model.sync(items)).changed).toHaveLength(18);
    expect((await model.sync(items)).changed).toEqual([]);
    expect((await model.search("part 7"))[0].item).toBe("d7");
  });
});

describe("additions", () => {
  it.each([0, 5, 120])(
    "give the same file however they are batched, from %i items",
    async (start) => {
      const added = [
        ...posts.slice(start, start + 30),
        ...["herd", "foal"].map((id) => ({ id, text: `wild zebra ${id}` })),
      ];
      const files: Uint8Array[] = [];
      for (const size of [1, 7, 32]) {
        using model = await trainRecommender({ items: posts.slice(0, start) }, { iterations: 20 });
        for (let at = 0; at < added.length; at += size)
          await model.addItems(added.slice(at, at + size));
        expect((await model.similar("herd"))[0].item).toBe("foal");
        files.push(await model.save());
      }
      expect(new Set(files.map((file) => Buffer.from(file).toString("hex"))).size).toBe(1);
    },
  );

  it("keep a grown model as good as tf-idf, and say when to retrain", async () => {
    using model = await trainRecommender({ items: posts.slice(0, 5) });
    await model.addItems(posts.slice(5, 50));
    expect(codesOf(model)).toEqual([]);
    await model.sync(posts);
    expect(codesOf(model)).toEqual(["retrain"]);
    using plain = await trainRecommender({ items: posts }, { method: "tf-idf" });
    const precisionOf = async (each) =>
      (await evaluateSimilar(each, { labels: posts }, { count: 10 })).precision.mean;
    expect(await precisionOf(model)).toBeGreaterThanOrEqual(await precisionOf(plain));
  });

  it.each(["auto", "tf-idf"])(
    "bring vectors to %s, and may replace them all with longer ones",
    async (method) => {
      using model = await trainRecommender({ items: posts.slice(0, 9) }, { method });
      const withVectors = (vectors) => vectors.map((vector, n) => ({ id: `v${n}`, vector }));
      await model.addItems(
        withVectors([
          [1, 0],
          [0, 1],
          [1, 0.1],
        ]),
      );
      expect((await model.similar("v0"))[0]).toMatchObject({ item: "v2" });
      await model.addItems(
        withVectors([
          [1, 0, 0],
          [1, 0, 0.1],
          [0, 1, 0],
        ]),
      );
      expect((await model.similar("v0"))[0].item).toBe("v1");
    },
  );

  it("warn of vectors that the method does not read", async () => {
    using model = await trainRecommender({ items: posts.slice(0, 9) }, { method: "prdc" });
    await model.addItems([{ id: "v", text: "rye", vector: [1] }]);
    expect(codesOf(model)).toEqual(["ignored-vectors"]);
  });

  it("keep the rounding that `maxBytes` asked for, and warn once the file is over it", async () => {
    const random = seededRandom(1);
    const items = posts.map((post) => ({ ...post, vector: Array.from({ length: 128 }, random) }));
    const data = { items: items.slice(0, 150) };
    using free = await trainRecommender(data, { iterations: 20 });
    const maxBytes = (await free.save({ precision: "int8" })).length + 8000;
    using model = await trainRecommender(data, { iterations: 20, maxBytes });
    const before = (await model.save()).length;
    await model.addItems([items[150]]);
    expect((await model.save()).length).toBeLessThan(before + 1000);
    expect(codesOf(model)).toEqual([]);
    await model.addItems(items);
    expect((await model.save()).length).toBeGreaterThan(maxBytes);
    expect(codesOf(model)).toEqual(["over-max-bytes"]);
  });
});

describe("a removed or replaced item", () => {
  const secret = {
    id: "d1",
    title: "The Whistleblower",
    text: "zanzibar offshore ledger zanzibar comet",
    tags: ["confidential"],
  };
  const items = plantedDocuments(30).with(1, secret);
  const interactions = plantedLog(90, 30);

  it.each([
    ["auto", { items }],
    ["auto", { items, interactions }],
    ["ctr-tags", { items, interactions }],
    ["tf-idf", { items }],
    ["topic-clusters", { items }],
    ["topic-compression", { items }],
  ])("leaves no word, tag or title in the file of %s (%#)", async (method, data) => {
    using model = await trainRecommender(data, { method });
    await model.addItems([
      { id: "late", title: "Our Merger", text: "quokka memo", tags: ["embargoed"] },
    ]);
    const traces = /zanzibar|offshor|ledger|whistleblow|confidential|quokka|merger|embargoed/i;
    expect(await textOf(model)).toMatch(traces);
    await model.removeItems(["d1"]);
    await model.addItems([{ id: "late", text: "comet" }]);
    expect(await textOf(model)).not.toMatch(traces);
    using loaded = await loadModel(await model.save());
    const query = { history: ["d0", { text: "comet violin" }] };
    expect(await loaded.recommend(query)).toEqual(await model.recommend(query));
  });

  it("leaves no tokens in the topics, from which its words could be counted", async () => {
    using model = await trainRecommender(
      { items: plantedDocuments(30) },
      { text: { mergeCopies: false } },
    );
    await model.removeItems(["d0", "d1"]);
    const { tensors } = readSafetensors(await model.save(), () => {});
    const [, { bytes }] =
      [...tensors].find(([name]) => name.endsWith("term_topics/0/values")) ?? [];
    const tokens = new Float32Array(bytes.slice().buffer).reduce((sum, count) => sum + count);
    expect(tokens).toBeCloseTo(28 * 16, 1);
  });

  it("leaves nothing in the order of the words that stay", async () => {
    const files: string[] = [];
    for (const text of ["wombat emu dingo", "dingo wombat emu"]) {
      using model = await trainRecommender({ items: [] });
      await model.addItems([
        { id: "gone", text },
        { id: "stays", text: "emu dingo wombat" },
      ]);
      await model.removeItems(["gone"]);
      files.push(await textOf(model));
    }
    expect(files[0]).toBe(files[1]);
  });
});

describe("memory", () => {
  afterEach(() => configure());
  const items = simulatedPosts(6000);

  it("refuses a change that would not fit, and leaves the model whole", async () => {
    configure({ memoryLimit: 34e6, threads: 1 });
    using model = await trainRecommender({ items: items.slice(0, 500) }, { iterations: 5 });
    const many = Array.from({ length: 4 }, (_, copy) =>
      items.map((item) => ({ ...item, id: `${copy}${item.id}` })),
    );
    await expect(model.addItems(many.flat())).rejects.toThrow("needs about");
    expect((await engineInfo()).memory.peak).toBeLessThan(34e6);
    expect(await model.items()).toHaveLength(500);
  });

  it("refuses a hybrid whose log's side would not fit before it reads the text", async () => {
    configure({ memoryLimit: 60e6, threads: 1 });
    const random = seededRandom(1);
    const interactions = Array.from({ length: 60_000 }, (_, row) => ({
      user: row % 3000,
      item: `p${Math.floor(6000 * random())}`,
    }));
    const phases: string[] = [];
    const onProgress = ({ phase }) => phases.push(phase);
    const blend = [{ method: "ease" as const, weight: 1 }];
    await expect(trainRecommender({ items, interactions }, { blend, onProgress })).rejects.toThrow(
      "needs about",
    );
    expect(phases).not.toContain("text");
  });

  it("does not copy the catalogue for a query with a document", async () => {
    using trained = await trainRecommender({ items }, { method: "tf-idf" });
    const bytes = await trained.save();
    configure({ threads: 1 });
    using model = await loadModel(bytes);
    const before = (await engineInfo()).memory.peak;
    expect(idsOf(await model.recommend({ history: [{ text: items[0].text }] }))[0]).toBe("p0");
    expect((await engineInfo()).memory.peak).toBe(before);
  });
});
