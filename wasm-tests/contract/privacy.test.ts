// By default, no user's history can be read back from a file.
import { loadModel, trainRecommender } from "shelfwise";
import { describe, expect, it } from "vitest";
import { SECRET, recovery, withSecrets } from "../support/secrets.js";
import { seededRandom } from "../support/planted.js";
import { casesOf } from "./cases.js";
import { plantedData, train, withModel } from "./drive.js";

const data = withSecrets(plantedData());
const withLog = casesOf("recommender").filter(({ reads }) => reads !== "items");

function shuffled(rows) {
  const random = seededRandom(3);
  return rows
    .map((row) => [random(), row])
    .sort(([a], [b]) => a - b)
    .map(([, row]) => row);
}

describe.each(withLog)("$name", (each) => {
  it("recovers a reader's history from their rare item no better than popularity does", async () => {
    const bytes = await withModel(train(each, data), (model) => model.save());
    await withModel(loadModel(bytes), async (model) => {
      const ask = (history, options) => model.recommend({ history }, options);
      for (const kind of Object.keys(SECRET)) {
        const baseline = await recovery(data, (_, options) => ask([], options), kind);
        expect(await recovery(data, ask, kind)).toBeLessThanOrEqual(baseline + 0.1);
      }
    });
  });
});

describe.each(withLog.filter(({ name }) => name !== "next-item"))("$name", (each) => {
  it("gives the same file for any order of the log's rows", async () => {
    const plain = plantedData(45, 30);
    const files = [plain, { ...plain, interactions: shuffled(plain.interactions) }].map((some) =>
      withModel(train(each, some), (model) => model.save({ users: true })),
    );
    expect(Buffer.compare(...(await Promise.all(files)))).toBe(0);
  });
});

it("sorts the items that only the log names by id, after the catalogue's", async () => {
  const interactions = ["pear", 10, "9", "apple", "z"].map((item) => ({ user: 1, item }));
  using model = await trainRecommender({ interactions, items: [{ id: "z" }] });
  expect(await model.items()).toEqual(["z", "9", 10, "apple", "pear"]);
});

describe("a log that is too small to hide its users", () => {
  const interactions = ["ab", "abc", "b"].flatMap((items, user) =>
    [...items].map((item) => ({ user, item })),
  );
  const refusal = { code: "unsupported", message: expect.stringMatching(/users: true.*minUsers/) };

  it("trains on all its rows, warns, and is saved only as a private copy", async () => {
    using model = await trainRecommender({ interactions });
    expect(await model.recommend({ history: ["a"] })).toEqual([
      { item: "b", score: expect.any(Number) },
      { item: "c", score: expect.any(Number) },
    ]);
    expect(model.report.warnings.map(({ code }) => code)).toEqual(["small-log"]);
    await expect(model.save()).rejects.toMatchObject(refusal);
    using copy = await loadModel(await model.save({ users: true }));
    await expect(copy.save()).rejects.toMatchObject(refusal);
    using again = await trainRecommender({ interactions }, model.report.options);
    await expect(again.save()).rejects.toMatchObject(refusal);
  });

  it.each([1, 5])("is saved with an explicit minUsers of %i", async (minUsers) => {
    using model = await trainRecommender({ interactions }, { minUsers });
    using copy = await loadModel(await model.save());
    expect(copy.report.rareItems).toBe(minUsers === 1 ? 0 : 3);
  });
});

it("the recovery succeeds where rare items keep their weights", async () => {
  using model = await trainRecommender(
    { interactions: data.interactions },
    { method: "ease", minUsers: 1 },
  );
  for (const kind of Object.keys(SECRET)) {
    expect(
      await recovery(data, (history, options) => model.recommend({ history }, options), kind),
    ).toBeGreaterThan(0.8);
  }
});
