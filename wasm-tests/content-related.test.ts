import { trainRecommender } from "shelfwise";
import { evaluateSimilar } from "shelfwise/evaluate";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { idsOf, simulatedPosts } from "./support/catalogues.js";
import { plantedLog, seededRandom } from "./support/planted.js";

const posts = simulatedPosts(600);
const labelOf = (id) => Number(id.slice(1)) % 6;
const onSubject = (subject, count) =>
  Array.from({ length: count }, (_, n) => `p${6 * n + subject}`);
const countOn = (list, subject) => idsOf(list).filter((id) => labelOf(id) === subject).length;
const ALL = { count: Infinity };

let model;
beforeAll(async () => {
  model = await trainRecommender({ items: posts }, { iterations: 60 });
});
afterAll(() => model?.dispose());

describe("similar", () => {
  it("finds the subject, and scores the others near 0", async () => {
    expect((await evaluateSimilar(model, { labels: posts })).precision.mean).toBeGreaterThan(0.97);
    const others = (await model.similar("p0", ALL)).filter(({ item }) => labelOf(item) !== 0);
    expect(others[others.length >> 1].score).toBeLessThan(0.05);
  });

  it("takes a draft, and leaves out the item that it is a draft of", async () => {
    const [copy, ...rest] = await model.similar({ text: posts[7].text }, { count: 4 });
    expect([copy.item, copy.score]).toEqual(["p7", expect.closeTo(1, 4)]);
    expect(rest).toEqual(await model.similar("p7", { count: 3 }));
    expect(await model.similar(posts[7], { count: 3 })).toEqual(rest);
    expect(await model.similarMany(["p7"], { count: 3 })).toEqual([rest]);
    await expect(model.similar({ body: "text" })).rejects.toThrow('"body"');
  });

  it.each(["auto", "tf-idf"])(
    "%s counts rare words, a draft's unknown ones too",
    async (method) => {
      const titles = ["xargs doesn't recognize bash aliases", "bash stacktrace"];
      const items = [...posts.slice(0, 150), ...titles.map((text, id) => ({ id, text }))];
      using own = await trainRecommender({ items }, { method });
      const [nearest] = await own.similar(0);
      expect([nearest.item, nearest.score < 0.5]).toEqual([1, true]);
      expect((await own.similar({ text: "bash stacktrace zsh fish ksh" }))[0].score).toBeLessThan(
        0.8,
      );
    },
  );

  it.each(["auto", "tf-idf"])(
    "%s keeps a page about everything out of most lists",
    async (method) => {
      const pages = posts.slice(0, 30);
      const items = [
        ...pages,
        { id: "all", text: pages.map(({ text }) => text).join("\n"), label: 9 },
      ];
      using own = await trainRecommender({ items }, { method, text: { dropBoilerplate: false } });
      const lists = await own.similarMany(
        pages.map(({ id }) => id),
        { count: 3 },
      );
      expect(lists.filter((list) => idsOf(list).includes("all")).length).toBeLessThan(10);
    },
  );

  it("goes by a post's language, and not by its title's template", async () => {
    const templates = [
      "Getting started with",
      "Unit tests in",
      "Why we chose",
      "Faster builds with",
    ];
    const items = ["C++", "C#", "Go", "F#"].flatMap((name) =>
      templates.map((start, n) => ({ id: `${name} ${n}`, text: `${start} ${name}` })),
    );
    using own = await trainRecommender({ items });
    expect(idsOf(await own.similar("C# 0", { count: 3 })).sort()).toEqual(["C# 1", "C# 2", "C# 3"]);
  });

  const random = seededRandom(3);
  const vectorOf = (subject) =>
    Array.from({ length: 48 }, (_, at) => 1 + (at % 6 === subject ? 1 : 0) + random() - 0.5);

  it.each(["auto", "tf-idf"])("%s discounts the mean that embeddings share", async (method) => {
    const items = posts.slice(0, 120).map(({ id, label }) => ({ id, vector: vectorOf(label) }));
    using own = await trainRecommender({ items }, { method });
    for (const { item, score } of await own.similar("p0", ALL)) {
      if (labelOf(item) === 0) expect(score).toBeGreaterThan(0.3);
      else expect(Math.abs(score)).toBeLessThan(0.25);
    }
  });

  it.each(["auto", "tf-idf"])(
    "%s gives the half that has vectors half of a list",
    async (method) => {
      const items = posts.map((post, n) =>
        n % 12 < 6 ? { ...post, vector: vectorOf(post.label) } : post,
      );
      using own = await trainRecommender(
        { items },
        { method, ...(method === "auto" && { iterations: 30 }) },
      );
      const asked = items
        .filter((item) => "vector" in item)
        .slice(0, 40)
        .map(({ id }) => id);
      const feeds = await own.recommendMany(
        asked.map((id, n) => ({ history: [id, asked[(n + 6) % 36]] })),
      );
      for (const lists of [await own.similarMany(asked), feeds]) {
        const share =
          idsOf(lists.flat()).filter((id) => Number(String(id).slice(1)) % 12 < 6).length / 400;
        expect(share).toBeGreaterThan(0.38);
        expect(share).toBeLessThan(0.62);
      }
    },
  );

  it("follows the log where it knows the item, the content where not, and `by` on request", async () => {
    // The log's groups are n % 3, and the texts' are n % 2.
    const items = simulatedPosts(91, 2).map((post, n) => ({ ...post, id: `d${n}` }));
    using own = await trainRecommender({ items, interactions: plantedLog(150, 90) });
    const restsOf = async (id, by, groups) =>
      new Set(
        idsOf(await own.similar(id, { by })).map(
          (other) => Number(String(other).slice(1)) % groups,
        ),
      );
    expect(await restsOf("d0", undefined, 3)).toEqual(new Set([0]));
    expect(await restsOf("d0", "log", 3)).toEqual(new Set([0]));
    expect(await restsOf("d0", "content", 2)).toEqual(new Set([0]));
    expect(await own.similar("d90")).toEqual(await own.similar("d90", { by: "content" }));
    expect((await own.similar("d90", { by: "log" }))[0].fallback).toBe(true);
    await expect(model.similar("p0", { by: "log" })).rejects.toMatchObject({ code: "unsupported" });
  });

  it("gives other products under diversity, not more sizes of one", async () => {
    const products = [
      "Trail running shoe with grippy sole",
      "Road running shoe with foam sole",
    ].concat("Running sock with padded heel", "Waterproof trail jacket", "Cast iron frying pan");
    const items = products.flatMap((name, product) =>
      ["red", "blue", "black", "green"].flatMap((colour) =>
        ["S", "M", "L"].map((size) => ({
          id: `${product}-${colour}-${size}`,
          text: `${name}, ${colour}, size ${size}`,
        })),
      ),
    );
    using own = await trainRecommender({ items });
    const productsIn = (list) => new Set(idsOf(list).map((id) => String(id)[0])).size;
    expect(productsIn(await own.recommend({ history: ["0-red-S"] }))).toBe(1);
    for (const diversity of [0.5, 1]) {
      expect(
        productsIn(await own.recommend({ history: ["0-red-S"] }, { diversity })),
      ).toBeGreaterThan(2);
      expect(productsIn(await own.similar("0-red-S", { diversity }))).toBeGreaterThan(2);
    }
  });
});

describe("the feed", () => {
  it("shows an interest that is a sixth of the history, and still leads with the largest", async () => {
    const list = await model.recommend({
      history: [...onSubject(0, 22), ...onSubject(1, 5), ...onSubject(2, 3)],
    });
    expect(countOn(list, 1)).toBeGreaterThanOrEqual(1);
    expect(countOn(list, 0)).toBeGreaterThanOrEqual(5);
  });

  it("learns from ten dislikes, and keeps a subject after one", async () => {
    const history = [...onSubject(0, 10), ...onSubject(1, 5)];
    const shown = idsOf(await model.recommend({ history }, { count: 40 })).filter(
      (id) => labelOf(id) === 0,
    );
    const after = async (dislikes) => countOn(await model.recommend({ history, dislikes }), 0);
    expect(await after(shown.slice(0, 1))).toBeGreaterThanOrEqual(3);
    expect(await after(shown.slice(0, 10))).toBeLessThanOrEqual(4);
    expect(await after(onSubject(0, 100).slice(-10))).toBeLessThanOrEqual(5);
  });

  it("says which history item each word and tag comes from", async () => {
    const items = [
      { id: "toys", text: "cowboy doll", tags: ["animation"] },
      { id: "hotel", text: "haunted hotel", tags: ["horror"] },
      { id: "both", text: "haunted doll", tags: ["horror"] },
    ];
    using own = await trainRecommender({ items });
    const { words, tags } = await own.explain({ history: ["toys", "hotel"] }, "both");
    const sources = Object.fromEntries([...words, ...tags].map(({ term, item }) => [term, item]));
    expect(sources).toEqual({ doll: "toys", haunted: "hotel", horror: "hotel" });
  });

  it("lists the topics that interests refer to", async () => {
    const [interest] = await model.interests({ history: onSubject(2, 5) });
    const topic = (await model.topics())[interest.topic];
    expect(topic.words).toEqual(interest.words);
    expect(new Set(topic.items.map(labelOf))).toEqual(new Set([2]));
  });

  it("scores identical documents equally, whether trained, added or in a query", async () => {
    const items = [...posts.slice(0, 120), { ...posts[6], id: "trained" }];
    using own = await trainRecommender({ items }, { text: { mergeCopies: false }, iterations: 30 });
    await own.addItems([{ ...posts[6], id: "added" }]);
    const among = ["p6", "trained", "added"];
    for (const list of [
      await own.similar("p0", { among }),
      await own.recommend({ history: ["p0", "p12", "p1"] }, { among }),
    ]) {
      expect(idsOf(list)).toEqual(among);
      expect(new Set(list.map(({ score }) => score)).size).toBe(1);
    }
    const byText = await own.recommend({ history: [{ text: posts[6].text }] }, { exclude: among });
    expect(byText).toEqual(await own.recommend({ history: ["p6"] }, { exclude: among }));
  });
});

it("on a model of a log alone, skips a history's documents and refuses the calls that need content", async () => {
  const data = { interactions: plantedLog(60, 30), items: [{ id: "d0" }] };
  using own = await trainRecommender(data, { text: { language: "es" } });
  expect(await own.recommend({ history: [{ text: "a draft" }, "d0"] })).toEqual(
    await own.recommend({ history: ["d0"] }),
  );
  for (const call of [
    () => own.search("a"),
    () => own.sync([]),
    () => own.suggestTags("a"),
    () => own.duplicates(),
    () => own.topics(),
    () => own.similar({ text: "a" }),
    () => own.similar("d0", { by: "content" }),
  ]) {
    await expect(call()).rejects.toMatchObject({ code: "unsupported" });
  }
});

it("measures neighbours by labels, rare tags and fans", async () => {
  const lists = { a: ["b", "c"], b: ["a", "d"], c: ["a", "b"], d: ["a", "c"] };
  const fixed = {
    items: async () => Object.keys(lists),
    similar: async (id) => lists[id].map((item) => ({ item, score: 1 })),
  };
  const judge = (truth) => evaluateSimilar(fixed, truth, { count: 2 });
  const labels = ["a", "b", "c", "d"].map((id, n) => ({
    id,
    label: n >> 1,
    tags: n < 2 ? ["x"] : [id],
  }));
  expect(await judge({ labels })).toMatchObject({
    precision: { mean: 3 / 8 },
    hub: { item: "a", share: 0.75 },
  });
  expect(await judge({ tags: labels })).toMatchObject({ precision: { mean: 0.5 }, items: 2 });
  const rows = ["ab", "ab", "abc", "a", "a"].flatMap((items, user) =>
    [...items].map((item) => ({ user, item })),
  );
  expect((await judge({ interactions: rows })).precision.mean).toBeCloseTo((3 / 5 + 1 / 5) / 2);
  await expect(judge({ label: labels })).rejects.toThrow("{ labels }");
});
