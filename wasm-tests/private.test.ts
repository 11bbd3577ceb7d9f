import { loadModel, trainRecommender } from "shelfwise";
import { expect, it } from "vitest";
import { plantedDocuments, plantedLog, subjectOf } from "./support/planted.js";

const documents = plantedDocuments(60);
const bare = documents.map(({ id }) => ({ id }));
const interactions = plantedLog(3000, 60);
const history = ["d0", "d3", "d6"];
const privacy = { epsilon: 3 };
const subjectsOf = (list) => list.map(({ item }) => subjectOf(item));

it("learns the planted tastes, explains them, and saves with its ε and δ", async () => {
  using model = await trainRecommender({ interactions, items: bare }, { privacy });
  const list = await model.recommend({ history });
  expect(subjectsOf(list)).toEqual(Array(10).fill(0));
  const { items } = await model.explain({ history }, list[0].item);
  expect(items.reduce((sum, { weight }) => sum + weight, 0)).toBeCloseTo(list[0].score, 4);
  expect(Math.abs(model.report.users - 3000)).toBeLessThan(400);

  using loaded = await loadModel(await model.save());
  expect(loaded.report.privacy).toEqual({ epsilon: 3, delta: 1e-6 });
  expect(await loaded.recommend({ history })).toEqual(list);
  await expect(model.save({ users: true })).rejects.toMatchObject({ code: "unsupported" });
  await expect(model.recommend({ user: "u1" })).rejects.toMatchObject({ code: "unsupported" });
});

it("draws new noise each time, whatever the seed", async () => {
  using first = await trainRecommender({ interactions, items: bare }, { privacy, seed: 5 });
  using second = await trainRecommender({ interactions, items: bare }, first.report.options);
  expect(await second.trending({ count: 60 })).not.toEqual(await first.trending({ count: 60 }));
});

it("shows nothing of the log but through the noise", async () => {
  const odd = [
    { user: "secret", item: "unlisted", weight: 1e9, rating: 1, time: NaN },
    { user: "secret", item: "d1", weight: 0, time: new Date() },
    ...Array(50).fill({ user: "secret", item: "d2", weight: 1800, rating: 10, time: 5 }),
  ];
  const seen = [];
  for (const rows of [[], odd]) {
    using model = await trainRecommender(
      { interactions: rows, items: bare },
      { privacy: { epsilon: 1e-3 } },
    );
    const { users, rareItems, warnings, ...exact } = model.report;
    expect(Buffer.from(await model.save()).toString("latin1")).not.toMatch(/secret|unlisted/);
    seen.push({
      exact,
      items: await model.items(),
      others: warnings.filter(({ code }) => code !== "too-noisy"),
    });
  }
  expect(seen[1]).toEqual(seen[0]);
});

it("ranks by content where the noise drowns the log, or an item", async () => {
  using small = await trainRecommender(
    { interactions: plantedLog(20, 60), items: documents },
    { privacy: { epsilon: 0.5 } },
  );
  const subjects = subjectsOf(await small.recommend({ history }));
  expect(subjects.filter((subject) => subject === 0).length).toBeGreaterThanOrEqual(7);

  const unread = ["a", "b"].map((id) => ({ id, text: `glacier crampon ascent ${id}${id}` }));
  using large = await trainRecommender(
    { interactions, items: [...documents, ...unread] },
    { privacy },
  );
  expect((await large.similar("a")).map(({ item }) => item)).toContain("b");
});

it("drops low ratings only by a line that is given", async () => {
  const flops = Array.from({ length: 3000 }, (_, user) => ({
    user: `u${user}`,
    item: "flop",
    rating: 1,
  }));
  const data = { interactions: [...interactions, ...flops], items: [...bare, { id: "flop" }] };
  using blind = await trainRecommender(data, { privacy });
  using told = await trainRecommender(data, { privacy, minRating: 3 });
  expect((await blind.trending())[0].item).toBe("flop");
  expect((await told.trending({ count: 61 })).at(-1).item).toBe("flop");
});

it("an audit of whole trainings stays under the stated ε, and catches a far larger one", async () => {
  const TRAININGS = 150;
  const items = [{ id: "usual" }, { id: "rare" }, { id: "unread" }];
  const others = Array.from({ length: 20 }, (_, user) => ({ user, item: "usual" }));
  const planted = Array(100).fill({ user: "planted", item: "rare", weight: 1e9 });
  const shareAhead = async (interactions, epsilon) => {
    let ahead = 0;
    for (let round = 0; round < TRAININGS; round++) {
      using model = await trainRecommender(
        { interactions, items },
        { privacy: { epsilon, delta: 1e-3 } },
      );
      const [usual, rare] = await model.trending({ among: ["usual", "rare"] });
      ahead += Number(rare.item === "rare" && rare.score > usual.score / 40);
    }
    return ahead / TRAININGS;
  };
  // Hoeffding's bound, at one chance in a million.
  const slack = Math.sqrt(Math.log(1e6) / (2 * TRAININGS));
  const audited = async (epsilon) =>
    Math.log(
      Math.max((await shareAhead([...others, ...planted], epsilon)) - slack - 1e-3, 1e-9) /
        ((await shareAhead(others, epsilon)) + slack),
    );
  expect(await audited(0.3)).toBeLessThan(0.3);
  expect(await audited(100)).toBeGreaterThan(0.3);
});

it.each([
  [{ privacy: { epsilon: 0 } }, "privacy.epsilon"],
  [{ privacy: { epsilon: Infinity } }, "privacy.epsilon"],
  [{ privacy: {} }, "privacy.epsilon"],
  [{ privacy: null }, "privacy"],
  [{ privacy: { epsilon: 1, delta: 0 } }, "privacy.delta"],
  [{ privacy: { epsilon: 1, delta: 1 } }, "privacy.delta"],
  [{ privacy, method: "ease" }, "would break the guarantee"],
  [{ privacy, minUsers: 5 }, "would break the guarantee"],
  [{ privacy, halfLife: 3 }, "would break the guarantee"],
])("refuses %j", async (options, message) => {
  await expect(trainRecommender({ interactions, items: bare }, options)).rejects.toMatchObject({
    code: "invalid-option",
    message: expect.stringContaining(message),
  });
});

it("needs the catalogue", async () => {
  await expect(trainRecommender({ interactions }, { privacy })).rejects.toThrow('needs "items"');
});
