import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseOptions } from "../web/core/options.js";
import { FeatureSpace, countTerms, encodeText, loadVocabulary } from "../web/models/text/index.js";
import { LANGUAGE_CODES, loadLanguages } from "../web/text/language.js";
import { textOptions } from "../web/text/options.js";
import { newRun, prepare, reload, spell, wordsOf } from "./support/text.js";

describe("words", () => {
  test("drops punctuation, stop words, single letters and numbers", async () => {
    expect(await wordsOf(["The cat, x, isn’t on 12b4 in 1999; it's Rome's dog!"])).toEqual([
      ["cat", "rome", "dog"],
    ]);
  });

  test("shows a stem in its most frequent spelling", async () => {
    expect(await wordsOf(["Running runs", "running"])).toEqual([
      ["running", "running"],
      ["running"],
    ]);
    expect(await wordsOf(["Running runs"], { stem: false })).toEqual([["running", "runs"]]);
  });

  test("gives one term to all the ways of writing a word", async () => {
    const [words] = await wordsOf(["café CAFE\u0301 ｃａｆé ca\u00adfé 𝐜𝐚𝐟é ❤️café"], {
      keepEmoji: false,
    });
    expect(words).toEqual(Array(6).fill("café"));
  });

  test("splits as a Unicode expression does", async () => {
    const text = fc.string({ unit: fc.constantFrom(..."abZé1 -.𐐨я😀", "\ud801", "\udc28") });
    const options = { language: "und", keepNames: false, keepEmoji: false, foldAccents: false };
    await fc.assert(
      fc.asyncProperty(text, async (sample) => {
        const runs = sample.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
        const expected = runs.filter((run) => !/\d/.test(run) && [...run].length > 1);
        expect(await wordsOf([sample], options)).toEqual([expected]);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  test("takes tokens as they are, in place of the text", async () => {
    const tokens = ["The", "a b", "running", "runs", "7", "__proto__", "\ud800"];
    expect(await wordsOf([{ tokens, text: "unused" }])).toEqual([tokens]);
  });

  test("adds the caller's stop words in every form, or uses them alone", async () => {
    const text = ["the cats chase a cat toy"];
    expect(await wordsOf(text, { stopWords: ["Cat"] })).toEqual([["chase", "toy"]]);
    expect(await wordsOf(text, { stopWords: { only: ["cats"] } })).toEqual([
      ["the", "chase", "toy"],
    ]);
    expect((await wordsOf(text, { stopWords: false }))[0]).toHaveLength(5);
  });

  test("pauses within a 10 MB document, and drops a 1 MB word", async () => {
    let pauses = 0;
    const run = newRun({ yieldToEvents: async () => void pauses++ });
    const documents = ["apple pear ".repeat(1_000_000), `${"a".repeat(1_000_000)} plum`];
    const { corpus, vocabulary } = await prepare(documents, {}, run);
    expect(vocabulary.words).toEqual(["apple", "pear", "plum"]);
    expect([...corpus.words.offsets]).toEqual([0, 2_000_000, 2_000_001]);
    expect(pauses).toBeGreaterThan(2);
  });
});

describe("languages", () => {
  test("every language loads, and more than 15 have a stemmer", async () => {
    const languages = await loadLanguages(
      LANGUAGE_CODES.filter((code) => code !== "und"),
      {},
    );
    expect(languages.every(({ stopWords }) => stopWords.length > 20)).toBe(true);
    expect(languages.filter(({ stem }) => stem).length).toBeGreaterThan(15);
  });

  test.each([
    ["es-PE", "Los gatos y el gato del trabajo", ["gato", "gato", "trabajo"]],
    ["fr", "L’école et les écoles", ["école", "école"]],
    ["de", "Die Katzen und die Katze", ["katze", "katze"]],
    ["pt-BR", "O gato é dos gatos", ["gato", "gato"]],
    ["ru", "Книга и книги", ["книга", "книга"]],
    ["tr", "İzmir ve İzmir'de", ["izmir", "izmir"]],
    ["ja", "猫は東京のｶﾒﾗとiPhoneを2台", ["猫", "東京", "カメラ", "iphone", "台"]],
    ["zh-Hans", "我喜欢北京的天气", ["喜欢", "北京", "天气"]],
    ["th", "แมวและสุนัข", ["แมว", "สุนัข"]],
  ])("%s", async (language, text, expected) => {
    expect(await wordsOf([text], { language })).toEqual([expected]);
  });

  test("a long run without spaces is cut between words", async () => {
    const [words] = await wordsOf(["東京の天気".repeat(500)], { language: "ja" });
    expect(words).toEqual(Array(500).fill(["東京", "天気"]).flat());
  });

  test("stems each word of a mixed collection in its own language", async () => {
    const documents = [
      { text: "the cases and the case of this casino" },
      { text: "los niños cantaban y el niño cantaba en las casas" },
      { text: "книга и книги" },
    ];
    const { corpus, vocabulary } = await prepare(documents, { language: ["es", "en", "ru"] });
    expect(spell(corpus.words, vocabulary.words)).toEqual([
      ["case", "case", "casino"],
      ["niño", "cantaba", "niño", "cantaba", "casas"],
      ["книга", "книга"],
    ]);
    expect(await encodeText(newRun(), await reload(vocabulary), documents)).toEqual(corpus);
  });

  test("an unknown language is refused with the known ones", () => {
    for (const language of ["english", "__proto__", [], ["en", 3]]) {
      expect(() => parseOptions(textOptions, { language }, "text")).toThrow(/language.*es, fa/);
    }
  });
});

describe("cut-offs", () => {
  const rareWord = (index) =>
    `q${[...String(index)].map((digit) => "bcdfghjkmn"[digit]).join("")}x`;

  test.each([30, 300])("never empty %i documents that share no word", async (length) => {
    const documents = Array.from({ length }, (_, i) => ({ text: rareWord(i), tags: [`${i}`] }));
    const { corpus } = await prepare(documents);
    expect([corpus.words.terms.length, corpus.tags.terms.length]).toEqual([length, length]);
  });

  test("drop the words and tags that a larger collection has once", async () => {
    const documents = Array.from({ length: 300 }, (_, i) => ({
      text: `apple ${rareWord(i)}`,
      tags: ["fruit", `${i}`],
    }));
    const { vocabulary } = await prepare(documents);
    expect([vocabulary.words, vocabulary.tags]).toEqual([["apple"], ["fruit"]]);
    expect(vocabulary.settings.minDocuments).toBe(2);
  });

  test("choose by documents, or by tf-idf", async () => {
    const documents = ["pear plum plum plum", "pear apple", "pear apple", "pear fig"];
    const chosen = async (wordsBy) =>
      (await prepare(documents, { maxWords: 2, wordsBy })).vocabulary.words;
    expect(await chosen(undefined)).toEqual(["apple", "pear"]);
    expect(await chosen("tf-idf")).toEqual(["apple", "plum"]);
  });

  test("follow the options, and keep an emptied document in its place", async () => {
    const documents = ["plum plum plum", "apple pear", "", "pear apple", "pear"];
    expect(await wordsOf(documents, { maxWords: 1 })).toEqual([
      [],
      ["pear"],
      [],
      ["pear"],
      ["pear"],
    ]);
    expect((await prepare(documents, { minDocuments: 2 })).vocabulary.words).toEqual([
      "apple",
      "pear",
    ]);
  });
});

describe("phrases", () => {
  const documents = [
    "Machine learning for chess",
    "A course in machine-learning",
    "Machines learn; the cost of a machine. Learning is slow",
  ];

  test("join frequent neighbours, but not across punctuation", async () => {
    expect(await wordsOf(documents, { phrases: true })).toEqual([
      ["machine learning", "chess"],
      ["course", "machine learning"],
      ["machine learning", "cost", "machine", "learning", "slow"],
    ]);
  });

  test("can be banned", async () => {
    const [words] = await wordsOf(documents, { phrases: true, stopWords: ["machine learning"] });
    expect(words).toEqual(["machine", "learning", "chess"]);
  });

  test("are located as one word", async () => {
    const { vocabulary } = await prepare(documents, { phrases: true });
    const text = "😀 The Machine Learning of unknown ＣＨＥＳＳ";
    const located = await vocabulary.locate(text);
    expect(
      located.map(({ start, end, word }) => [text.slice(start, end), vocabulary.words[word]]),
    ).toEqual([
      ["Machine Learning", "machine learning"],
      ["ＣＨＥＳＳ", "chess"],
    ]);
  });
});

describe("a saved vocabulary", () => {
  test("encodes the training documents as training did", async () => {
    const word = fc.constantFrom(
      "cats",
      "cat",
      "the",
      "casas",
      "cases",
      "los",
      "東京",
      "l'eau",
      ",",
    );
    const document = fc.record({
      text: fc.array(word).map((words) => words.join(" ")),
      tags: fc.array(fc.constantFrom("A", "a", " ", "__proto__", "\udc00")),
    });
    const options = fc.record({
      phrases: fc.boolean(),
      language: fc.constantFrom("en", ["en", "es", "fr"]),
      maxWords: fc.integer({ min: 1, max: 9 }),
    });
    await fc.assert(
      fc.asyncProperty(fc.array(document), options, async (documents, text) => {
        const { corpus, vocabulary } = await prepare(documents, text);
        expect(await encodeText(newRun(), await reload(vocabulary), documents)).toEqual(corpus);
      }),
      { seed: 2 },
    );
  });

  test("tells a newer version from damage", async () => {
    const saved = (await prepare(["apple"])).vocabulary.toJSON();
    await expect(loadVocabulary(newRun(), { ...saved, version: 3 })).rejects.toMatchObject({
      code: "newer-format",
    });
    for (const damaged of [
      null,
      { ...saved, keys: [] },
      { ...saved, settings: { language: "../x" } },
    ]) {
      await expect(loadVocabulary(newRun(), damaged)).rejects.toMatchObject({
        code: "damaged-model",
      });
    }
  });
});

describe("features", () => {
  const documents = [{ text: "cats chase cats", tags: ["Cat", "Sci-Fi", "sci-fi "] }, {}];

  test.each([
    ["words", ["cats", "chase"], [2, 1]],
    ["tags", ["cat", "sci-fi"], [1, 2]],
    ["words+tags", ["cats", "chase", "cat", "sci-fi"], [2, 1, 1, 2]],
    ["tags-as-new-words", ["cats", "chase", "cat", "sci-fi"], [2, 1, 1, 2]],
    ["tags-as-words", ["cats", "chase", "sci-fi"], [5, 1, 6]],
  ])("%s", async (features, names, values) => {
    const { corpus, vocabulary } = await prepare(documents);
    const space = new FeatureSpace(vocabulary, features, 3);
    expect(space.names).toEqual(names);
    expect(await countTerms(newRun(), space, corpus)).toEqual({
      rows: 2,
      columns: names.length,
      offsets: Int32Array.of(0, names.length, names.length),
      indices: Int32Array.from(names.keys()),
      values: Float32Array.from(values),
    });
  });

  test("a row's columns ascend across a large vocabulary", async () => {
    const tokens = Array.from({ length: 9000 }, (_, index) => `t${10_000 + index}`);
    const { vocabulary } = await prepare([{ tokens }]);
    const corpus = await encodeText(newRun(), vocabulary, [
      { tokens: ["t18999", "t10063", "t14096", "t10063", "t10000"] },
    ]);
    const { indices, values } = await countTerms(
      newRun(),
      new FeatureSpace(vocabulary, "words"),
      corpus,
    );
    expect([[...indices], [...values]]).toEqual([
      [0, 63, 4096, 8999],
      [1, 2, 1, 1],
    ]);
  });
});
