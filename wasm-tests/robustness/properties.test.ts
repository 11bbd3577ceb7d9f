import fc from "fast-check";
import { loadModel } from "shelfwise";
import { describe, expect, it } from "vitest";
import { CASES } from "../contract/cases.js";
import { answersOf, nonFinite, train, withModel } from "../contract/drive.js";
import { SEED, rounds } from "../support/effort.js";

const IDS = [
  "__proto__",
  "constructor",
  "",
  4_000_000_000,
  "007",
  7,
  -1,
  0.5,
  "\ud800",
  "a",
  "b",
  0,
];
const WORDS = [
  "rocket",
  "Rocket",
  "garlic",
  "violin",
  "the",
  "__proto__",
  "東京",
  "é",
  "\udc00",
  "42",
];

const id = fc.constantFrom(...IDS);
const word = fc.oneof(
  { arbitrary: fc.constantFrom(...WORDS), weight: 5 },
  { arbitrary: fc.string({ unit: "binary", maxLength: 4 }), weight: 1 },
);
const words = fc.array(word, { maxLength: 12 });
const weight = fc.constantFrom(undefined, undefined, 0, 1, 5, 1e-300, 1e300);
const document = fc.record(
  { id, text: words.map((list) => list.join(" ")), tokens: words, tags: words },
  { requiredKeys: ["id"] },
);

const scenario = fc.record({
  documents: fc.uniqueArray(document, { minLength: 1, selector: (each) => each.id }),
  interactions: fc.array(fc.record({ user: id, item: id, weight }), {
    minLength: 1,
    size: "medium",
  }),
  seed: fc.constantFrom(0, 1, 2 ** 32 - 1),
  query: fc.record({
    history: fc.array(fc.oneof(id, fc.record({ item: id, weight })), { maxLength: 4 }),
    dislikes: fc.array(id, { maxLength: 2 }),
  }),
  filter: fc.record(
    {
      count: fc.constantFrom(0, 1, 3, Infinity),
      exclude: fc.array(id, { maxLength: 3 }),
      among: fc.array(id),
      includeHistory: fc.boolean(),
      diversity: fc.constantFrom(0, 0.5, 1),
    },
    { requiredKeys: [] },
  ),
});

async function checkRanking(model, query, filter) {
  const { count = 10, exclude = [], among, includeHistory } = filter;
  const read = query.history
    .filter((entry) => entry.weight !== 0)
    .map((entry) => entry.item ?? entry);
  const barred = [...exclude, ...query.dislikes, ...(includeHistory ? [] : read)];
  const allowed = (await model.items()).filter(
    (item) => !barred.includes(item) && (among?.includes(item) ?? true),
  );
  const ranking = await model.recommend(query, filter);
  const items = ranking.map(({ item }) => item);
  expect(nonFinite(ranking)).toEqual([]);
  expect(new Set(items).size).toBe(items.length);
  expect(items).toHaveLength(Math.min(count, allowed.length));
  expect(allowed).toEqual(expect.arrayContaining(items));
}

describe.each(CASES)("$name", (each) => {
  it("keeps its promises on random data, or says what the data lacks", async () => {
    let trained = 0;
    const holds = async ({ seed, query, filter, ...data }) => {
      const model = await train(each, data, { seed }).catch((error) => {
        // No weight above 0, no word that is kept, or no tag for a method that needs them.
        expect(error, error.message).toMatchObject({ code: expect.stringMatching(/^invalid-/) });
      });
      if (!model) return;
      trained++;
      await withModel(model, async () => {
        const answers = await answersOf(model);
        expect(nonFinite({ answers, report: model.report })).toEqual([]);
        const users = model.report.warnings.some(({ code }) => code === "small-log");
        const bytes = await model.save(users ? { users } : undefined);
        expect(await withModel(loadModel(bytes), answersOf)).toEqual(answers);
        if (each.kind === "recommender") await checkRanking(model, query, filter);
      });
    };
    const numRuns = rounds(15, 400);
    await fc.assert(fc.asyncProperty(scenario, holds), { seed: SEED, numRuns });
    expect(trained).toBeGreaterThan(numRuns / 2);
  });
});
