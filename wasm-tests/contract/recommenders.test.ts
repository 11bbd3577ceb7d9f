import { loadModel } from "shelfwise";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { SUBJECTS, subjectOf } from "../support/planted.js";
import { casesOf } from "./cases.js";
import { plantedData, train, withModel } from "./drive.js";

const data = plantedData();
const history = ["d0", "d3", "d6", "d9"];
const ALL = { count: Infinity };
const idsOf = (ranking) => ranking.map(({ item }) => item);
const isFalling = (ranking) => ranking.every((each, i) => !i || each.score <= ranking[i - 1].score);

describe.each(casesOf("recommender"))("$name", (each) => {
  const hasLog = each.reads !== "items";
  let model;
  let catalogue;
  let full;
  beforeAll(async () => {
    model = await train(each);
    catalogue = await model.items();
    full = await model.recommend({ history }, ALL);
  });
  afterAll(() => model?.dispose());

  it("ranks all that is left, best first, for a history that it has never seen", () => {
    expect(idsOf(full).sort()).toEqual(catalogue.filter((id) => !history.includes(id)).sort());
    expect(isFalling(full)).toBe(true);
  });

  it.skipIf(each.impersonal)("finds the planted taste", () => {
    const liked = idsOf(full.slice(0, 10)).filter((id) => subjectOf(id) === 0);
    expect(liked.length).toBeGreaterThanOrEqual(8);
  });

  it("breaks ties by catalogue order", () => {
    const place = ({ item }) => catalogue.indexOf(item);
    expect(full).toEqual(full.toSorted((a, b) => b.score - a.score || place(a) - place(b)));
  });

  it("applies filters of any iterable before the count", async () => {
    const ids = idsOf(full);
    const ask = async (options) => idsOf(await model.recommend({ history }, options));
    expect(await ask({ count: 3, exclude: new Set([ids[0], "nothing"]) })).toEqual(ids.slice(1, 4));
    const among = [ids[20], ids[5], ids[5], "nothing", history[0]].values();
    expect(await ask({ among })).toEqual([ids[5], ids[20]]);
    expect(await ask({ among: [] })).toEqual([]);
    expect(await ask({ count: 0 })).toEqual([]);
    expect(await ask({ ...ALL, includeHistory: true })).toHaveLength(catalogue.length);
  });

  it("leaves out what is disliked, and raises nothing for it", async () => {
    const [disliked, ...others] = full;
    const ranking = await model.recommend({ history, dislikes: [disliked.item] }, ALL);
    expect(idsOf(ranking).sort()).toEqual(idsOf(others).sort());
    const before = new Map(others.map(({ item, score }) => [item, score]));
    const changes = ranking.map(({ item, score }) => score - before.get(item));
    expect(Math.max(...changes)).toBeLessThanOrEqual(0);
    if (!each.impersonal) expect(Math.min(...changes)).toBeLessThan(0);
  });

  it("skips unknown ids, and falls back to popularity", async () => {
    expect(await model.recommend({ history: ["nothing", ...history] }, ALL)).toEqual(full);
    const users = (id) => (hasLog ? data.interactions.filter(({ item }) => item === id).length : 0);
    const fallback = await model.recommend({ history: ["nothing"] });
    expect(idsOf(fallback)).toEqual(catalogue.toSorted((a, b) => users(b) - users(a)).slice(0, 10));
    expect(fallback.every((entry) => entry.fallback)).toBe(true);
  });

  it("answers the same in a batch as alone", async () => {
    const queries = catalogue.map((_, i) => ({ history: catalogue.slice(i, i + 1 + (i % 7)) }));
    const alone = await Promise.all(queries.map((query) => model.recommend(query)));
    expect(await model.recommendMany(queries)).toEqual(alone);
  });

  it("gives cosines as similarities, and never the item itself", async () => {
    const similar = await model.similar("d0", ALL);
    expect(idsOf(similar).sort()).toEqual(catalogue.filter((id) => id !== "d0").sort());
    expect(isFalling(similar) && similar.every(({ score }) => Math.abs(score) <= 1)).toBe(true);
    const [back] = await model.similar(similar[0].item, { among: ["d0"] });
    expect(back.score).toBeCloseTo(similar[0].score, 4);
    if (!each.impersonal) expect(subjectOf(similar[0].item)).toBe(0);
    await expect(model.similar("nothing")).rejects.toMatchObject({ code: "unknown-id" });
  });

  it("explains a score by the history", async () => {
    const { items, topics, words, tags } = await model.explain({ history }, full[0].item);
    expect(idsOf(items).sort()).toEqual(history);
    expect([topics, words, tags].every(Array.isArray)).toBe(true);
    if (!each.impersonal) expect(items.some(({ weight }) => weight !== 0)).toBe(true);
  });

  it.skipIf(each.impersonal)("shows a reader with three interests all three", async () => {
    const mixed = [...history, "d12", "d15", "d1", "d4", "d2", "d5"];
    const ranking = await model.recommend({ history: mixed }, { count: 9, diversity: 0.8 });
    expect(new Set(idsOf(ranking).map(subjectOf)).size).toBe(3);
    expect(new Set([...idsOf(ranking), ...mixed]).size).toBe(9 + mixed.length);
  });

  it.runIf(hasLog)("saves users only when asked", async () => {
    const expected = await model.recommend({ user: "u7" });
    const own = data.interactions.filter(({ user }) => user === "u7").map(({ item }) => item);
    // These two learn a vector for each user, which a bare history lacks.
    if (!["cdae", "ncf"].includes(model.report.method)) {
      expect(await model.recommend({ history: own })).toEqual(expected);
    }
    await expect(model.recommend({ user: "nobody" })).rejects.toMatchObject({ code: "unknown-id" });

    const published = await model.save();
    expect(Buffer.from(published).includes('"u7"')).toBe(false);
    await withModel(loadModel(published), (loaded) =>
      expect(loaded.recommend({ user: "u7" })).rejects.toThrow("users: true"),
    );
    await withModel(loadModel(await model.save({ users: true })), async (loaded) =>
      expect(await loaded.recommend({ user: "u7" })).toEqual(expected),
    );
  });

  it.runIf(hasLog)("counts a bare id as the log's usual weight, whatever its unit", async () => {
    const weighted = (unit) => ({
      ...data,
      interactions: data.interactions.map((row, i) => ({
        ...row,
        weight: unit * [1, 2, 2, 8][i % 4],
      })),
    });
    const ask = (unit) =>
      withModel(train(each, weighted(unit)), async (trained) =>
        withModel(loadModel(await trained.save()), (loaded) =>
          loaded.recommendMany([
            { history },
            { history: history.map((item) => ({ item, weight: 2 * unit })) },
            { history: history.map((item) => ({ item, weight: 1, relative: true })) },
          ]),
        ),
      );
    const [bare, ...others] = [...(await ask(1)), ...(await ask(1800))];
    for (const other of others) expect(other).toEqual(bare);
  });

  it("filters by fields, limits groups, and keeps both through saving", async () => {
    const numberOf = (id) => Number(id.slice(1));
    const bytes = await withModel(loadModel(await model.save()), async (copy) => {
      await copy.setFields(
        catalogue.map((id) => ({ id, group: numberOf(id) % 4, fields: { price: numberOf(id) } })),
      );
      return copy.save();
    });
    await withModel(loadModel(bytes), async (loaded) => {
      const cheap = full
        .filter(({ item }) => numberOf(item) <= 30)
        .map((result) => ({ ...result, fields: { price: numberOf(result.item) } }));
      const where = { price: { max: 30 } };
      expect(idsOf(await loaded.recommend({ history }, { where }))).toEqual(
        idsOf(cheap.slice(0, 10)),
      );
      const [first, ...rest] = await loaded.recommend({ history }, { where, perGroup: 1 });
      expect(first).toEqual(cheap[0]);
      expect([first, ...rest].map(({ item }) => numberOf(item) % 4).sort()).toEqual([0, 1, 2, 3]);
    });
  });

  it("removes items for good", async () => {
    const gone = full[0].item;
    const bytes = await withModel(loadModel(await model.save()), async (copy) => {
      await copy.removeItems([gone, "nothing"]);
      return copy.save();
    });
    await withModel(loadModel(bytes), async (loaded) => {
      const ranking = await loaded.recommend({ history }, ALL);
      expect(idsOf(ranking).sort()).toEqual(idsOf(full.slice(1)).sort());
      await expect(loaded.similar(gone)).rejects.toMatchObject({ code: "unknown-id" });
    });
  });

  it.runIf(each.reads === "interactions")("refuses documents", async () => {
    const adding = model.addItems([{ id: "new", text: "rocket" }]);
    await expect(adding).rejects.toMatchObject({ code: "unsupported" });
  });

  it.skipIf(each.reads === "interactions")("ranks new items and new documents", async () => {
    const added = Object.entries(SUBJECTS).map(([id, text]) => ({ id, text, tags: [id] }));
    const among = Object.keys(SUBJECTS);
    const bytes = await withModel(loadModel(await model.save()), async (copy) => {
      await copy.addItems(added);
      return copy.save();
    });
    await withModel(loadModel(bytes), async (loaded) => {
      expect((await loaded.recommend({ history }, { among }))[0].item).toBe("space");
    });
    const [best] = await model.recommend({ history: [{ text: SUBJECTS.music, tags: ["music"] }] });
    expect(subjectOf(best.item)).toBe(2);
  });
});
