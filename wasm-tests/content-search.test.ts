import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { loadModel, trainRecommender } from "shelfwise";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { idsOf, simulatedPosts } from "./support/catalogues.js";

const items = [
  { id: "growing", title: "Growing Up in the Hills", text: "A childhood memoir." },
  { id: "air", title: "Up in the Air (2009)", text: "A man flies for work.", tags: ["Sci-Fi"] },
  { id: "up", title: "Up (2009)", text: "A house flies on balloons.", fields: { year: 2009 } },
  { id: "department", text: "The department of parties" },
  { id: "gallery", title: "Opening night", text: "Modern art, art and more art at the café." },
  { id: "art", title: "The Art of Rye", text: "Slow bread, and slower pastry." },
  { id: "sharp", text: "Unit tests in C#" },
  { id: "plus", text: "Unit tests in C++" },
  { id: "shoes", title: "Running shoes", text: "For the road." },
  { id: "bites", text: "Man bites dog" },
  { id: "bitten", text: "Dog bites man" },
  { id: "diary", title: "Diary", text: "We run daily, and run far, and like running." },
];

describe.each(["auto", "tf-idf"])("search under %s", (method) => {
  let model;
  beforeAll(async () => {
    using trained = await trainRecommender({ items }, { method });
    model = await loadModel(await trained.save());
  });
  afterAll(() => model?.dispose());
  const found = async (text, options = {}) => idsOf(await model.search(text, options));

  it("puts exact titles first, stop words and all", async () => {
    expect(await found("Up")).toEqual(["up", "air", "growing"]);
    expect((await found("up in the air"))[0]).toBe("air");
    expect(await found("dog bites man", { count: 2 })).toEqual(["bitten", "bites"]);
    expect(await found("art")).toEqual(["art", "gallery"]);
  });

  it("matches whole terms, in any case, accent or form", async () => {
    expect(await found("C#")).toEqual(["sharp"]);
    expect(await found("c++")).toEqual(["plus"]);
    expect(await found("CAFE")).toEqual(["gallery"]);
    expect(await found("shoe")).toEqual(["shoes"]);
    expect(await found("sci-fi")).toEqual(["air"]);
    expect(await found("2009")).toEqual(["up", "air"]);
  });

  it("finds the words within a token, and a word that is typed in two", async () => {
    const tokens = [["time-series"], ["mapreduce"], ["other"]];
    using own = await trainRecommender({ items: tokens.map((tokens) => ({ tokens })) }, { method });
    expect([idsOf(await own.search("series")), idsOf(await own.search("map reduce"))]).toEqual([
      [0],
      [1],
    ]);
  });

  it("returns only real matches", async () => {
    for (const text of ["", " ?! ", "zebra", "ment", "the zebra"])
      expect(await found(text)).toEqual([]);
    await expect(model.search(7)).rejects.toThrow("a string");
    await expect(model.search("a ".repeat(1000))).rejects.toThrow("similar");
  });

  it("takes the last word as a prefix on request", async () => {
    expect(await found("ballo")).toEqual([]);
    expect(await found("ballo", { prefix: true })).toEqual(["up"]);
    expect(await found("ballo ", { prefix: true })).toEqual([]);
    expect((await found("slow pa", { prefix: true }))[0]).toBe("art");
    expect(await found("runni", { prefix: true })).toEqual(["shoes", "diary"]);
  });

  it("takes the filters of recommend", async () => {
    expect(await found("up", { exclude: ["up"], count: 1 })).toEqual(["air"]);
    expect(await found("up", { among: ["growing", "art"] })).toEqual(["growing"]);
    expect(await model.search("flies", { where: { year: 2009 } })).toMatchObject([
      { item: "up", fields: { year: 2009 } },
    ]);
  });
});

it("puts the form that was typed first, among texts that are all titles", async () => {
  const films = ["Shine (1996)", "Shining, The (1980)", "Heat (1995)", "Big (1988)", "Jaws (1975)"];
  using model = await trainRecommender({ items: films.map((text) => ({ id: text, text })) });
  expect(idsOf(await model.search("shining"))).toEqual([films[1], films[0]]);
});

it("suggests the tags of neighbours and those that a text names, and none that it has", async () => {
  const posts = simulatedPosts(120).map((post) => ({ ...post, tags: [`subject-${post.label}`] }));
  const tagged = { id: "keys", text: "Exchanging secrets", tags: ["public-key"] };
  using model = await trainRecommender({ items: [...posts, tagged] }, { iterations: 20 });
  const termsFor = async (document) =>
    (await model.suggestTags(document, { count: 2 })).map(({ term }) => term);
  const { text } = simulatedPosts(5, 6, 9)[4];
  expect((await termsFor(text))[0]).toBe("subject-4");
  expect(await termsFor({ text, tags: ["subject-4"] })).not.toContain("subject-4");
  expect(await termsFor("Where are public keys kept?")).toEqual(["public-key"]);
  expect(await termsFor("zebra")).toEqual([]);
  await model.addItems([{ id: "new", text }]);
  expect((await termsFor({ id: "new" }))[0]).toBe("subject-4");
});

it("groups near copies, down to the threshold", async () => {
  const posts = simulatedPosts(60);
  const edited = (n, words) =>
    [...posts[n].text.split(" ").slice(words), ...Array(words).fill("edit")].join(" ");
  using model = await trainRecommender({ items: posts }, { iterations: 20 });
  await model.addItems([
    { id: "near", text: edited(9, 2) },
    { id: "same", text: posts[2].text },
    { id: "far", text: edited(5, 12) },
    { id: "two", title: "Rocky 2" },
    { id: "three", title: "Rocky 3" },
    { id: "blank" },
    { id: "void" },
  ]);
  expect(await model.duplicates()).toEqual([
    ["p2", "same"],
    ["p9", "near"],
  ]);
  expect(await model.duplicates({ threshold: 1 })).toEqual([["p2", "same"]]);
  expect(await model.duplicates({ threshold: 0.6 })).toContainEqual(["p5", "far"]);
  await model.removeItems(["p2"]);
  expect(await model.duplicates()).toEqual([["p9", "near"]]);
});

it("gives a site each page's neighbours in one command, and again over its own output", () => {
  const folder = mkdtempSync(join(tmpdir(), "shelfwise-related-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const pages = {
    "posts/rye bread.md": "---\ntitle: Rye\n---\nKnead the dough and bake the loaf.",
    "posts/spelt/index.md": "# Spelt\nBake the dough slowly.",
    "posts/oats.md":
      "---\ntitle: Oats\nslug: oat-loaf\nurl: 'javascript:alert(1)'\n---\nA loaf to bake.",
    "comet.md": "---\ntitle: Comet\npermalink: /sky/comet\n---\nA tail of ice.",
  };
  for (const [path, text] of Object.entries(pages)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  const output = join(folder, "related.json");
  const command = [
    join(import.meta.dirname, "../dist/cli.js"),
    "related",
    folder,
    "--output",
    output,
  ];
  const [first, second] = [1, 2].map(() => {
    execFileSync(process.execPath, command, { stdio: "pipe" });
    return JSON.parse(readFileSync(output, "utf8"));
  });
  expect(second).toEqual(first);
  expect(first["comet.md"]).toEqual({ title: "Comet", url: "/sky/comet", related: [] });
  expect(first["posts/rye bread.md"].url).toBe("/posts/rye%20bread/");
  expect(first["posts/rye bread.md"].related.toSorted((a, b) => a.id.localeCompare(b.id))).toEqual([
    { id: "posts/oats.md", title: "Oats", url: "/posts/oat-loaf/", score: expect.any(Number) },
    { id: "posts/spelt/index.md", title: "Spelt", url: "/posts/spelt/", score: expect.any(Number) },
  ]);
});
