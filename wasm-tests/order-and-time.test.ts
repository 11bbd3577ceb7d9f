import { loadModel, trainRecommender } from "shelfwise";
import { describe, expect, it } from "vitest";
import { plantedDocuments, plantedLog, seededRandom, subjectOf } from "./support/planted.js";
import { SECRET, recovery, withSecrets } from "./support/secrets.js";
import { DAY, ringLog, staleLog } from "./support/visits.js";

const idsOf = (list) => list.map(({ item }) => item);
const codesOf = ({ report }) => report.warnings.map(({ code }) => code);
const interactions = ringLog(600, 60);
const next = async (model, history) => (await model.recommend({ history, ordered: true }))[0].item;

describe("order", () => {
  it.each([
    ["next-item", { interactions }, { method: "next-item" }],
    ["auto", { interactions }, {}],
    ["auto with a catalogue", { interactions, items: plantedDocuments(60) }, {}],
  ])("%s follows the latest item, explains it, and repeats and saves", async (_, data, options) => {
    using model = await trainRecommender(data, options);
    expect(await next(model, ["d40", "d20", "d5"])).toBe("d6");
    expect(await next(model, ["d5", "d20", "d40"])).toBe("d41");
    const asSet = await model.recommend({ history: ["d40", "d20", "d5"] });
    expect(await model.recommend({ history: ["d5", "d20", "d40"] })).toEqual(asSet);

    const query = { history: ["d20", "d5"], ordered: true };
    const list = await model.recommend(query);
    const { items } = await model.explain(query, "d6");
    expect(idsOf(items)).toEqual(["d5", "d20"]);
    expect(items[0].weight + items[1].weight).toBeCloseTo(list[0].score, 4);
    expect(await model.recommendMany([{ history: ["d40", "d20", "d5"] }, query])).toEqual([
      asSet,
      list,
    ]);

    using loaded = await loadModel(await model.save());
    expect(await loaded.recommend(query)).toEqual(list);
    using again = await trainRecommender(data, { ...model.report.options, threads: 1 });
    expect(again.report.tried ?? []).toEqual([]);
    expect(await again.recommend(query)).toEqual(list);
  });

  it("auto ranks a set as it does without times, and keeps within maxBytes", async () => {
    const untimed = interactions.map(({ user, item }) => ({ user, item }));
    using model = await trainRecommender({ interactions }, { maxBytes: 40_000 });
    using plain = await trainRecommender({ interactions: untimed }, { maxBytes: 40_000 });
    expect(model.report.options.nextItem).toBeDefined();
    expect((await model.save()).length).toBeLessThanOrEqual(40_000);
    const query = { history: ["d5", "d20"] };
    expect(idsOf(await model.recommend(query))).toEqual(idsOf(await plain.recommend(query)));
  });

  it("auto leaves it out where it tells nothing", async () => {
    using model = await trainRecommender({ interactions: ringLog(600, 60, false) });
    expect(model.report.options.nextItem).toBeUndefined();
    const history = ["d5", "d20"];
    expect(await model.recommend({ history, ordered: true })).toEqual(
      await model.recommend({ history }),
    );
  });

  it("auto's ordered queries reach new items, and give no reader away", async () => {
    const data = withSecrets({ interactions, documents: plantedDocuments(60) });
    const timed = data.interactions.map((row, index) => ({ time: index, ...row }));
    using model = await trainRecommender(
      { interactions: timed, items: data.documents },
      { nextItem: {} },
    );
    for (const kind of Object.keys(SECRET)) {
      const found = await recovery(
        data,
        (history, options) => model.recommend({ history, ordered: true }, options),
        kind,
      );
      expect(found).toBeLessThan(
        (await recovery(data, (_, options) => model.trending(options), kind)) + 0.1,
      );
    }
    await model.addItems(["first", "second"].map((id) => ({ id, text: "glacier crampon ascent" })));
    const placeOf = async (ordered) =>
      idsOf(await model.recommend({ history: ["first", "d5"], ordered }, { count: 20 })).indexOf(
        "second",
      );
    expect(await placeOf(true)).toBeGreaterThanOrEqual(0);
    // It shares its score with the known item whose place it takes.
    expect(await placeOf(true)).toBeLessThanOrEqual((await placeOf(false)) + 1);
  });

  it("comes from the times, and from the rows where times are equal", async () => {
    const options = { method: "next-item", ageDecay: 1, halfLife: false };
    const fileOf = async (rows) => {
      using model = await trainRecommender({ interactions: rows }, options);
      return [await next(model, ["d5"]), await model.save()];
    };
    expect(await fileOf(interactions.toReversed())).toEqual(await fileOf(interactions));
    const tied = interactions.map((row) => ({ ...row, time: 0 }));
    expect((await fileOf(tied))[0]).toBe("d6");
    expect((await fileOf(tied.toReversed()))[0]).toBe("d4");
  });

  it("uses a row without its time where that is missing, not finite or of the rarer kind", async () => {
    const odd = [undefined, NaN, new Date(NaN), "2024-01-31", new Date(5)];
    const rows = interactions.map((row, index) =>
      index % 7 === 0 && index < 35 ? { ...row, time: odd[index / 7] } : row,
    );
    using model = await trainRecommender({ interactions: rows }, { method: "next-item" });
    expect(model.report.warnings).toEqual([
      { code: "missing-times", message: expect.stringMatching(/^5 of/) },
    ]);
    expect(model.report.interactions + model.report.repeats).toBe(rows.length);
    expect(await next(model, ["d5"])).toBe("d6");
  });
});

describe("recency", () => {
  const newIn = (list) => list.filter(({ item }) => item.startsWith("new")).length;

  it("is chosen where the log has gone stale", async () => {
    using model = await trainRecommender({ interactions: staleLog() });
    expect(model.report.options.halfLife).toBeLessThan(200 * DAY);
    expect(newIn(await model.recommend({ history: ["guide"] }))).toBeGreaterThanOrEqual(8);
    expect(
      newIn(await model.recommend({ history: ["old1", "old2"] }, { count: 5 })),
    ).toBeLessThanOrEqual(1);
    using loaded = await loadModel(await model.save());
    const trending = await loaded.trending({ exclude: ["guide"] });
    expect(newIn(trending)).toBe(10);
    expect(idsOf(await loaded.recommend({}, { exclude: ["guide"] }))).toEqual(idsOf(trending));
  });

  it("can be set by hand, or turned off", async () => {
    const data = { interactions: staleLog() };
    using week = await trainRecommender(data, { method: "ease", halfLife: 7 * DAY });
    using none = await trainRecommender(data, { method: "ease", halfLife: false });
    expect(newIn(await week.recommend({ history: ["guide"] }))).toBe(10);
    expect(newIn(await none.recommend({ history: ["guide"] }))).toBeLessThanOrEqual(2);
  });

  it("is left out where the log stays the same", async () => {
    using model = await trainRecommender({ interactions }, { method: "ease" });
    expect(model.report.options.halfLife).toBe(false);
  });
});

describe("ratings", () => {
  const likes = plantedLog(90, 60);
  const rated = (good, bad) => [
    ...likes.map((row, index) => ({ ...row, rating: good[index % good.length] })),
    ...Array.from({ length: 90 }, (_, user) => [
      { user: `u${user}`, item: "flop" },
      { user: `u${user}`, item: "flop", rating: bad },
    ]).flat(),
  ];

  it.each([
    [[4, 5], 1, 3.5],
    [[3.5, 4.5], 2.5, 3.5],
    [[7, 10], 4, 7],
    [[75, 98], 30, 70],
    [[1], 0, 0.7],
    [[1], -1, 1],
  ])("of %j are likes, and %d is none", async (good, bad, line) => {
    using model = await trainRecommender({ interactions: rated(good, bad) }, { method: "ease" });
    expect(model.report).toMatchObject({
      minRating: line,
      lowRatings: 180,
      interactions: likes.length,
    });
    expect(idsOf(await model.recommend({ history: ["d0", "d3"] }))).not.toContain("flop");
    using copy = await loadModel(await model.save({ users: true }));
    expect(idsOf(await copy.recommend({ user: "u1" }, { count: Infinity }))).not.toContain("flop");
  });

  it("take minRating, as columns too", async () => {
    const rows = rated([4, 5], 1);
    const [users, items, ratings] = ["user", "item", "rating"].map((key) =>
      rows.map((row) => row[key]),
    );
    using model = await trainRecommender(
      { interactions: { users, items, ratings } },
      { method: "popularity", minRating: 1 },
    );
    expect((await model.trending())[0].item).toBe("flop");
    await expect(trainRecommender({ interactions: rows }, { minRating: 6 })).rejects.toThrow(
      "minRating",
    );
  });
});

it("auto learns from the pairs that there are, where most visits are one page", async () => {
  const random = seededRandom(8);
  const itemOf = (subject) => `d${3 * Math.floor(20 * random() ** 2) + subject}`;
  const visits = Array.from({ length: 2500 }, (_, user) =>
    Array.from({ length: user % 7 === 0 ? 2 : 1 }, () => ({ user, item: itemOf(user % 3) })),
  );
  using model = await trainRecommender({ interactions: visits.flat() });
  const list = await model.recommend({ history: ["d1"] }, { count: 5 });
  expect(idsOf(list).map(subjectOf)).toEqual([1, 1, 1, 1, 1]);
  expect(codesOf(model)).toEqual([]);
});
