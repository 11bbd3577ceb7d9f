// What topics are like with no options, and as a collection grows. The notes are simulated.
import { readFileSync } from "node:fs";
import { loadModel, trainTopics } from "shelfwise";
import { expect, it } from "vitest";
import { seededRandom } from "./support/planted.js";
import { notes, wordOf } from "./support/subjects.js";

const titles = notes(Array(16).fill(50), { length: 5, words: 20, common: 0.45 });
const termsOf = async (model, options) =>
  (await model.topics(options)).map(({ words }) => words.map(({ term }) => term));

it("finds most subjects of short titles", async () => {
  using model = await trainTopics(titles);
  const heads = (await termsOf(model, { count: 3 })).flat();
  const found = Array.from({ length: 16 }, (_, index) => heads.includes(wordOf(index + 1, 0)));
  expect(found.filter(Boolean).length).toBeGreaterThan(11);
});

it("shows no word first that heads every topic, and labels each in its own phrases", async () => {
  const names = ["Rye Bread", "Comet Tails", "Road Bikes", "Rose Beds"];
  const random = seededRandom(1);
  const letters = notes([40, 40, 40, 40], { length: 36, words: 200, common: 0 }).map(
    ({ text, label }) =>
      text.replaceAll(" ", () =>
        random() < 0.2 ? ", club, " : random() < 0.15 ? `. ${names[label - 1]}. ` : " ",
      ),
  );
  using model = await trainTopics(letters, { topics: 4, alpha: 0.1 });
  expect((await termsOf(model, { relevance: 1 })).map(([first]) => first)).toEqual(
    Array(4).fill("club"),
  );
  expect((await termsOf(model, { count: 3 })).flat()).not.toContain("club");
  using loaded = await loadModel(await model.save());
  expect((await loaded.topics()).map(({ label }) => label.split(",")[0]).sort()).toEqual(
    names.sort(),
  );
});

it.each([4, 60])(
  "has a coherence that tells topics from shuffled ones, at %i words a text",
  async (length) => {
    const clean = notes(Array(8).fill(100), { length, words: 100, common: 0.2 }).map(
      ({ text }) => text,
    );
    const words = clean.join(" ").split(" ");
    const random = seededRandom(2);
    const shuffled = clean.map(() =>
      Array.from({ length }, () => words[Math.floor(random() * words.length)]).join(" "),
    );
    const [good, noise] = await Promise.all(
      [clean, shuffled].map(async (texts) => {
        using model = await trainTopics(texts, { topics: 8, iterations: 100 });
        return (await model.topics()).map(({ coherence }) => coherence).sort((a, b) => a - b);
      }),
    );
    expect(good[0]).toBeGreaterThan(0);
    expect(good[4]).toBeGreaterThan(noise[7]);
    expect(Math.abs(noise[4])).toBeLessThan(0.1);
  },
);

it.each(["lda", "nmf"])("keeps %s topics at their indices under previous", async (method) => {
  const all = notes(Array(12).fill(44), { length: 40 });
  using first = await trainTopics(all.slice(0, 480), { method, topics: 12, iterations: 200 });
  using previous = await loadModel(await first.save());
  using model = await trainTopics(all.toReversed(), { previous, seed: 7 });
  const [before, after] = [await termsOf(first), await termsOf(model)];
  const shared = before.map(
    (terms, topic) => terms.filter((term) => after[topic].includes(term)).length,
  );
  expect(Math.min(...shared)).toBeGreaterThan(4);
  expect(model.report.method).toBe(method);
  using wider = await trainTopics([...all, ...notes([40], { first: 30, length: 40 })], {
    previous,
    topics: 13,
  });
  expect((await termsOf(wider)).flat()).toContain(wordOf(30, 0));
  await expect(trainTopics(all, { previous: {} })).rejects.toThrow('"previous" must be a model');
});

it("keeps no label under previous that holds a word which is banned now", async () => {
  const documents = notes([30, 30], { words: 4 });
  using previous = await trainTopics(documents, { topics: 2 });
  const banned = (await previous.topics())[0].label.split(/,? /)[1];
  using model = await trainTopics(documents, { previous, text: { stopWords: [banned] } });
  expect((await model.topics())[0].label).not.toContain(banned);
});

it("warns of seeds that do not take hold", async () => {
  const documents = notes([60, 60, 60], { length: 40, common: 0.1 });
  const warningsOf = async (seeds) => {
    using model = await trainTopics(documents, { topics: 3, seeds });
    return model.report.warnings;
  };
  expect(await warningsOf([[wordOf(2, 20)]])).toEqual([]);
  expect(await warningsOf([[wordOf(0, 40), wordOf(0, 50)]])).toMatchObject([
    { code: "weak-seeds" },
  ]);
});

it("gives shares over time, or says why it cannot", async () => {
  const documents = notes([30, 30], { common: 0 });
  const options = { topics: 2, seeds: [[wordOf(1, 0)], [wordOf(2, 0)]] };
  using model = await trainTopics(
    documents.map((note) => ({ ...note, time: 10 * note.label })),
    options,
  );
  using loaded = await loadModel(await model.save());
  const [all, none] = [1, 0].map((share) => expect.closeTo(share, 1));
  expect(await loaded.overTime({ bins: 2 })).toEqual([
    { from: 10, to: 15, documents: 30, shares: [all, none] },
    { from: 15, to: 20, documents: 30, shares: [none, all] },
  ]);
  using untimed = await trainTopics(
    documents.map((note) => ({ ...note, time: "May" })),
    options,
  );
  expect(untimed.report.warnings).toMatchObject([{ code: "ignored-time" }]);
  await expect(untimed.overTime()).rejects.toThrow("no document had one");
  using old = await loadModel(
    readFileSync(new URL("golden/version-1/topics-lda.safetensors", import.meta.url)),
  );
  await expect(old.overTime()).rejects.toMatchObject({ code: "unsupported" });
});

it("names the keys of documents with nothing to read, and refuses vectors alone", async () => {
  await expect(trainTopics([{ id: 1, body: "rocket" }])).rejects.toThrow('"body"');
  await expect(trainTopics([{ vector: [1, 0] }])).rejects.toThrow("only vectors");
});
