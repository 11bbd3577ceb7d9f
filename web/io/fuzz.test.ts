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

test.each(Object.entries(SAMPLES))(
  "an altered %s gives rows or our own error",
  async (name, sample) => {
    const property = fc.asyncProperty(edits, async (changes) => {
      let text = sample;
      for (const [position, removed, inserted] of changes) {
        const at = position % (text.length + 1);
        text = text.slice(0, at) + inserted + text.slice(at + removed);
      }
      for (const read of [readDocuments, readInteractions, previewFiles]) {
        const result = await read(file(name, text)).catch((error) => error);
        if (result instanceof Error) expect(result).toBeInstanceOf(ShelfwiseError);
        else
          expect((result.tables ?? result).length).toBeGreaterThanOrEqual(
            read === readInteractions ? 0 : 1,
          );
      }
    });
    await fc.assert(property, RUNS);
  },
);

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
  expect(await readDocuments(file("a.json", json))).toHaveLength(1);
});
