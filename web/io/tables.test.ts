import { describe, expect, test } from "vitest";
import { file } from "./fixtures/files.js";
import { previewFiles, readDocuments, readInteractions, toCsv } from "./index.js";

const log = (text, options) => readInteractions(file("log.csv", text), options);
const documents = (text, options) => readDocuments(file("notes.csv", text), options);

describe("a log", () => {
  const rows = [
    { user: "007", item: "a, b", weight: 4.5, rating: 4.5 },
    { user: "7", item: "é", weight: 2, rating: 2 },
  ];
  const clean = 'user,item,rating\n007,"a, b",4.5\n7,é,2\n';

  const spellings = {
    "a clean file": clean,
    "a byte-order mark and CRLF": `\uFEFF${clean.replaceAll("\n", "\r\n")}`,
    "semicolons with decimal commas": "user;item;rating\n007;a, b;4,5\n7;é;2",
    "Excel's sep line": "sep=;\nuser;item;rating\n007;a, b;4,5\n7;é;2",
    tabs: "user\titem\trating\n007\ta, b\t4.5\n7\té\t2",
    "empty rows and columns": '\n,,,\nuser,item,rating,\n\n007,"a, b",4.5,\n , ,\n7,é,2,\n\n',
    "a title": `Ratings\nExported by us, on Monday, at noon\n,,\n${clean}`,
    "other names, case and order": 'Stars, Item ID ,USER_ID\n4.5,"a, b", 007\n2,é,7',
    "a repeated header": clean.replace("7,é", "user,item,rating\n7,é"),
    "a Markdown fence and full-width digits": `\`\`\`csv\n${clean.replace("4.5", "４.５")}\`\`\``,
    "a row of sums": `${clean}Total,,6.5\n`,
    JSON: JSON.stringify(rows),
    "wrapped JSON": JSON.stringify({ count: 2, data: rows }, null, 2),
    "JSON Lines": rows.map((row) => JSON.stringify(row)).join("\r\n\r\n"),
  };

  test.each(Object.entries(spellings))("is the same with %s", async (_, text) => {
    expect(await readInteractions(new Blob([text]))).toEqual(rows);
  });

  test("turns ratings into likes", async () => {
    expect(await log(clean, { minRating: 4 })).toEqual([{ user: "007", item: "a, b" }]);
    await expect(log("user,item\n1,2", { minRating: 4 })).rejects.toThrow(/column of ratings/);
  });

  test("takes the caller's columns, and lists those found when it has none", async () => {
    const text = "Who,What,score\n1,2,3";
    await expect(log(text)).rejects.toThrow('columns found in log.csv are "Who", "What", "score"');
    const columns = { user: "who", item: "WHAT", weight: null };
    expect(await log(text, { columns })).toEqual([{ user: "1", item: "2" }]);
    await expect(log(text, { columns: { user: "whom" } })).rejects.toThrow(/"whom".*"Who"/);
  });

  test("settles 1,234 from its column, or asks", async () => {
    const weights = async (cells, options) =>
      (
        await log(`user\titem\tplays\n${cells.map((cell) => `u\ti\t${cell}`).join("\n")}`, options)
      ).map((row) => row.weight);
    expect(await weights(["1,234", "2,5"])).toEqual([1.234, 2.5]);
    expect(await weights(["1,234", "1,000,000", "NA"])).toEqual([1234, 1e6, undefined]);
    await expect(weights(["7", "1,234"])).rejects.toThrow(/line 3.*1234 or 1.234.*"decimal"/);
    expect(await weights(["1,234"], { decimal: "." })).toEqual([1234]);
  });

  test("settles 01/02/2024 from its column, or asks", async () => {
    const times = async (cells, options) =>
      (await log(`user;item;date\n${cells.map((cell) => `u;i;${cell}`).join("\n")}`, options)).map(
        (row) => row.time,
      );
    const day = new Date("2024-02-01");
    const spellings = [
      "2024-02-01",
      "2024-02-01T02:00:00+02:00",
      "1.2.24",
      "45323",
      "Feb 1, 2024",
      "2024/2/1 12:00 AM",
    ];
    expect(await times(spellings)).toEqual(spellings.map(() => day));
    expect(await times(["01/02/2024", "13/02/2024", "964982703"])).toEqual([
      day,
      new Date("2024-02-13"),
      964982703,
    ]);
    await expect(times(["01/02/2024"])).rejects.toThrow(/line 2.*"dateOrder"/);
    expect(await times(["02/01/2024"], { dateOrder: "month-first" })).toEqual([day]);
    expect(await times(["2023-02-29"])).toEqual([undefined]);
  });

  test.each([
    ['user,item\n1,"two\nlines"\n3,4,5', /log.csv, line 4: The row has 3 cells/],
    ['user,item\n1,2\n3,"open\n4,5', /line 3: A quoted cell is not closed/],
    ["user,item\n1,2\n3,", /line 3: The value "" in the column "item" is not an id/],
    ["user,item,rating\n1,2,good", /line 2: The value "good" .* is not a number/],
    ["user,item,rating\n1,2,-1", /line 2: .* is negative/],
    ["user,item,item\n1,2,3", /Two columns are named "item"/],
    ["user,item\n", /no rows/],
    ["", /nothing to read/],
    ["1,2,5\n3,4,5", /add a header line/],
  ])("refuses %j by line and cause", async (text, message) => {
    await expect(log(text)).rejects.toMatchObject({
      code: "invalid-file",
      message: expect.stringMatching(message),
    });
  });

  test("refuses a JSON id that has lost digits, and a broken line", async () => {
    const lines = (text) => readInteractions(file("log.jsonl", text));
    await expect(lines('{"user":1234567890123456789,"item":1}')).rejects.toThrow(/in quotes/);
    await expect(lines('{"user":1,"item":1}\n\n{"user"')).rejects.toThrow(
      /line 3: .*not valid JSON/,
    );
  });

  test("stops on an abort", async () => {
    const controller = new AbortController();
    const reading = log(`user,item\n${"1,2\n".repeat(100_000)}`, { signal: controller.signal });
    setTimeout(() => controller.abort(new Error("enough")));
    await expect(reading).rejects.toThrow("enough");
  });
});

describe("documents", () => {
  test("join the title and the prose, and keep quoted line breaks", async () => {
    expect(
      await documents(
        'ID,Title,Abstract,Keywords\r\n007,Rye,"Dense,\r\ndark","bread; rye, dark"\r\n8,,Soup,a;b',
      ),
    ).toEqual([
      {
        id: "007",
        title: "Rye",
        text: "Rye\nDense,\ndark",
        tags: ["bread", "rye, dark"],
        fields: { title: "Rye" },
      },
      { id: "8", title: "Soup", text: "Soup", tags: ["a", "b"] },
    ]);
  });

  test.each(["a|b c", '"a, b c"', `"['a', 'b c']"`, '"[""a"",""b c""]"', "<a><b c>"])(
    "read the tags %s",
    async (cell) => {
      expect((await documents(`text,tags\nx,${cell}`))[0].tags).toEqual(["a", "b c"]);
    },
  );

  test("in one column keep their commas, and in TSV their quotes", async () => {
    const texts = async (text) => (await documents(text)).map((document) => document.text);
    expect(await texts("My notes\ntext\nOne, two\nThree; four, five")).toEqual([
      "One, two",
      "Three; four, five",
    ]);
    expect(await texts('id\ttext\n1\t"Yes" she said\n2\t"Open\n3\tShut')).toEqual([
      '"Yes" she said',
      '"Open',
      "Shut",
    ]);
  });

  test("pass tokens, vectors and labels through", async () => {
    const row = { id: 4, tokens: ["a", "b"], vector: [0.5, -1], label: "x" };
    expect(await readDocuments(file("a.json", JSON.stringify([row])))).toEqual([
      { ...row, title: "a b" },
    ]);
  });

  test("name both lines of a repeated id", async () => {
    const text = "id,text\n1,a\n1,b";
    await expect(documents(text)).rejects.toThrow(
      /line 3: The id "1" is also that of notes.csv, line 2/,
    );
    expect((await documents(text, { columns: { id: null } })).map(({ id }) => id)).toEqual([0, 1]);
  });

  test("that are not UTF-8 name the encoding option", async () => {
    for (const encoding of ["latin1", "utf-16le"]) {
      const bytes = Buffer.from("text\ncafé au lait", encoding);
      await expect(documents(bytes)).rejects.toThrow(/"encoding" option/);
      expect((await documents(bytes, { encoding }))[0].text).toBe("café au lait");
    }
  });

  test("refuse a misspelt option, and what is no file", async () => {
    await expect(documents("text\na", { colums: {} })).rejects.toMatchObject({
      code: "invalid-option",
    });
    await expect(documents("text\na", { encoding: "klingon" })).rejects.toThrow(/an encoding/);
    await expect(readDocuments(Buffer.from("text\na"))).rejects.toThrow(/Expected a File or Blob/);
    await expect(readDocuments("text\na")).rejects.toThrow(/new Blob/);
  });
});

test("a preview shows columns that are not recognised, and then the caller's picks", async () => {
  const input = file("a.csv", "Nr;Inhalt\n1;Brot");
  const table = {
    file: "a.csv",
    format: "csv",
    columns: ["Nr", "Inhalt"],
    rows: [["1", "Brot"]],
    interactions: false,
  };
  expect(await previewFiles(input)).toEqual({
    tables: [{ ...table, picked: {}, documents: false }],
    skipped: [],
    leftOut: [{ file: "a.csv", reason: expect.stringMatching(/No column of text/), rows: 1 }],
  });
  expect((await previewFiles(input, { columns: { text: "inhalt" } })).tables).toEqual([
    { ...table, picked: { text: ["Inhalt"] }, documents: true },
  ]);
});

test("no cell of written CSV is a formula, and numbers stay numbers", () => {
  const rows = [
    { "=name": "=1+1\nx", score: -0.5, tags: ["@a", "b"] },
    { "=name": " +1", note: "a;=1" },
  ];
  expect(toCsv(rows)).toBe(
    `"'=name",score,tags,note\r\n"'=1+1\nx",-0.5,"'@a; b",\r\n"' +1",,,"a;'=1"\r\n`,
  );
  const csv = toCsv([{ id: 1, title: 'a;=1+1;b; @c\t-d\n+e;"=f', tags: ["g", "=h"] }]);
  for (const cell of csv.split(/[;\t\r\n]/)) expect(cell).not.toMatch(/^[ "]*[=+@-]/);
});
