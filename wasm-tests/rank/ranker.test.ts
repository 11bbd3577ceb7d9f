// The ranker's filters, dislikes and diversity, held to the full model's.
import { ShelfwiseError, trainRecommender } from "shelfwise";
import { loadRanker } from "shelfwise/rank";
import { afterAll, describe, expect, it } from "vitest";
import { rankerSize } from "../../scripts/download-size.js";
import { plantedLog, subjectOf } from "../support/planted.js";
import { FIELDS, idsOf, trainShop } from "./shop.js";

const model = await trainShop({ method: "ease" });
const ranker = await loadRanker(await model.publish({ fields: [...FIELDS, "cost"] }));
afterAll(() => model.dispose());

const history = ["d0", "d3", "d6", "d9", "d12", "d1"];
const shared = (a, b) => idsOf(a).filter((id) => idsOf(b).includes(id)).length / (b.length || 1);
const bySubject = (list) =>
  [0, 1, 2].map((s) => list.filter(({ item }) => subjectOf(item) === s).length);
const withoutScores = (list) => list.map(({ score, ...rest }) => rest);

describe.each([
  {},
  { count: 0 },
  { count: Infinity },
  { among: [] },
  { among: new Set(["d0", "d4", "d15", "unknown"]) },
  { exclude: ["d15", "d18", "unknown"], count: 100 },
  { where: { category: ["space", "music"], price: { min: 10, max: 25 } }, count: 20 },
  { perGroup: 1, count: 100 },
  { perGroup: 2, where: { category: "space" } },
])("with %o", (options) => {
  it("trending and an empty history give the full model's lists", async () => {
    for (const ask of [
      (m) => m.trending(options),
      (m) => m.recommend({ history: ["unknown"] }, options),
    ]) {
      const [ours, full] = [ask(ranker), await ask(model)];
      expect(withoutScores(ours)).toEqual(withoutScores(full));
      ours.forEach(({ score }, at) => expect(score).toBeCloseTo(full[at].score, 3));
    }
  });

  it("recommend and similar give its lists, but for rounding", async () => {
    for (const ask of [(m) => m.recommend({ history }, options), (m) => m.similar("d3", options)]) {
      const [ours, full] = [ask(ranker), await ask(model)];
      expect(ours).toHaveLength(full.length);
      expect(new Set(idsOf(ours)).size).toBe(ours.length);
      expect(ours.map(({ score }) => score)).toEqual(
        ours.map(({ score }) => score).sort((a, b) => b - a),
      );
      if (full.length > 0) expect(shared(ours, full)).toBeGreaterThanOrEqual(0.75);
    }
  });
});

it.each([
  [{ dislikes: ["d15"] }, {}],
  [{ dislikes: ["d15", "d18", "d21", "d24", "d27", "d30", "d33", "d36"] }, {}],
  [{}, { diversity: 0.5 }],
  [{}, { diversity: 1 }],
  [{}, { includeHistory: true }],
  [{ history: [{ item: "d0", weight: 0 }, { item: "d1", weight: 50 }, "d2"] }, {}],
])("%j with %j moves the list as it moves the full model's", async (more, options) => {
  const query = { history, ...more };
  const [ours, full] = [ranker.recommend(query, options), await model.recommend(query, options)];
  expect(shared(ours, full)).toBeGreaterThanOrEqual(0.7);
  bySubject(ours).forEach((count, s) =>
    expect(Math.abs(count - bySubject(full)[s])).toBeLessThan(2),
  );
  expect(idsOf(ours).filter((id) => query.dislikes?.includes(id))).toEqual([]);
});

it("dislikes and diversity do change the list", () => {
  const onSpace = (query, options?) =>
    bySubject(ranker.recommend({ history, ...query }, options))[0];
  const dislikes = ["d15", "d18", "d21", "d24", "d27", "d30", "d33", "d36"];
  const scoreOf = (query) => ranker.recommend({ history, ...query }, { among: ["d39"] })[0].score;
  expect(scoreOf({ dislikes })).toBeLessThan(0.7 * scoreOf({}));
  expect(onSpace({}, { diversity: 1 })).toBeLessThan(onSpace({}));
});

it("explains a score by its terms", () => {
  const [{ item, score }] = ranker.recommend({ history });
  const { items } = ranker.explain({ history }, item);
  expect(items.reduce((sum, { weight }) => sum + weight, 0)).toBeCloseTo(score, 5);
  expect(subjectOf(items[0].item)).toBe(0);
  expect(ranker.explain({ history }, item, { count: 2 }).items).toEqual(items.slice(0, 2));
});

it("reads a weight in the log's unit, unless it is relative", async () => {
  const interactions = plantedLog(90, 60).map((row) => ({ ...row, weight: 20 }));
  using heavy = await trainRecommender({ interactions }, { method: "ease" });
  const own = await loadRanker(await heavy.publish());
  const list = (entry) => own.recommend({ history: [entry, "d1"] });
  expect(list({ item: "d0", weight: 20 })).toEqual(list("d0"));
  expect(list({ item: "d0", weight: 1, relative: true })).toEqual(list("d0"));
});

it("is not changed through its results", () => {
  ranker.trending()[0].fields.price = -1;
  expect(ranker.trending()[0].fields.price).not.toBe(-1);
});

it.each([
  ["unsupported", /user/, () => ranker.recommend({ user: "u1" })],
  ["unsupported", /document/, () => ranker.recommend({ history: [{ text: "orbit" }] })],
  ["unsupported", /document/, () => ranker.similar({ text: "orbit" })],
  ["unknown-id", /"nope"/, () => ranker.similar("nope")],
  ["unknown-id", /"nope"/, () => ranker.explain({ history }, "nope")],
  ["invalid-input", /query/, () => ranker.recommend(history)],
  ["invalid-input", /history/, () => ranker.recommend({ history: "d0" })],
  ["invalid-input", /history/, () => ranker.recommend({ history: [null] })],
  ["invalid-input", /weight/, () => ranker.recommend({ history: [{ item: "d0", weight: -1 }] })],
  ["invalid-input", /"count"/, () => ranker.recommend({ history, count: 3 })],
  ["invalid-option", /"cuont".*count/, () => ranker.trending({ cuont: 3 })],
  ["invalid-option", /"count"/, () => ranker.trending({ count: "3" })],
  ["invalid-option", /"diversity"/, () => ranker.recommend({ history }, { diversity: 2 })],
  ["invalid-option", /"colour"/, () => ranker.trending({ where: { colour: "red" } })],
])("refuses with %s, naming %s", (code, message, call) => {
  expect(call).toThrow(message);
  expect(call).toThrow(expect.objectContaining({ code }));
  expect(call).toThrow(ShelfwiseError);
});

it("takes at most 6 KB", async () => {
  expect((await rankerSize()).alone).toBeLessThanOrEqual(6000);
});
