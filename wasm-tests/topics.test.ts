import { trainTopics } from "shelfwise";
import { expect, it } from "vitest";
import { longTailData } from "./support/long-tail.js";
import { SUBJECTS, plantedDocuments, subjectOf } from "./support/planted.js";

const documents = plantedDocuments(90);
const termsOf = (list) => list.map(({ term }) => term);

it("reads tags by default where there are any, and chooses the planted number of topics", async () => {
  using model = await trainTopics(documents);
  expect(model.report).toMatchObject({ method: "mm-lda", topics: 3, words: 30, tags: 3 });
  expect(model.report.choice.tried.length).toBeGreaterThan(3);
  for (const { words, tags, share, coherence, documents: typical } of await model.topics()) {
    expect(termsOf(words).sort()).toEqual(SUBJECTS[tags[0].term].split(" ").sort());
    expect(share).toBeCloseTo(1 / 3, 1);
    expect(coherence).toBeGreaterThan(0.5);
    expect(new Set(typical.map(subjectOf)).size).toBe(1);
  }
  using plain = await trainTopics(documents.map(({ text }) => text));
  expect(plain.report.method).toBe("lda");
});

it("pins topics by seeds, and counts the seeds that it does not know", async () => {
  using model = await trainTopics(documents, {
    topics: 3,
    seeds: [["violins", "zebra"], ["cooking"]],
  });
  expect((await model.topics()).map(({ tags }) => tags[0].term)).toEqual([
    "music",
    "cooking",
    "space",
  ]);
  expect(model.report.unknownSeeds).toEqual(["zebra"]);
});

it("ranks a word that every topic has lower by relevance", async () => {
  const texts = documents.map(({ text }) => `${text} report report report`);
  using model = await trainTopics(texts, { topics: 3, alpha: 0.1 });
  const first = async (relevance) =>
    (await model.topics({ relevance })).map(({ words }) => words[0].term);
  expect(await first(1)).toContain("report");
  expect(await first(0.2)).not.toContain("report");
});

it("finds similar documents, and the topic of each word", async () => {
  using model = await trainTopics(documents, { topics: 3, seeds: [["rocket"], ["garlic"]] });
  const similar = await model.similar("d1", { count: 29 });
  expect(similar.map(({ id }) => subjectOf(id))).toEqual(Array(29).fill(1));
  expect(similar.map(({ id }) => id)).not.toContain("d1");
  expect(subjectOf((await model.similar({ text: "piano and violin" }))[0].id)).toBe(2);
  await expect(model.similar("piano")).rejects.toMatchObject({ code: "unknown-id" });
  expect(await model.annotate("The Rockets, and garlic")).toEqual([
    { start: 4, end: 11, topic: 0 },
    { start: 17, end: 23, topic: 1 },
  ]);
});

it("shows topics in progress events, and gives the same model", async () => {
  const shown = [];
  const onProgress = ({ topics }) => topics && shown.push(topics);
  using watched = await trainTopics(documents, { topics: 3, preview: 2, onProgress });
  using plain = await trainTopics(documents, { topics: 3 });
  expect(shown.at(-1).map(({ words }) => words.length)).toEqual([2, 2, 2]);
  expect(await watched.save()).toEqual(await plain.save());
});

it.each([
  [[], {}, "no documents"],
  [["a"], { features: "tags" }, "no document has any"],
  [documents, { method: "mm-lda", features: "words" }, 'Use "lda"'],
  [documents, { method: "nmf", alpha: 1 }, '"alpha"'],
  [documents, { tagWeight: 2 }, "tags-as-words"],
  [documents, { topics: 1, seeds: [["a"], ["b"]] }, 'Raise "topics"'],
  [documents, { seeds: [["rocket"], ["rockets"]] }, "two topics"],
])("names what is wrong in case %#", (input, options, message) =>
  expect(trainTopics(input, options)).rejects.toThrow(message),
);

it("takes one η for words and another for tags", async () => {
  const tagged = async (options) => {
    using model = await trainTopics(documents, { topics: 3, alpha: 0.1, ...options });
    return Promise.all(
      [{ tags: ["space"] }, "rocket"].map(async (one) =>
        Math.max(...(await model.infer([one]))[0]),
      ),
    );
  };
  const [[tag, word], [vagueTag, sameWord]] = [await tagged(), await tagged({ tagEta: 30 })];
  expect(vagueTag).toBeLessThan(tag - 0.2);
  expect(sameWord).toBeCloseTo(word, 1);
  await expect(tagged({ method: "lda", tagEta: 1 })).rejects.toThrow('"mm-lda"');
});

it("finds as many topics as a large collection of long documents has", async () => {
  const texts = longTailData(0, 5000).documents.map(({ text }) => text);
  using model = await trainTopics(texts, { iterations: 1 });
  expect(Math.abs(model.report.topics - 20)).toBeLessThanOrEqual(3);
});
