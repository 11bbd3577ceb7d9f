import { configure, loadModel, trainClusters, trainRecommender, trainTopics } from "shelfwise";
import { describe, expect, it } from "vitest";
import { CASES, casesOf } from "./cases.js";
import { answersOf, nonFinite, plantedData, settledBytes, train, withModel } from "./drive.js";

const data = plantedData();
const bytesOf = (training) => withModel(training, (model) => model.save());
const sameBytes = (a, b) => Buffer.from(a).equals(b);

const same = { text: "rocket comet orbit", tags: ["space"] };
const DEGENERATE = {
  "one document, user and item": {
    documents: [{ id: "a", ...same }],
    interactions: [{ user: 1, item: "a" }],
  },
  "one user": {
    documents: data.documents.slice(0, 4),
    interactions: ["d0", "d1", "d2"].map((item) => ({ user: 1, item })),
  },
  "one item": {
    documents: [{ id: "a", ...same }],
    interactions: [1, 2, 3].map((user) => ({ user, item: "a" })),
  },
  "identical rows": {
    documents: ["a", "b", "c", "d"].map((id) => ({ id, ...same })),
    interactions: [1, 2, 3, 4].flatMap((user) => [..."abcd"].map((item) => ({ user, item }))),
  },
};

function deepFreeze(value) {
  if (typeof value === "object") Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}

describe("the list of cases", () => {
  it.each([
    ["topics", () => trainTopics(["a"], { method: "?" })],
    ["clusters", () => trainClusters(["a"], { method: "?" })],
    ["recommender", () => trainRecommender({ items: ["a"] }, { method: "?" })],
  ])("holds every method of %s", async (kind, misname) => {
    const { message } = await misname().catch((error) => error);
    const offered = /one of (.*), not/.exec(message)[1].replaceAll('"', "").split(", ");
    expect(new Set(casesOf(kind).map(({ options }) => options.method))).toEqual(new Set(offered));
  });
});

describe("threads", () => {
  // Large enough that the work is cut into many pieces.
  const large = plantedData(300, 240);

  it("do not change the bytes, and nor does the build", async () => {
    const differing = [];
    configure({ threads: 1 });
    const expected = [];
    for (const each of CASES) expected.push(await bytesOf(train(each, large)));
    configure({ threads: 4 });
    for (const [index, each] of CASES.entries()) {
      for (const threads of [2, 4]) {
        const bytes = await bytesOf(train(each, large, { threads }));
        if (!sameBytes(bytes, expected[index])) differing.push(`${each.name} on ${threads}`);
      }
    }
    configure();
    expect(differing).toEqual([]);
  }, 300_000);
});

describe.each(CASES)("$name", (each) => {
  it("gives the same answers each time, and after saving and loading", () =>
    withModel(train(each), async (model) => {
      const answers = await answersOf(model);
      expect(nonFinite(answers)).toEqual([]);
      expect(await answersOf(model)).toEqual(answers);
      const bytes = await model.save();
      await withModel(loadModel(bytes, { kind: each.kind }), async (loaded) => {
        expect(loaded.kind).toBe(each.kind);
        expect(loaded.report).toEqual(model.report);
        expect(await answersOf(loaded)).toEqual(answers);
        expect(sameBytes(await loaded.save(), bytes)).toBe(true);
      });
    }));

  it("loads from int8", () =>
    withModel(train(each), async (model) => {
      const small = await model.save({ precision: "int8" });
      expect(nonFinite(await withModel(loadModel(small), answersOf))).toEqual([]);
    }));

  it("reports options that repeat the run", () =>
    withModel(train(each, data, { seed: 7 }), async (model) => {
      const again = train({ ...each, options: model.report.options });
      expect(await withModel(again, answersOf)).toEqual(await answersOf(model));
    }));

  it.each(Object.entries(DEGENERATE))("stays finite on %s", async (_, degenerate) => {
    const options = each.kind === "recommender" ? { minUsers: 1 } : {};
    const outputs = await withModel(train(each, degenerate, options), async (model) => ({
      report: model.report,
      answers: await answersOf(model),
      loaded: await withModel(loadModel(await model.save()), answersOf),
    }));
    expect(nonFinite(outputs)).toEqual([]);
  });

  it("reports progress, and leaves the caller's data alone", async () => {
    const frozen = deepFreeze(plantedData());
    const events = [];
    (await train(each, frozen, { onProgress: (event) => events.push(event) })).dispose();
    expect(frozen).toEqual(data);
    expect(events.length).toBeGreaterThan(0);
    expect(nonFinite(events)).toEqual([]);
    expect(events.filter(({ phase, done, total }) => !phase || done < 0 || done > total)).toEqual(
      [],
    );
    const overall = events.map((event) => event.overall);
    expect(overall).toEqual(overall.toSorted((a, b) => a - b));
    expect([overall[0] >= 0, overall.at(-2) < 1, overall.at(-1)]).toEqual([true, true, 1]);
    for (const name of new Set(events.map(({ phase }) => phase))) {
      const shares = events
        .filter(({ phase }) => phase === name)
        .map(({ done, total }) => done / (total || 1));
      expect(shares, name).toEqual(shares.toSorted((a, b) => a - b));
    }
  });

  it("rejects an abort with its reason, and frees its memory", async () => {
    (await train(each)).dispose();
    const before = await settledBytes();
    const controller = new AbortController();
    const reason = new Error("enough");
    const options = { signal: controller.signal, onProgress: () => controller.abort(reason) };
    await expect(train(each, data, options)).rejects.toBe(reason);
    expect(await settledBytes(before + 4096)).toBeLessThanOrEqual(before + 4096);
  });

  it("names a misspelt option and a bad row, and then works", async () => {
    await expect(train(each, data, { sead: 1 })).rejects.toMatchObject({
      name: "ShelfwiseError",
      code: "invalid-option",
      message: expect.stringContaining('"sead"'),
    });
    const bad = {
      documents: [...data.documents.slice(0, 2), { text: 5 }],
      interactions: [...data.interactions.slice(0, 2), { user: 1, item: "d0", weight: -1 }],
    };
    await expect(train(each, bad)).rejects.toMatchObject({
      code: "invalid-input",
      message: expect.stringMatching(/\[2\]\.(text|weight)/),
    });
    expect(await withModel(train(each), (model) => model.kind)).toBe(each.kind);
  });
});

it.each(CASES.filter(({ name }) => ["wmf", "ease", "mult-vae", "ncf"].includes(name)))(
  "$name takes under two thirds of its size at int8",
  (each) =>
    withModel(
      train(
        each,
        plantedData(200, 300),
        each.name === "ease" || each.name === "wmf" ? {} : { latent: 32, epochs: 1, validation: 0 },
      ),
      async (model) => {
        expect((await model.save({ precision: "int8" })).length).toBeLessThan(
          (2 / 3) * (await model.save()).length,
        );
      },
    ),
);
