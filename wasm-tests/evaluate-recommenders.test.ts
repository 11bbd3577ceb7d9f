import { trainRecommender } from "shelfwise";
import {
  compareRecommenders,
  evaluateRecommender,
  hitAt,
  ndcgAt,
  recallAt,
  splitByUsers,
} from "shelfwise/evaluate";
import { describe, expect, it } from "vitest";
import { withModel } from "./contract/drive.js";
import { plantedLog } from "./support/planted.js";

describe("the metrics", () => {
  const ranked = ["a", 7, "c", "d"];

  it("match values worked by hand", () => {
    expect(recallAt(ranked, ["7", "d", "z"], 2)).toBe(1 / 2);
    expect(recallAt(ranked, ["7", "d", "z"], 10)).toBe(2 / 3);
    expect(ndcgAt(ranked, [7, "d"], 4)).toBeCloseTo((0.63093 + 0.430677) / 1.63093, 5);
    expect([hitAt(ranked, [7], 1), hitAt(ranked, [7], 2)]).toEqual([0, 1]);
    expect([recallAt(ranked, [], 3), ndcgAt([], ["a"], 3)]).toEqual([0, 0]);
    expect(() => ndcgAt(ranked, ["a"], 0)).toThrow("k must be");
  });
});

describe("evaluateRecommender", () => {
  // By popularity the order is a, b, c, d.
  const interactions = [..."aaaabbbccd"].map((item, user) => ({ user, item }));
  const evaluate = (cases, options) =>
    withModel(trainRecommender({ interactions }, { method: "popularity" }), (model) =>
      evaluateRecommender(model, cases, options),
    );

  it("gives means, standard errors, coverage and results by history length", async () => {
    const cases = [
      { history: ["a"], targets: ["b"] },
      { history: ["d"], targets: ["b"] },
      { history: ["a", "b"], targets: ["d"], among: ["d"] },
      { user: 9, targets: ["unknown"] },
    ];
    const result = await evaluate(cases, { cutoffs: [1, 2], historyLengths: [1, 2] });
    expect(result.hitRate[1]).toEqual({ mean: 0.5, standardError: expect.closeTo(0.288675, 5) });
    expect(result.recall[2].mean).toBe(0.75);
    expect(result.coverage).toEqual({ 1: 0.75, 2: 1 });
    expect(result.byHistoryLength).toMatchObject([
      { from: 1, to: 1, cases: 2, hitRate: { 1: { mean: 0.5 } } },
      { from: 2, to: 2, cases: 1, hitRate: { 1: { mean: 1 } } },
    ]);
  });

  it("names a bad case", async () => {
    await expect(evaluate([{ history: [], targets: [] }])).rejects.toThrow("cases[0].targets");
  });
});

describe("compareRecommenders", () => {
  it("puts the methods that learn planted tastes above the baseline that it adds", async () => {
    const seen = new Set();
    const { results, skipped } = await compareRecommenders(
      { interactions: plantedLog(150, 60) },
      { methods: ["ease", { method: "wmf", minUsers: 2 }], onProgress: (p) => seen.add(p.method) },
    );
    expect([skipped, [...seen]]).toEqual([[], ["ease", "wmf", "popularity"]]);
    expect(results[2].method).toBe("popularity");
    expect(results[1].ndcg[10].mean).toBeGreaterThan(1.5 * results[2].ndcg[10].mean);
    expect(results.find(({ method }) => method === "wmf").report.options.minUsers).toBe(2);
  });

  it("takes a split that was made for it", async () => {
    const interactions = plantedLog(60, 60);
    const [own, given] = await Promise.all(
      ["users", splitByUsers(interactions)].map((split) =>
        compareRecommenders({ interactions }, { methods: ["ease"], split }),
      ),
    );
    expect(given.results[0].ndcg).toEqual(own.results[0].ndcg);
  });

  it("replays a log with times, beside what is trending", async () => {
    // Ten items have most of the rows, and five others all the recent ones.
    const interactions = Array.from({ length: 3000 }, (_, row) => ({
      user: Math.floor(row / 2),
      item: row < 2200 ? `old ${row % 10}` : `new ${row % 5}`,
      time: row < 2200 ? row : 10 * row,
    }));
    const { results, verdict, design } = await compareRecommenders(
      { interactions },
      { methods: [], cutoffs: [15] },
    );
    expect(design).toMatchObject({
      split: "replay",
      cases: 600,
      testedUsers: 300,
      trainingInteractions: 2400,
    });
    const list = await withModel(
      trainRecommender({ interactions: interactions.slice(0, 2400) }, { method: "popularity" }),
      (model) => model.trending({ count: 15 }),
    );
    const gains = interactions.slice(2400).map(({ item }, row) => {
      const had = row % 2 ? interactions[2399 + row].item : undefined;
      return ndcgAt(
        list.map((each) => each.item).filter((each) => each !== had),
        [item],
        15,
      );
    });
    expect(results.find(({ method }) => method === "trending").score.mean).toBeCloseTo(
      gains.reduce((a, b) => a + b) / 600,
      6,
    );
    expect(results.map(({ name }) => name).sort()).toEqual(["popularity", "trending"]);
    expect(verdict.metric).toBe("NDCG@15");
  });
});
