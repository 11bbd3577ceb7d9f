import { describe, expect, test } from "vitest";
import { file, fixture, fixtureText, zip } from "./fixtures/files.js";
import { previewFiles, readDocuments, readInteractions } from "./index.js";

describe("MovieLens", () => {
  const latin1 = (text) => Buffer.from(text, "latin1");
  const flags = "0|0|0|0|0|1|0|0|0|0|0|0|0|0|1|0|0|0|0";
  const ratings = [{ user: "1", item: "2", weight: 4, rating: 4, time: 978300760 }];
  const film = {
    id: "2",
    title: "Amélie, Le (2001)",
    text: "Amélie, Le (2001)",
    tags: ["Comedy", "Romance"],
    fields: { title: "Amélie, Le (2001)" },
  };

  test("joins the CSV layout's titles, genres and tags", async () => {
    const files = {
      "README.txt": "About the data",
      "links.csv": "movieId,imdbId,tmdbId\n2,1,1",
      "movies.csv":
        'movieId,title,genres\n2,"Amélie, Le (2001)",Comedy|Romance\n3,X,(no genres listed)',
      "ratings.csv": "userId,movieId,rating,timestamp\n1,2,4.0,978300760",
      "tags.csv": 'userId,movieId,tag,timestamp\n1,2,"Paris, France",5\n4,2,odd,6\n5,2,odd,7',
    };
    for (const input of [
      zip(files),
      Object.entries(files).map(([name, text]) => file(name, text)),
    ]) {
      expect(await readInteractions(input)).toEqual(ratings);
      expect(await readDocuments(input)).toEqual([
        { ...film, tags: [...film.tags, "Paris, France", "odd", "odd"] },
        { id: "3", title: "X", text: "X", tags: [], fields: { title: "X" } },
      ]);
      expect((await previewFiles(input)).skipped).toEqual(["README.txt", "links.csv"]);
    }
  });

  test.each([
    {
      "ml-1m/movies.dat": latin1("2::Amélie, Le (2001)::Comedy|Romance\n"),
      "ml-1m/ratings.dat": "1::2::4::978300760\n",
      "ml-1m/users.dat": "1::F::1::10::48067\n",
    },
    {
      "ml-10M/movies.dat": "2::Amélie, Le (2001)::Comedy\n",
      "ml-10M/ratings.dat": "1::2::4::978300760\n",
      "ml-10M/tags.dat": "1::2::Romance::978300760\n",
      "ml-10M/README.html": "<p>About the data",
    },
    {
      "ml-100k/u.item": latin1(`2|Amélie, Le (2001)|01-Jan-2001||http://example.org|${flags}\n`),
      "ml-100k/u.data": "1\t2\t4\t978300760\n",
      "ml-100k/u1.base": "1\t2\t4\t978300760\n",
    },
  ])("reads older layout %#", async (files) => {
    expect(await readInteractions(zip(files))).toEqual(ratings);
    expect(await readDocuments(zip(files))).toEqual([film]);
  });
});

const paper = { title: "Latent Dirichlet allocation", url: "https://example.org/lda" };

test("Zotero", async () => {
  const [first, second] = await readDocuments(fixture("zotero.csv"));
  expect(first).toEqual({
    ...paper,
    id: "AB12CD34",
    time: 2003,
    fields: { ...paper, "Publication Year": 2003 },
    text: `${paper.title}\nA model of "topics", in brief.`,
    tags: ["topic models", "Inference, variational", "Bayes"],
  });
  expect(second.id).toBe("00123456");
});

test("RIS", async () => {
  expect(await readDocuments(fixture("library.ris"))).toEqual([
    {
      ...paper,
      id: "blei2003",
      fields: paper,
      text: `${paper.title}\nA model of topics, on two lines.`,
      tags: ["topic models", "Inference, variational", "Bayes"],
    },
    {
      id: "007",
      title: "Über flache Autoencoder",
      text: "Über flache Autoencoder",
      tags: [],
      fields: { title: "Über flache Autoencoder" },
    },
  ]);
});

test("RIS pasted from a page keeps its tags", async () => {
  const pasted = file("a.ris", "TY  - JOUR\nTI\u00a0\u00a0–\u00a0Rye\nER  -");
  expect((await readDocuments(pasted))[0].title).toBe("Rye");
});

test("BibTeX", async () => {
  const [first, second] = await readDocuments(fixture("library.bib"));
  expect(first).toEqual({
    id: "blei2003",
    title: paper.title,
    text: `${paper.title}\nA model of topics, 50% naïve — on two Lines.`,
    tags: ["topic models", "Bayes"],
    url: "https://example.org/~lda",
    time: 2003,
    fields: { title: paper.title, url: "https://example.org/~lda", year: 2003 },
  });
  expect(second).toMatchObject({ id: "007", title: "Über Škoda, Straße & Façade" });
  const unclosed = file("a.bib", "@book{a, title={A}}\n\n@book{b, title={B}\n@book{c, title={C}}");
  await expect(readDocuments(unclosed)).rejects.toThrow(/a.bib, line 4: Expected a field/);
  const repeated = await readDocuments(file("a.bib", "@book{a, title={A}} @book{a, title={B}}"));
  expect(repeated.map(({ id }) => id)).toEqual([0, 1]);
});

test("bookmarks", async () => {
  const documents = await readDocuments(fixture("bookmarks.html"));
  expect(documents.map(({ id, text, tags }) => [id, text, tags])).toEqual([
    [
      "https://example.org/rye?a=1&b=2",
      "Rye & caraway\nA dense loaf",
      ["Cooking", "Bread", "rye", "slow"],
    ],
    ["https://example.org/soup", "Crème <b>soup", ["Cooking", "Winter"]],
    ["https://example.org/news", "News", []],
  ]);
});

test("Goodreads: an unrated book counts, and one that is only wished for does not", async () => {
  expect(
    (await readDocuments(fixture("goodreads.csv"))).map(({ text, tags }) => [text, tags]),
  ).toEqual([
    ["Pride and Prejudice\nJane Austen\nWitty. Sharp, too.", ["classics", "favourites"]],
    ["Frankenstein\nMary Shelley", []],
    ["Moby-Dick\nHerman Melville", ["sea"]],
    ["Dracula\nBram Stoker", ["horror"]],
  ]);
  expect(await readInteractions(fixture("goodreads.csv"))).toEqual([
    { user: "me", item: "1885", weight: 5, rating: 5, time: new Date("2023-04-02") },
    { user: "me", item: "18490", time: new Date("2023-06-01") },
    { user: "me", item: "17245", weight: 2, rating: 2, time: new Date("2024-02-03") },
  ]);
});

test("IMDb", async () => {
  const [first] = await readDocuments(fixture("imdb.csv"));
  expect(first).toMatchObject({
    id: "tt0017136",
    text: "Metropolis\nFritz Lang",
    tags: ["Drama", "Sci-Fi"],
  });
  expect(await readInteractions(fixture("imdb.csv"), { minRating: 7 })).toEqual([
    { user: "me", item: "tt0017136", time: new Date("2024-03-15") },
  ]);
});

test("Letterboxd's files merge into one row for each film", async () => {
  const header = "Date,Name,Year,Letterboxd URI";
  const archive = zip({
    "profile.csv": "Date Joined,Username,Bio\n2020-01-01,someone,Hello",
    "watched.csv": `${header}\n2024-01-02,M,1931,https://example.org/m\n2024-01-03,Faust,1926,https://example.org/f`,
    "ratings.csv": `${header},Rating\n2024-01-02,M,1931,https://example.org/m,4.5`,
    "reviews.csv": `${header},Rating,Rewatch,Review,Tags,Watched Date\n2024-01-01,M,1931,https://example.org/entry,3,,<i>Tense</i>,"noir, german",2024-01-01`,
    "watchlist.csv": `${header}\n2024-01-04,Vampyr,1932,https://example.org/v`,
    "deleted/diary.csv": `${header}\n2024-01-04,Gone,1950,https://example.org/g`,
  });
  const documents = await readDocuments(archive);
  expect(documents.map(({ id }) => id)).toEqual(["M (1931)", "Faust (1926)", "Vampyr (1932)"]);
  expect(documents[0]).toMatchObject({
    text: "M (1931)\nTense",
    tags: ["noir", "german"],
    url: "https://example.org/m",
  });
  expect(await readInteractions(archive)).toEqual([
    { user: "me", item: "M (1931)", weight: 4.5, rating: 4.5, time: new Date("2024-01-01") },
    { user: "me", item: "Faust (1926)", time: new Date("2024-01-03") },
  ]);
});

test("a folder of notes gives prose and tags, less code and addresses", async () => {
  const rye = [
    "---\ntitle: 'Rye: a loaf'\nTags: [bread, 007]\n---",
    "Mix *slowly*, as [this page](https://example.org/x) and [[notes/flour|flour]] say: https://example.org/y",
    "```js\nconst hidden = 1;\n```",
    "Then `alsoHidden()` bake.",
  ].join("\n\n");
  const folder = [
    file("posts/rye.md", rye),
    file("posts/soup.md", '+++\ntags = ["winter"]\n+++\n# Leek soup\nSimmer.'),
    file("plain.txt", "---\ntags: a, b c\n---\nJust *text*."),
    file("page.html", "<title>Page</title><script>x()</script><p>One</p><p>Two"),
    file(".obsidian/app.json", "{"),
    file("photo.png", new Uint8Array([137, 80, 0])),
  ];
  expect(await readDocuments(folder)).toMatchObject([
    { id: "page.html", title: "Page", text: "Page\nOne Two", tags: [] },
    { id: "plain.txt", title: "plain", text: "plain\nJust *text*.", tags: ["a", "b c"] },
    {
      id: "posts/rye.md",
      title: "Rye: a loaf",
      text: "Rye: a loaf\nMix slowly, as this page and flour say: Then bake.",
      tags: ["bread", "007"],
    },
    { id: "posts/soup.md", title: "Leek soup", text: "Leek soup\nSimmer.", tags: ["winter"] },
  ]);
});

test.each(["zotero.csv", "library.ris", "library.bib", "bookmarks.html"])(
  "%s is known without its name",
  async (name) => {
    const expected = await readDocuments(fixture(name));
    expect(await readDocuments(new Blob([fixtureText(name)]))).toEqual(expected);
    expect(await readDocuments(file("export.txt", fixtureText(name)))).toEqual(expected);
  },
);
