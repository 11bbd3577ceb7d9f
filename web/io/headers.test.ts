import { expect, test } from "vitest";
import { file, folder } from "./fixtures/files.js";
import { previewFiles, readDocuments, readInteractions } from "./index.js";

const tableOf = async (text, options) =>
  (await previewFiles(file("a.csv", text), options)).tables[0];

test.each([
  "Nr,text,kind,queue\n1,app crashes,bug,web\n2,how do I log in,question,account",
  "Betreff,Art,Team\napp crashes,bug,web\nhow do I log in,question,account",
  "Ticket,text,kind\nT-1,crash,bug\nT-2,title,comment",
  "Inhalt\nbrot\nquestion\nsuppe",
  "name,2020,2021\nrye,5,6",
])("the first line of %j is its header", async (text) => {
  const [header, ...rows] = text.split("\n").map((line) => line.split(","));
  expect(await tableOf(text)).toMatchObject({ columns: header, rows });
});

test.each(["1,2,5\n3,4,5", "u1,i7\nu2,i9", "1,app crashes,review\n2,slow,question"])(
  "the first line of %j is data",
  async (text) => {
    const { columns, rows } = await tableOf(text);
    expect(columns.slice(0, 2)).toEqual(["column 1", "column 2"]);
    expect(rows).toEqual(text.split("\n").map((line) => line.split(",")));
  },
);

test("the caller can say whether there is a header", async () => {
  const columns = { user: "column 1", item: "column 2" };
  expect(
    await readInteractions(file("a.csv", "ann,book\nbob,film"), { header: false, columns }),
  ).toEqual([
    { user: "ann", item: "book" },
    { user: "bob", item: "film" },
  ]);
  expect((await tableOf("2020,2021\n5,6", { header: true })).columns).toEqual(["2020", "2021"]);
});

test("a title and a row of totals are listed", async () => {
  const { leftOut } = await previewFiles(file("a.csv", "Sales\nuser,item,count\nu,a,2\nTotal,,2"));
  expect(leftOut.map(({ reason }) => reason)).toEqual([
    expect.stringMatching(/above the header.*line 1/),
    expect.stringMatching(/totals.*line 4/),
  ]);
});

test("stray quotes in TSV do not join rows, and a quoted line break stays", async () => {
  const texts = async (text) => (await readDocuments(file("a.tsv", text))).map(({ text }) => text);
  expect(await texts('id\ttext\n1\t"Open\n2\tPlain\n3\tA 12"')).toEqual([
    '"Open',
    "Plain",
    'A 12"',
  ]);
  expect(await texts('id\ttext\tx\n1\t"Open\ta\n2\tShort\n3\tb\tA 12"')).toEqual([
    '"Open',
    "Short",
    "b",
  ]);
  expect(await texts('id\ttext\n1\t"Two\nlines"\n2\tPlain')).toEqual(["Two\nlines", "Plain"]);
});

test.each(["csv", "txt"])(
  "several .%s files with unknown columns take one choice",
  async (type) => {
    const files = folder({
      [`jan.${type}`]: "Wer\tWas\nann\tbrot\nbob\tsuppe",
      [`feb.${type}`]: "Wer\tWas\ncy\tbrot\ndi\tbrot",
    });
    expect((await previewFiles(files)).tables.map(({ columns }) => columns.join())).toEqual([
      "Wer,Was",
      "Wer,Was",
    ]);
    expect(await readInteractions(files, { columns: { user: "Wer", item: "Was" } })).toHaveLength(
      4,
    );
  },
);

test("a table with unknown columns is listed beside one that is read", async () => {
  const files = folder({ "a.csv": "text\nrye", "b.csv": "Nr,Inhalt\n1,Brot\n2,Suppe" });
  expect((await previewFiles(files)).leftOut).toEqual([
    { file: "b.csv", reason: expect.stringMatching(/No column of text/), rows: 2 },
  ]);
});
