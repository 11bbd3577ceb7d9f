import { inflateSync } from "node:zlib";
import { ShelfwiseError, importFactors, loadModel, trainRecommender } from "shelfwise";
import { loadRanker } from "shelfwise/rank";
import { describe, expect, it } from "vitest";
import { casesOf } from "../contract/cases.js";
import { nonFinite, plantedData, train } from "../contract/drive.js";
import { plantedDocuments, plantedLog, subjectOf } from "../support/planted.js";
import { SECRET, recovery, withSecrets } from "../support/secrets.js";
import { FIELDS, idsOf, products, trainShop, walks } from "./shop.js";

const catalogueText = (bytes) =>
  inflateSync(bytes.subarray(-Buffer.from(bytes).readUInt32LE(20))).toString();

describe.each(casesOf("recommender"))("$name", (each) => {
  const data = withSecrets(plantedData());

  it("keeps its tastes and its similar items, and gives no history away", async () => {
    using model = await train(each, data);
    const bytes = await model.publish();
    using copy = await loadModel(await model.save());
    expect(Buffer.compare(await copy.publish({ threads: 1 }), bytes)).toBe(0);
    const ranker = await loadRanker(bytes);

    const options = { count: 5, among: data.ordinary };
    for (const history of [["d0", "d3", "d9"], ["d1", "d4"], ["d2"]]) {
      const [ours, full] = [
        ranker.recommend({ history }, options),
        await model.recommend({ history }, options),
      ];
      const onTaste = (list) =>
        list.filter(({ item }) => subjectOf(item) === subjectOf(history[0])).length;
      expect(nonFinite(ours)).toEqual([]);
      if (each.impersonal) expect(idsOf(ours)).toEqual(idsOf(full));
      else expect(onTaste(ours)).toBeGreaterThanOrEqual(onTaste(full) - 1);
    }
    const [near, fullNear] = [
      ranker.similar("d0", { count: 3 }),
      await model.similar("d0", { count: 3 }),
    ];
    expect(idsOf(near)).toEqual(idsOf(fullNear));
    near.forEach(({ score }, at) => expect(score).toBeCloseTo(fullNear[at].score, 1));

    const ask = (history, options) => ranker.recommend({ history }, options);
    for (const kind of each.reads === "items" ? [] : Object.keys(SECRET)) {
      const baseline = await recovery(data, (_, options) => ask([], options), kind);
      expect(await recovery(data, ask, kind)).toBeLessThanOrEqual(baseline + 0.1);
    }
  });
});

describe("the file", () => {
  it("holds the fields that were named, and no user, word or other field", async () => {
    using model = await trainShop();
    const text = catalogueText(await model.publish({ fields: FIELDS }));
    expect(text).toContain("Product 7");
    expect(text).not.toMatch(/secret|"u\d|orbit|garlic/);
    expect(catalogueText(await model.publish())).not.toContain("Product");
    await expect(model.publish({ fields: ["prize"] })).rejects.toMatchObject({
      code: "invalid-option",
      message: expect.stringMatching(/"prize".*price/),
    });
  });

  it.each([
    ["no catalogue", undefined, {}],
    ["a catalogue", plantedDocuments(61), {}],
    ["a catalogue that the method does not read", plantedDocuments(61), { method: "ease" }],
  ])("holds no id that only a few users brought in, with %s", async (_, items, options) => {
    const strays = [1, 2, 3, 4].map((n) => ({ user: `u${n}`, item: "/reset?token=1" }));
    using model = await trainRecommender(
      { interactions: [...plantedLog(90, 60), ...strays], items },
      options,
    );
    const bytes = await model.publish();
    expect(catalogueText(bytes)).not.toContain("token");
    expect((await loadRanker(bytes)).items()).toHaveLength(items ? 61 : 60);
  });

  it("follows added and removed items", async () => {
    using model = await trainShop();
    await model.removeItems(["d3"]);
    await model.addItems([{ id: "new", text: "rocket orbit comet planet", tags: ["space"] }]);
    const ranker = await loadRanker(await model.publish());
    expect(ranker.items()).toEqual(await model.items());
    expect(idsOf(ranker.similar("new", { count: 3 })).map(subjectOf)).toEqual([0, 0, 0]);
  });

  it("is refused for a log that is too small to hide its users", async () => {
    using model = await trainRecommender({ interactions: plantedLog(6, 12) });
    await expect(model.publish()).rejects.toMatchObject({ code: "unsupported" });
  });

  it("carries a private model's guarantee, and its whole catalogue", async () => {
    const privacy = { epsilon: 3, delta: 1e-5 };
    using model = await trainRecommender(
      { interactions: plantedLog(90, 30), items: products(40) },
      { privacy },
    );
    const { report } = await loadRanker(await model.publish());
    expect(report).toMatchObject({ privacy, items: 40 });
  });

  it("serves imported factors, one item, and none", async () => {
    const factors = [
      [1, 0],
      [0.9, 0.1],
      [0, 1],
    ];
    using imported = await importFactors({ items: [1, 2, 3], factors }, { regParam: 0.1 });
    const ranker = await loadRanker(await imported.publish());
    expect(ranker.recommend({ history: ["1"] })[0].item).toBe(2);
    for (const count of [0, 1]) {
      using model = await trainRecommender({ items: plantedDocuments(count) });
      expect((await loadRanker(await model.publish())).recommend({})).toHaveLength(count);
    }
  });
});

describe("maxBytes", () => {
  it("is never passed, and too small a one is told the least", async () => {
    using model = await trainShop({ method: "wmf", factors: 16 }, 300);
    const error = await model.publish({ maxBytes: 100 }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ShelfwiseError);
    const least = Number(/at least (\d+)/.exec(error.message)[1]);
    await expect(model.publish({ maxBytes: least - 1 })).rejects.toThrow(`${least}`);
    for (const room of [0, 5, 300, 2000, 8000, 30_000]) {
      const bytes = await model.publish({ maxBytes: least + room });
      expect(bytes.length).toBeLessThanOrEqual(least + room);
      const list = (await loadRanker(bytes)).recommend({ history: ["d0", "d3", "d6"] });
      expect(list).toHaveLength(10);
      if (room < 8000) continue;
      expect(bytes.length).toBeGreaterThan(least + 0.95 * room);
      expect(idsOf(list).map(subjectOf)).toEqual(Array(10).fill(0));
    }
    expect(model.report.warnings.map(({ code }) => code)).toContain("tight-file");
  });
});

it.each(["auto", "next-item"])("%s keeps what order tells", async (method) => {
  using model = await trainRecommender({ interactions: walks(600, 100) }, { method });
  const ranker = await loadRanker(await model.publish());
  expect(ranker.report.ordered).toBe(true);
  const next = (history) => ranker.recommend({ history, ordered: true })[0].item;
  expect([next(["d10", "d50"]), next(["d50", "d10"])]).toEqual(["d51", "d11"]);
  const asSet = (history) => idsOf(ranker.recommend({ history }));
  expect(asSet(["d10", "d50"])).toEqual(asSet(["d50", "d10"]));
});
