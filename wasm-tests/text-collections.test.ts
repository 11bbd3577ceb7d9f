// What is decided from a whole collection: its languages, shared passages, copies and vocabulary.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseOptions } from "../web/core/options.js";
import {
  encodeText,
  findCopies,
  growVocabulary,
  learnBags,
  withExcerpts,
} from "../web/models/text/index.js";
import { textOptions } from "../web/text/options.js";
import { asDocuments, newRun, prepare, reload, spell } from "./support/text.js";
import { FOOTERS, PROSE, notes } from "./support/untidy.js";

const languagesOf = async (documents) => (await prepare(documents)).report.languages;
const textsOf = (documents) => documents.map(({ text }) => text);

describe("languages", () => {
  const english = textsOf(notes(25));

  test.each(Object.keys(PROSE))(
    "%s is found alone, and as one document in twenty",
    async (code) => {
      expect(await languagesOf([PROSE[code]])).toEqual([code]);
      const mixed = Array.from({ length: 2000 }, (_, i) =>
        i % 20 === 7 ? PROSE[code] : english[i % 100],
      );
      expect(await languagesOf(mixed)).toEqual(["en", code]);
    },
  );

  test("neighbours are told apart in one collection", async () => {
    expect((await languagesOf(Object.values(PROSE))).sort()).toEqual(Object.keys(PROSE).sort());
  });

  test.each([
    [
      [
        "Los Angeles to Las Vegas",
        "La La Land",
        "Die Hard",
        "El Niño",
        "Van der Waals forces",
        "MIT et al.",
      ],
    ],
    [["for (var i = 0; i < n; i++) { y = e.x + o.y; }", "del el; con.la(y)", "if (a) de = en"]],
    [
      [
        "Dell XPS 13 i7",
        "Pro Max Plus SE",
        "Eau de Parfum 50 ml",
        "Café au Lait mug",
        "Pico de Gallo",
      ],
    ],
    [["α and β decay", "πr² rule"]],
    [[]],
  ])("%j is English", async (texts) => expect(await languagesOf(texts)).toEqual(["en"]));

  test("found languages act as a list given by hand, and are saved", async () => {
    const documents = [...english, ...Array(10).fill(PROSE.de)];
    const [found, given] = [
      await prepare(documents),
      await prepare(documents, { language: ["en", "de"] }),
    ];
    expect(found.vocabulary.toJSON()).toEqual(given.vocabulary.toJSON());
    expect(found.vocabulary.words).not.toContain("und");
  });

  test("a found language that cannot be loaded gives English and a warning", async () => {
    const languages = { resolve: () => Promise.reject(new Error("No import() here.")) };
    const run = newRun({ languages });
    expect((await prepare([PROSE.es], {}, run)).report.languages).toEqual(["en"]);
    expect(run.warnings).toMatchObject([{ code: "language-not-loaded" }]);
    await expect(prepare([PROSE.es], { language: "es" }, run)).rejects.toThrow("No import()");
  });
});

describe("shared passages", () => {
  const own = textsOf(notes(15));
  const wordsIn = ({ corpus, vocabulary }) => spell(corpus.words, vocabulary.words);

  test.each([
    ["footers", (text, i) => `${text}\n--\n${FOOTERS[i % 3]}`],
    ["a notice at the top", (text) => `${FOOTERS[0]} ${text}`],
    ["a short line", (text) => `${text}\nSent from my telephone`],
    [
      "a template",
      (text, i) => `Ticket ${i} was opened on ${i}/3 by a customer of the help desk: ${text}`,
    ],
  ])("%s: only the documents' own words are left", async (_, wrap) => {
    const untidy = await prepare(own.map(wrap));
    expect(wordsIn(untidy)).toEqual(wordsIn(await prepare(own)));
    expect(untidy.report).toMatchObject({ boilerplate: own.length, copies: 0 });
    expect((await prepare(own.map(wrap), { dropBoilerplate: false })).report.boilerplate).toBe(0);
  });

  test("a saved model leaves them out of new documents, but empties none", async () => {
    const { vocabulary } = await prepare(own.map((text) => `${text} ${FOOTERS[0]}`));
    const documents = asDocuments([`Dough. ${FOOTERS[0]}`, FOOTERS[0]]);
    const corpus = await encodeText(newRun(), await reload(vocabulary), documents);
    const [first, second] = spell(corpus.words, vocabulary.words);
    expect(first).toEqual(["dough"]);
    expect(second).toContain("confidential");
  });

  test("the description that a product's variants share stays", async () => {
    const variants = ["red", "blue", "green", "black", "white", "grey"].map(
      (colour) => `Light trail shoe with a grippy sole for muddy paths and wet rocks, ${colour}`,
    );
    expect(wordsIn(await prepare([...variants, ...own]))[0]).toContain("shoe");
  });
});

describe("training rows", () => {
  const learn = (documents, text = {}, features = "words") =>
    learnBags(newRun(), asDocuments(documents), {
      features,
      text: parseOptions(textOptions, text, "text"),
    });
  const long = textsOf(notes(3)).join(" ");

  test("copies share a row, and each keeps its own among the bags", async () => {
    const documents = [
      "No opinion",
      long,
      "",
      "no opinion!",
      `Forwarded: ${long} Cheers`,
      "",
      "rye",
    ];
    const { training, bags, report } = await learn(documents);
    expect([...training.rowOf]).toEqual([0, 1, 2, 0, 1, 3, 4]);
    expect([...training.sizes]).toEqual([2, 2, 1, 1, 1]);
    expect([bags.counts.rows, training.bags.counts.rows, report.copies]).toEqual([7, 5, 2]);
    expect((await learn(documents, { mergeCopies: false })).training.bags).toEqual(bags);
  });

  test("rare words, tags and vectors tell documents apart", async () => {
    const rare = await learn(["bash aliases", "bash stacktrace"], { minDocuments: 2 });
    expect([rare.report.copies, ...rare.corpus.unknown]).toEqual([0, 1, 1]);
    const tagged = [["a", "b"], ["b", "a"], ["c"]].map((tags) => ({ text: "rye", tags }));
    expect([...(await learn(tagged, {}, "words+tags")).training.rowOf]).toEqual([0, 0, 1]);
    const embedded = [1, 2, 1].map((x) => ({ text: "rye", vector: Float32Array.of(0, x) }));
    expect([...(await learn(embedded)).training.rowOf]).toEqual([0, 1, 0]);
  });

  test("a book is thinned", async () => {
    const documents = [long.repeat(50), ...textsOf(notes(5))];
    const wordsInFirst = ({ counts }) =>
      counts.values.subarray(0, counts.offsets[1]).reduce((a, b) => a + b);
    const { training, bags, report, space, corpus } = await learn(documents);
    const { counts } = await withExcerpts(newRun(), space, corpus, training);
    const excerpts = counts.values
      .subarray(counts.offsets[documents.length])
      .reduce((a, b) => a + b);
    const others = corpus.words.terms.length - corpus.words.offsets[1];
    expect(excerpts / others).toBeGreaterThan(0.9);
    expect(excerpts / others).toBeLessThanOrEqual(1);
    expect([wordsInFirst(training.bags), report.longDocuments]).toEqual([300, 1]);
    expect(wordsInFirst((await learn(documents, { capLength: false })).training.bags)).toBe(
      wordsInFirst(bags),
    );
  });

  test("copies are found in sequences and in counts, by a threshold", async () => {
    const { corpus, bags } = await learn([
      "rye oat corn rice bean pea",
      "rye oat corn rice fig nut",
    ]);
    for (const documents of [corpus.words, bags.counts]) {
      expect([...(await findCopies(newRun(), documents))]).toEqual([0, 1]);
      expect([...(await findCopies(newRun(), documents, { threshold: 0.6 }))]).toEqual([0, 0]);
    }
  });
});

describe("a vocabulary", () => {
  const grown = async (vocabulary, texts) =>
    growVocabulary(newRun(), vocabulary, asDocuments(texts));

  test("tells nothing of the order of the documents", async () => {
    const documents = [
      ...notes(8),
      ...asDocuments([PROSE.es, PROSE.fr, "cats runs", "cat run"]),
    ].map(({ text }, i) => ({ text, tags: [`tag ${i % 7}`] }));
    const options = { language: ["en", "es", "fr"], phrases: true, maxWords: 60 };
    const [forwards, backwards] = [
      await prepare(documents, options),
      await prepare(documents.toReversed(), options),
    ];
    expect(backwards.vocabulary.toJSON()).toEqual(forwards.vocabulary.toJSON());
  });

  test("grows the same however the additions are batched", async () => {
    const text = fc.oneof(
      fc.constantFrom(PROSE.es, PROSE.de, PROSE.ko),
      fc
        .array(
          fc.constantFrom(
            ..."running runs información informacion casas cases 책의 책을 C++ los".split(" "),
          ),
        )
        .map((words) => words.join(" ")),
    );
    const empty = (await prepare([])).vocabulary;
    await fc.assert(
      fc.asyncProperty(fc.array(text), async (texts) => {
        const whole = await grown(empty, texts);
        let vocabulary = empty;
        const terms = [];
        for (const each of texts) {
          const step = await grown(await reload(vocabulary), [each]);
          vocabulary = step.vocabulary;
          terms.push(...step.corpus.words.terms);
        }
        expect(vocabulary.toJSON()).toEqual(whole.vocabulary.toJSON());
        expect(terms).toEqual([...whole.corpus.words.terms]);
      }),
      { seed: 4, numRuns: 60 },
    );
  });

  test("that starts empty takes up the language of what is added", async () => {
    const { vocabulary } = await grown((await prepare([])).vocabulary, [PROSE.es]);
    expect(vocabulary.settings.language).toEqual(["es"]);
    expect(vocabulary.words).not.toContain("que");
  });

  test("forgets the words and tags that nothing uses", async () => {
    const trained = await prepare([{ text: "plum secret", tags: ["x"] }], { language: "es" });
    const { vocabulary } = await grown(trained.vocabulary, [
      { text: "pear información apple", tags: ["z", "y"] },
    ]);
    const kept = vocabulary.keeping(
      { words: [1, 0, 1, 0, 1], tags: [0, 1, 1] },
      { words: 2, tags: 0 },
    );
    expect([kept.vocabulary.words, kept.vocabulary.tags]).toEqual([
      ["plum", "", "apple", "pear"],
      ["y", "z"],
    ]);
    expect([[...kept.newWord], [...kept.newTag]]).toEqual([
      [0, 1, 3, -1, 2],
      [-1, 1, 0],
    ]);
    expect(JSON.stringify({ ...kept.vocabulary.toJSON(), stopWords: [] })).not.toMatch(
      /secret|inform/,
    );
  });

  test("for titles keeps every word, and answers queries", async () => {
    const empty = (await prepare([])).vocabulary.verbatim({ stem: false });
    const titles = await reload(
      (await grown(empty, ["Up (2009)", "Éclair in C#", "M"])).vocabulary,
    );
    expect(titles.words).toEqual(["up", "2009", "éclair", "in", "c#", "M"]);
    expect(titles.wordsOfQuery("UP 2009 m dog").map(({ word }) => word)).toEqual([
      0,
      1,
      5,
      undefined,
    ]);
    expect(titles.wordsOfQuery("up eclair").map(({ isStopWord }) => isStopWord)).toEqual([
      true,
      false,
    ]);
    expect([titles.wordsStartingWith("Ecl"), titles.wordsStartingWith("lair")]).toEqual([[2], []]);
  });
});
