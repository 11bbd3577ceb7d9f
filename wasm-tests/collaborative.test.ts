import { readFileSync } from "node:fs";
import { join } from "node:path";
import { configure, importFactors, loadModel, trainRecommender } from "shelfwise";
import { evaluateRecommender } from "shelfwise/evaluate";
import { readInteractions, readSparkModel } from "shelfwise/io";
import { expect, it } from "vitest";
import { ROOT } from "../scripts/shell.js";
import { plantedTastes } from "./support/long-tail.js";
import { plantedLog, subjectOf } from "./support/planted.js";

const interactions = plantedLog(150, 90);
const SPARK_SETTINGS = { regParam: 0.05, alpha: 4 };
const history = ["d0", { item: "d3", weight: 4 }, "d6"];

it.each(["ease", "slim", "wmf", "auto"])("%s explains a score exactly", async (method) => {
  using model = await trainRecommender({ interactions }, { method });
  const [{ item, score }] = await model.recommend({ history });
  const { items } = await model.explain({ history }, item);
  expect(items.reduce((sum, { weight }) => sum + weight, 0)).toBeCloseTo(score, 4);
});

it.each(["ease", "slim", "wmf"])(
  "%s takes weights as confidence, in any unit, and tunes only what is unset",
  async (method) => {
    const options = { method, regularization: method === "wmf" ? 0.05 : 20 };
    using model = await trainRecommender({ interactions }, options);
    expect(model.report.tried).toBeUndefined();
    const best = async (history) => subjectOf((await model.recommend({ history }))[0].item);
    expect(await best([{ item: "d0", weight: 50 }, "d1"])).toBe(0);
    expect(await best(["d0", { item: "d1", weight: 50 }])).toBe(1);
    using doubled = await trainRecommender(
      { interactions: [...interactions, ...interactions] },
      options,
    );
    expect(await doubled.recommend({ user: "u1" })).toEqual(await model.recommend({ user: "u1" }));
  },
);

it("auto reports its trials beside popularity, and repeats the winner without them", async () => {
  using model = await trainRecommender({ interactions });
  const [baseline, ...others] = model.report.tried;
  expect(baseline.method).toBe("popularity");
  expect(new Set(others.map(({ method }) => method))).toEqual(
    new Set(["ease", "wmf", "slim", "auto"]),
  );
  expect(Math.max(...others.map(({ ndcg }) => ndcg))).toBeGreaterThan(1.5 * baseline.ndcg);
  using again = await trainRecommender({ interactions }, model.report.options);
  expect(again.report.tried).toBeUndefined();
  using small = await trainRecommender({ interactions: plantedLog(12, 30) });
  expect(small.report).toMatchObject({ heldOutUsers: 0, method: "ease" });
});

it.each(["auto", "ease", "slim", "wmf"])("%s keeps its file within maxBytes", async (method) => {
  for (const maxBytes of [11_000, 16_000, 30_000]) {
    using model = await trainRecommender({ interactions }, { method, maxBytes });
    expect((await model.save()).length).toBeLessThanOrEqual(maxBytes);
    expect(subjectOf((await model.recommend({ history }))[0].item)).toBe(0);
  }
});

it("keeps an item with few users out of the weights", async () => {
  const secret = ["rare", "d1"].map((item) => ({ user: "one", item }));
  using model = await trainRecommender(
    { interactions: [...interactions, ...secret] },
    { method: "ease", minUsers: 2 },
  );
  expect(model.report.rareItems).toBe(1);
  expect((await model.similar("rare")).every(({ fallback }) => fallback)).toBe(true);
});

it("refuses a method that cannot fit, and names one that can", async () => {
  configure({ memoryLimit: 2 ** 26 });
  const data = { interactions: plantedTastes(2000, 6000, 20).interactions };
  const slim = { method: "slim", minUsers: 1, regularization: 100 };
  await expect(trainRecommender(data, { ...slim, exact: true })).rejects.toThrow('"wmf"');
  // By default it makes no matrix of items × items, which would take 140 MB.
  (await trainRecommender(data, slim)).dispose();
  (
    await trainRecommender(data, { method: "wmf", minUsers: 1, regularization: 0.01, epochs: 1 })
  ).dispose();
  configure();
});

it.each(["ease", "slim"])("%s by blocks ranks as well as by the whole matrix", async (method) => {
  const { interactions, cases } = plantedTastes(2500, 2000, 10);
  const ndcgOf = async (exact) => {
    using model = await trainRecommender({ interactions }, { method, exact, regularization: 50 });
    return (await evaluateRecommender(model, cases, { cutoffs: [100] })).ndcg[100].mean;
  };
  expect(await ndcgOf(false)).toBeGreaterThan(0.98 * (await ndcgOf(true)));
});

it("keeps within maxBytes however long its list of trials", async () => {
  const { interactions } = plantedTastes(400, 200, 10);
  for (const maxBytes of [16_000, 20_000, 28_000]) {
    using model = await trainRecommender({ interactions }, { maxBytes });
    expect((await model.save()).length).toBeLessThanOrEqual(maxBytes);
    expect(model.report.tried.length).toBeGreaterThan(5);
  }
});

it("gives Spark's own scores from a model that Spark saved", async () => {
  const fileAt = (path) => new File([readFileSync(join(ROOT, "web/io/golden/spark", path))], path);
  const parts = [0, 1].map((part) => fileAt(`itemFactors/part-0000${part}.snappy.parquet`));
  using imported = await importFactors(await readSparkModel(parts), SPARK_SETTINGS);
  using model = await loadModel(await imported.save());
  const pairs = await readInteractions(fileAt("pairs.csv"));
  for (const [user, list] of Object.entries(JSON.parse(await fileAt("lists.json").text()))) {
    const own = pairs.filter((pair) => pair.user === user);
    const found = await model.recommend({ history: own }, { includeHistory: true });
    // Two items have the same readers, so their order is a tie.
    expect(found.map(({ score }) => score)).toEqual(
      list.map(({ score }) => expect.closeTo(score, 4)),
    );
    expect(found).toEqual(
      expect.arrayContaining(
        list.map(({ item, score }) => ({ item, score: expect.closeTo(score, 4) })),
      ),
    );
  }
  await expect(
    importFactors({ items: [1, 2], factors: [[1], [1, 2]] }, SPARK_SETTINGS),
  ).rejects.toThrow("factors[1]");
  await expect(importFactors({ items: [1], factors: [[1]] }, {})).rejects.toThrow("regParam");
});

it("ranks an item with no evidence above a negative score, and fallbacks last", async () => {
  const rare = ["rare", "d1"].map((item) => ({ user: "one", item }));
  using model = await trainRecommender(
    { interactions: [...interactions, ...rare] },
    { method: "ease", regularization: 1, popularityPenalty: 0, neighbors: 30 },
  );
  const list = await model.recommend({ history: ["d0"] }, { count: Infinity });
  expect(list.filter(({ fallback }) => fallback)).toEqual([
    expect.objectContaining({ item: "rare" }),
  ]);
  expect(list.at(-1).item).toBe("rare");
  expect([...new Set(list.slice(0, -1).map(({ score }) => Math.sign(score)))]).toEqual([1, 0, -1]);
});

it("refuses a column that has a row's name for it", async () => {
  const columns = { users: [1], items: ["a"], weight: [3] };
  await expect(trainRecommender({ interactions: columns })).rejects.toThrow('Name it "weights"');
});

it("gives Hu's plain ridge its own default, and finds the planted tastes", async () => {
  using model = await trainRecommender({ interactions }, { method: "wmf", ridge: "plain" });
  expect(model.report.options.regularization).toBeGreaterThan(1);
  expect(subjectOf((await model.recommend({ history }))[0].item)).toBe(0);
});
