// What counts as a term: markup, names, emoji, accents and particles.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { encodeText, loadVocabulary } from "../web/models/text/index.js";
import { SWITCHES } from "../web/text/options.js";
import { asDocuments, newRun, prepare, reload, spell, wordsOf } from "./support/text.js";

const termsOf = async (text, options = {}) => (await wordsOf([text], options))[0].join(" ");

describe("markup", () => {
  test.each([
    ['<div class="entry"><p>Rye&nbsp;bread</p><img src=/up/loaf.jpg></div>', "rye bread"],
    ["<style>p { color: red }</style>rye<script>if (a<b) run()</script>bread", "rye bread"],
    ["<!DOCTYPE html><!-- draft <b>note</b> -->rye <![CDATA[bread]]>", "rye bread"],
    ['<a onclick="go(a>b)" title="link">rye</a><BR>bread<o:p></o:p>', "rye bread"],
    ["<item>rye</item> <video controls>bread</video>", "rye bread"],
    ["&lt;p class=&quot;lead&quot;&gt;rye&amp;nbsp;bread&lt;/p&gt;", "rye bread"],
    ["caf&eacute; cr&#232;me <b>bak</b>ery isn&#x27;t&hellip;", "café crème bakery"],
    ['rye bread <a href="https://example.com/cut', "rye bread"],
    ["rye https://example.com/a?utm_source=feed www.example.de/shop bread", "rye bread"],
    ["rye jo.baker+news@mail.example.org <mailto:shop@example.com> bread", "rye bread"],
    ["[rye](/recipes/loaf.html) example.com bit.ly/abc bread", "rye bread"],
    ["Amazon.com sells socket.io books @home", "amazon sells socket io books home"],
    ["vector<int> and List<Table> or Map<key, value>", "vector int list table map key value"],
    ["price < cost and tax > fee, min<b and max>top", "price cost tax fee min max top"],
    ["salt &amp; pepper & rye; vector&lt;int&gt;", "salt pepper rye vector int"],
  ])("%s", async (text, expected) => expect(await termsOf(text)).toBe(expected));

  test("a link ends where Japanese starts", async () => {
    expect(await termsOf("https://example.com/a東京の天気")).toBe("東京 天気");
  });

  test("offsets lie in the caller's own string", async () => {
    const text = "<p>😀 Caf&eacute;</p> http://x.org/a &lt;i&gt;<b>Bak</b>ery&lt;/i&gt; C++ .NET";
    const { vocabulary } = await prepare([text]);
    const [, located] = await vocabulary.locateAll(["<p>other</p> bakery", text]);
    expect(located.map(({ start, end }) => text.slice(start, end))).toEqual([
      "😀",
      "Caf&eacute;",
      "Bak</b>ery",
      "C++",
      ".NET",
    ]);
    expect(located.map(({ attached }) => attached)).toEqual([false, true, false, true, true]);
  });

  // Quadratic work on any of these would take hours.
  test.each([
    "<",
    "<a ",
    '<a b="',
    "<!--",
    "<script>",
    "&",
    "&a",
    "a@",
    "a.",
    "a.com.",
    "](",
    "www.",
    "A ",
    "A.",
    "a-1",
    "👩‍",
  ])("400,000 of %s are read", async (part) => {
    const words = await termsOf(`rye </script> ${part.repeat(400_000)}`, { language: "en" });
    expect(words.slice(0, 3)).toBe("rye");
  });
});

describe("names", () => {
  test.each([
    ["C++, C#, F#, .NET and Node.js", "c++ c# f# .net node.js"],
    ["3D, 5G, GPT-4, GPT-3.5, COVID-19, MP3 and H2O", "3d 5g gpt-4 gpt-3.5 covid-19 mp3 h2o"],
    ["ASP.NET with C/C++11", "asp.net C c++"],
    [
      "COVID-19 covid19 covid-19 Node.js nodejs node.js",
      "covid-19 covid-19 covid-19 node.js node.js node.js",
    ],
    [
      "1999, 3.14, 2024-01-31T10:00:00Z, 31Jan2024, Jan-19, 2nd, 9am, 5kg, 1990s, 1.5x, 0a1b2c3d",
      "",
    ],
    ["we write R and Go for IT in the US, says the WHO", "write R Go IT US WHO"],
    ["the U.S. and the US and the US's", "US US US"],
    ["who told us it would go", "told"],
    ["Where To Go When It Rains", "rains"],
    ["WHO TOLD US IT WOULD GO, R", "told"],
    ["Please CONTACT US today, and do NOT call at 10 AM", "contact today call"],
    ["The US Economy Grows", "US economy grows"],
    ["Go home. A T-shirt, I/O, :-D and John F. Kennedy", "home shirt john kennedy"],
    ["R for beginners", "R beginners"],
  ])("%s", async (text, expected) => expect(await termsOf(text)).toBe(expected));

  test("a sentence's first word is a name where the collection shows it", async () => {
    const documents = ["Go for beginners", "Unit tests in Go", "Why we chose Go"];
    const { corpus, vocabulary } = await prepare(documents);
    expect(spell(corpus.words, vocabulary.words)[0]).toEqual(["Go", "beginners"]);
    expect(await encodeText(newRun(), await reload(vocabulary), asDocuments(documents))).toEqual(
      corpus,
    );
    expect(vocabulary.wordOf("go")).toBe(vocabulary.words.indexOf("Go"));
  });

  test("can be banned", async () => {
    const stopWords = ["C++", "us", "covid-19", "🍕"];
    expect(await termsOf("C++ in the US, COVID-19, 🍕 and C#", { stopWords })).toBe("c#");
  });
});

test("an emoji is one term, whatever its tone", async () => {
  expect(await termsOf("🍕🍕pizza 👍🏽 👍 👩‍🔬 🇸🇪🇧🇷 ❤️ ❤ © ™ →")).toBe(
    "🍕 🍕 pizza 👍 👍 👩‍🔬 🇸🇪 🇧🇷 ❤ ❤",
  );
});

describe("accents", () => {
  test.each([
    ["en", "cafe café Café", "café café café"],
    ["en", "cafe cafe café", "cafe cafe cafe"],
    ["es", "información informacion información tambien", "información información información"],
    ["es", "año ano", "año ano"],
    ["fr", "École ecole école maïs mais", "école école école maïs"],
    ["sv", "kår kar kär idé ide", "kår kar kär idé idé"],
    ["vi", "ma má mã", "ma má mã"],
    ["ru", "мой войн воин", "войн воин"],
  ])("%s: %s", async (language, text, expected) => {
    expect(await termsOf(text, { language })).toBe(expected);
  });

  test.each([
    ["información", "informacion"],
    ["informacion", "información"],
  ])("a model of %s knows %s", async (trained, asked) => {
    const { vocabulary } = await prepare([trained], { language: "es" });
    expect((await reload(vocabulary)).wordOf(asked)).toBe(0);
  });
});

describe("particles", () => {
  test.each([
    ["학교에서 학교는 학교의 학교로는 학교", "학교"],
    ["학생들이 학생에게 학생과 학생은", "학생"],
    ["고양이가 고양이를 고양이", "고양이"],
    ["책을 책이 책의 책도", "책"],
    ["iPhone을 iPhone의 iPhone", "iphone"],
    ["5G를 5G", "5g"],
  ])("%s is one term", async (text, term) => {
    const [words] = await wordsOf([text], { language: "ko" });
    expect(words).toEqual(text.split(" ").map(() => term));
  });

  test("a Korean noun that ends like a particle stays apart", async () => {
    expect(await termsOf("강을 강의를 강의 마을 국가")).toBe("강 강의 강의 마을 국가");
  });

  test("Chinese and Japanese function words go", async () => {
    expect(await termsOf("我们的球队也是非常好的，但是他们没有这个教练")).toBe("球队 教练");
    expect(await termsOf("私はもちろん東京で寿司とカメラなのでちょっと")).toBe("東京 寿司 カメラ");
  });
});

describe("switches", () => {
  const text = "<span>C++</span> in the US 🍕 café cafe 학교는 학교";
  const off = Object.fromEntries(SWITCHES.map((name) => [name, false]));
  const language = ["en", "ko"];

  test.each([
    [{}, "c++ US 🍕 café café 학교 학교"],
    [{ stripMarkup: false }, "span c++ span US 🍕 café café 학교 학교"],
    [{ keepNames: false }, "🍕 café café 학교 학교"],
    [{ keepEmoji: false }, "c++ US café café 학교 학교"],
    [{ foldAccents: false }, "c++ US 🍕 café cafe 학교 학교"],
    [{ dropParticles: false }, "c++ US 🍕 café café 학교는 학교"],
  ])("%o", async (options, expected) => {
    expect(await termsOf(text, { language, ...options })).toBe(expected);
  });

  test("the report counts what they did", async () => {
    expect((await prepare([text], { language })).report).toMatchObject({
      markup: 1,
      names: 2,
      emoji: 1,
      accents: 1,
      particles: 1,
    });
  });

  test("are all off in a vocabulary of version 1", async () => {
    const words = ["span", "café", "cafe", "학교는", "학교", "c++"];
    const settings = { language, stopWords: true, stem: true, minDocuments: 1, phrases: false };
    const saved = { version: 1, settings, stopWords: ["in", "the", "us"], keys: words, words };
    const vocabulary = await loadVocabulary(newRun(), {
      ...saved,
      tags: [],
      phrases: [],
      exceptions: [],
    });
    expect(vocabulary.settings).toMatchObject(off);
    const corpus = await encodeText(newRun(), vocabulary, [{ text }, { text, isTitleOnly: true }]);
    expect(spell(corpus.words, words)).toEqual([
      ["span", "span", "café", "cafe", "학교는", "학교"],
      [],
    ]);
  });
});

test("a saved vocabulary reads any text as training did, and locates the same words", async () => {
  const part = fc.constantFrom(
    ..."Go go R US C++ .NET 5G información informacion informar école 책의 책을 🍕 <b> </b> &amp; a.com . los the".split(
      " ",
    ),
  );
  const documents = fc.array(fc.array(part, { maxLength: 7 }).map((parts) => parts.join(" ")));
  const options = fc.record({
    language: fc.constantFrom("auto", "es", ["en", "fr", "es", "ko"]),
    minDocuments: fc.constantFrom(1, 2),
    phrases: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(documents, options, async (texts, text) => {
      const { corpus, vocabulary } = await prepare(texts, { ...text, dropBoilerplate: false });
      const loaded = await reload(vocabulary);
      expect(await encodeText(newRun(), loaded, asDocuments(texts))).toEqual(corpus);
      const located = (await loaded.locateAll(texts)).flat();
      expect(located.map(({ word }) => word)).toEqual([...corpus.words.terms]);
    }),
    { seed: 3, numRuns: 200 },
  );
});
