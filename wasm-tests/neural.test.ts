import { loadModel, trainRecommender } from "shelfwise";
import { describe, expect, it } from "vitest";
import { plantedLog, subjectOf } from "./support/planted.js";

const log = plantedLog(90, 60);
const QUICK = { epochs: 6, validation: 0, latent: 8 };
const { user } = log[0];
const history = log.filter((row) => row.user === user).map(({ item }) => item);
const scores = (list) => list.map(({ score }) => score);

it.each(["mult-vae", "mult-dae", "cdae", "ncf"])(
  "%s does not depend on the weights' unit",
  async (method) => {
    const [minutes, seconds] = await Promise.all(
      [1, 60].map(async (unit) => {
        const weightOf = (index) => unit * [1, 2, 40][index % 3];
        const interactions = log.map((row, index) => ({ ...row, weight: weightOf(index) }));
        using model = await trainRecommender({ interactions }, { method, ...QUICK });
        return await model.recommend({
          history: history.map((item, index) => ({ item, weight: weightOf(index) })),
        });
      }),
    );
    expect(seconds).toEqual(
      minutes.map(({ item, score }) => ({ item, score: expect.closeTo(score, 3) })),
    );
  },
);

describe.each(["cdae", "ncf"])("%s's vectors of users", (method) => {
  it("rank for a known user, and are saved only with the users", async () => {
    using model = await trainRecommender({ interactions: log }, { method, ...QUICK });
    const known = await model.recommend({ user });
    expect(scores(known)).not.toEqual(scores(await model.recommend({ history })));

    const [shared, own] = [await model.save(), await model.save({ users: true })];
    expect([shared, own].map((bytes) => Buffer.from(bytes).includes("users/vectors"))).toEqual([
      false,
      true,
    ]);
    using loaded = await loadModel(own, { kind: "recommender" });
    expect(await loaded.recommend({ user })).toEqual(known);
    expect(Buffer.from(await loaded.save()).includes("users/vectors")).toBe(false);
  });

  it("outlast rounding to fit maxBytes", async () => {
    const options = { method, ...QUICK, latent: 32 };
    using whole = await trainRecommender({ interactions: log }, options);
    const maxBytes = (await whole.save()).length - 1000;
    using model = await trainRecommender({ interactions: log }, { ...options, maxBytes });
    expect(scores(await model.recommend({ user }))).not.toEqual(
      scores(await model.recommend({ history })),
    );
  });

  it("heed what a known user has had since", async () => {
    using model = await trainRecommender({ interactions: log }, { method, ...QUICK });
    const [first, ...others] = (await model.items()).filter((item) => !history.includes(item));
    const [before, after] = await Promise.all(
      [{ user }, { user, history: [first] }].map((query) =>
        model.recommend(query, { among: others }),
      ),
    );
    expect(scores(after)).not.toEqual(scores(before));
  });
});

it.each([{ averaging: false }, { popularityBias: false }, { sampledItems: 16 }])(
  "learns planted tastes with %o",
  async (options) => {
    using usual = await trainRecommender({ interactions: log }, { method: "mult-vae" });
    using model = await trainRecommender({ interactions: log }, { method: "mult-vae", ...options });
    const query = { history: ["d0", "d3", "d6"] };
    const list = await model.recommend(query, { count: 5 });
    expect(list.map(({ item }) => subjectOf(item))).toEqual(Array(5).fill(subjectOf("d0")));
    expect(scores(list)).not.toEqual(scores(await usual.recommend(query, { count: 5 })));
  },
);

it("repeats a run that kept its held-out users out, from its report", async () => {
  const data = { interactions: plantedLog(300, 60) };
  using model = await trainRecommender(data, { method: "mult-dae", validation: 0.05 });
  using again = await trainRecommender(data, model.report.options);
  expect(model.report.options.validation).toBe(0.05);
  expect(await again.recommend({ history })).toEqual(await model.recommend({ history }));
});
