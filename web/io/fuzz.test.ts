import fc from "fast-check";
import { expect, test } from "vitest";
import { ShelfwiseError } from "../core/errors.js";
import { file, fixtureText } from "./fixtures/files.js";
import { previewFiles, readDocuments, readInteractions, toCsv } from "./index.js";

const RUNS = { seed: 7, numRuns: Number(process.env.SHELFWISE_FUZZ_RUNS ?? 60) };

const SAMPLES = {
  ...Object.fromEntries(
    ["library.bib", "library.ris", "bookmarks.html", "goodreads.csv", "zotero.csv"].map((name) => [
      name,
      fixtureText(name),
    ]),
  ),
  "log.tsv": "user\titem\trating\tdate\n1\ta\t1,5\t13/02/2024 10:00\n2\tb\t1.234\tFeb 1, 2024\n",
  "rows.jsonl":
    '{"id":1,"text":"a","tags":["b",{"name":"c"}],"vector":[1,2]}\n{"id":2,"tokens":["d"]}\n',
  "note.md": "---\ntitle: A\ntags: [a, b]\n---\n# B\n[[c|d]] {{< e >}} `f`\n",
  "feed.xml":
    "<rss><item><title>A</title><guid>1</guid><pubDate>1 Feb 2024 10:00 EST</pubDate><description><![CDATA[<p>b</p>]]></description></item></rss>",
  "papers.nbib":
    "PMID- 1\nTI  - Rye\n      bread\nMH  - *Bread/analysis\n\nPMID- 2\nTI  - Comets\n",
  "shop.csv":
    "Handle,Title,Body (HTML),Tags,Variant Price\nmug,Mug,<p>Stone</p>,a,1.50\nmug,,,,2\ncup,Cup,Tin,b,3\n",
  "movies.dat": "1::A (1990)::Comedy|Drama\n2::B::War\n",
};

const SYNTAX = [
  ..."{}[]()\"',;:\t\n\\@#%=<>|-",
  "\ud800",
  "__proto__",
  "null",
  "ER  - \n",
  "<DL>",
  "</DL>",
];
const edits = fc.array(
  fc.tuple(fc.nat(2000), fc.nat(12), fc.oneof(fc.constantFrom(...SYNTAX), fc.string())),
  { maxLength: 6 },
);

const isId = (id) => (typeof id === "string" && id !== "") || Number.isFinite(id);
const isTime = (time) => time === undefined || Number.isFinite(Number(time));

/** What each reader promises of whatever it gives. */
const CHECKS = new Map([
  [
    readDocuments,
    (documents) => {
      expect(new Set(documents.map(({ id }) => String(id))).size).toBe(documents.length || NaN);
      for (const { id, title, tags = [], time } of documents) {
        expect([isId(id), title !== "", tags.every(Boolean), isTime(time)]).not.toContain(false);
      }
    },
  ],
  [
    readInteractions,
    (rows) => {
      for (const { user, item, weight = 0, time } of rows) {
        expect([isId(user), isId(item), weight >= 0, isTime(time)]).not.toContain(false);
      }
    },
  ],
  [
    previewFiles,
    ({ tables }) => {
      expect(tables).not.toEqual([]);
      for (const { rows, columns } of tables)
        for (const row of rows) expect(row).toHaveLength(columns.length);
    },
  ],
]);

test.each(Object.entries(SAMPLES))(
  "an altered %s gives sound rows or our own error",
  async (name, sample) => {
    let rowsRead = 0;
    const property = fc.asyncProperty(edits, async (changes) => {
      let text = sample;
      for (const [position, removed, inserted] of changes) {
        const at = position % (text.length + 1);
        text = text.slice(0, at) + inserted + text.slice(at + removed);
      }
      for (const [read, check] of CHECKS) {
        const result = await read(file(name, text)).catch((error) => error);
        if (result instanceof Error) expect(result).toBeInstanceOf(ShelfwiseError);
        else check(result);
        rowsRead += result.length ?? 0;
      }
    });
    await fc.assert(property, RUNS);
    // A reader that refused everything would pass the rest.
    expect(rowsRead).toBeGreaterThan(RUNS.numRuns / 10);
  },
);

test("every row of a log is read or listed", async () => {
  const row = fc.tuple(
    fc.constantFrom("u1", "u2", "", "NULL"),
    fc.constantFrom("a", "b", "", "(not set)"),
    fc.constantFrom("view", "refund"),
    fc.constantFrom("1", "2", "-1"),
  );
  const property = fc.asyncProperty(fc.array(row), async (drawn) => {
    const rows = [...drawn, ["u1", "a", "view", "1"]];
    const input = file("log.csv", `user,item,event,quantity\n${rows.join("\n")}`);
    const kept = rows.filter(
      ([user, item, event, count]) =>
        /^u/.test(user) && item.length === 1 && event === "view" && count !== "-1",
    );
    expect(await readInteractions(input)).toEqual(
      kept.map(([user, item, , count]) => ({ user, item, weight: Number(count) })),
    );
    const { leftOut } = await previewFiles(input);
    expect(leftOut.reduce((sum, entry) => sum + entry.rows, 0)).toBe(rows.length - kept.length);
  });
  await fc.assert(property, RUNS);
});

const phrase = fc
  .array(fc.stringMatching(/^[a-zé日]{1,8}[,.:@=()]?$/), { minLength: 1, maxLength: 6 })
  .map((words) => words.join(" "));

test("BibTeX and RIS give back the titles that were written", async () => {
  const property = fc.asyncProperty(fc.array(phrase, { minLength: 1 }), async (titles) => {
    const bibtex = titles.map(
      (title, i) => `@book{k${i},\ntitle = ${i % 2 ? `"${title}"` : `{{${title}}}`}}`,
    );
    const ris = titles.map((title) => `TY  - BOOK\nTI  - ${title.replace(" ", "\n")}\nER  - `);
    for (const input of [file("a.bib", bibtex.join("\n")), file("a.ris", ris.join("\n"))]) {
      expect((await readDocuments(input)).map(({ title }) => title)).toEqual(titles);
    }
  });
  await fc.assert(property, RUNS);
});

test("written CSV reads back the same", async () => {
  const text = fc
    .string({ unit: fc.constantFrom(...'ab,;|"\t\n é') })
    .map((middle) => `x${middle}x`);
  const property = fc.asyncProperty(fc.array(text, { minLength: 1 }), async (texts) => {
    const csv = toCsv(texts.map((text, id) => ({ id, text })));
    expect((await readDocuments(file("a.csv", csv))).map(({ text }) => text)).toEqual(texts);
  });
  await fc.assert(property, RUNS);
});

test("rows that span the parser's chunks are whole", async () => {
  const texts = Array.from(
    { length: 60 },
    (_, i) => `${'a,"\n'.repeat(i === 30 ? 200_000 : i * 97)}z`,
  );
  const csv = toCsv(texts.map((text, id) => ({ id, text })));
  expect((await readDocuments(file("a.csv", csv))).map(({ text }) => text)).toEqual(texts);
});

test("deep nesting neither stalls nor overflows a parser", async () => {
  const deep = 100_000;
  await expect(readDocuments(file("a.bib", `@a{k,t=${"{".repeat(deep)}`))).rejects.toThrow(
    /never closed/,
  );
  const json = `[{"text":"a","tags":${"[".repeat(deep)}${"]".repeat(deep)}}]`;
  await expect(readDocuments(file("a.json", json))).rejects.toMatchObject({ code: "too-large" });
  const [page] = await readDocuments(file("a.html", `${"<div>".repeat(deep)}Rye`));
  expect(page.text).toBe("a\nRye");
});
