import { describe, expect, test } from "vitest";
import { file, folder } from "./fixtures/files.js";
import { previewFiles, readDocuments, readInteractions } from "./index.js";

const csv = (text) => file("log.csv", text);
const idsOf = async (files, options) => (await readDocuments(files, options)).map(({ id }) => id);
const reasons = async (files, options) =>
  (await previewFiles(files, options)).leftOut.map(({ reason, rows }) => `${rows} ${reason}`);

describe("a table is a log or a catalogue", () => {
  const header = "user_id,name,product_id,product_name,review,city";
  const sales = [
    "u1,Ann,p2,Mug,too small,Leeds",
    "u1,Ann,p1,Cup,fine,Leeds",
    "u2,Bob,p2,Mug,chipped,York",
    "u3,Cy,p2,Mug,good,Hull",
    "u4,Di,p2,Mug,good,Hull",
    "u5,Ed,p2,Mug,good,Hull",
    "u6,Flo,p2,Old mug,good,Hull",
  ];

  test("a log names its items once each, whatever the order of its rows", async () => {
    const items = [
      { id: "p1", title: "Cup", text: "Cup", fields: { title: "Cup" } },
      { id: "p2", title: "Mug", text: "Mug", fields: { title: "Mug" } },
    ];
    for (const rows of [sales, [...sales.slice(1), sales[0]]]) {
      const input = csv([header, ...rows].join("\n"));
      expect(await readDocuments(input)).toEqual(items);
      expect(await readDocuments(input, { columns: { fields: ["city", "name"] } })).toEqual(
        items.map(({ fields, ...item }) => item),
      );
      expect(await readInteractions(input)).toHaveLength(rows.length);
    }
  });

  test("a column called name is the item's only if it follows the item", async () => {
    const customers = csv("user,item,name\nu1,a,Ann\nu1,a,Ann\nu2,a,Bob\nu2,b,Bob");
    expect((await previewFiles(customers)).tables[0].documents).toBe(false);
    await expect(readDocuments(customers)).rejects.toThrow(/This is a log.*columns: \{ text \}/);
    expect(await idsOf(csv("user,item,name\nu1,a,Mug\nu2,a,Mug\nu2,b,Cup"))).toEqual(["a", "b"]);
  });

  test.each(["buyer,product_name", "email,title"])(
    "%s is a log of items without ids",
    async (names) => {
      const input = csv(`${names}\nann,Mug\nann,Cup\nbob,Mug`);
      expect(await idsOf(input)).toEqual(["Cup", "Mug"]);
      expect(await readInteractions(input)).toHaveLength(3);
    },
  );

  test("a log with an unknown user column does not pass for a catalogue", async () => {
    await expect(idsOf(csv("Kunde,product_id,product_name\nann,1,Mug\nbob,1,Mug"))).rejects.toThrow(
      /is also that of/,
    );
  });

  test("reviews are documents only when they are named, and keep no fields", async () => {
    const input = csv([header, ...sales].join("\n"));
    const [first, ...rest] = await readDocuments(input, { columns: { text: "review" } });
    expect(first).toEqual({ id: 0, title: "too small", text: "too small" });
    expect(rest).toHaveLength(sales.length - 1);
  });

  test("a catalogue with an author's id is no log", async () => {
    const posts = "user_id,post_id,title,body,views\nu1,a,Rye,Dough,5\nu1,b,Comets,Ice,9";
    expect((await previewFiles(csv(posts))).tables[0]).toMatchObject({
      documents: true,
      interactions: false,
    });
    const both = folder({ "posts.csv": posts, "views.csv": "user,item\nx,a\ny,a" });
    expect(await readInteractions(both)).toEqual([
      { user: "x", item: "a" },
      { user: "y", item: "a" },
    ]);
    expect((await readDocuments(both)).map(({ id, fields }) => [id, fields])).toEqual([
      ["a", { title: "Rye" }],
      ["b", { title: "Comets" }],
    ]);
  });

  test.each([
    ["people.csv", "id,name\n1,Ann\n2,Bob"],
    ["who.csv", "user_id,name\n1,Ann\n2,Bob"],
    ["crm.csv", "id,name,email\n1,Ann,a@example.org\n2,Bob,b@example.org"],
  ])("%s, a table of users, is no catalogue", async (name, text) => {
    const files = folder({ [name]: text, "log.csv": "user_id,item_id\n1,2\n2,1\n2,2" });
    expect((await previewFiles(files)).tables.some(({ documents }) => documents)).toBe(false);
    expect(await reasons(files)).toEqual([expect.stringMatching(/^2 .*the log's users/)]);
  });
});

describe("a catalogue is joined to its log", () => {
  test.each([
    ["movie,title\n1,M\n2,Faust", "user,movie\nu,1\nu,2", ["1", "2"]],
    ["ISBN,Book-Title\n019X,Emma\n020X,Ulysses", "User-ID,ISBN\nu,020X", ["019X", "020X"]],
    ["id,code,title\n1,A7,Mug\n2,B9,Cup", "user,item\nu,B9", ["A7", "B9"]],
    ["id,movie,title\n1,2,M\n2,5,Faust", "user,movie\nu,2\nu,1", ["2", "5"]],
    ["title,year\nM,1931\nFaust,1926", "user,film\nu,M", ["M", "Faust"]],
    ["id,title\n101,M\n102,Faust", "user,item\nu,101.0\nu,102.0", ["101", "102"]],
  ])("%j", async (catalogue, log, ids) => {
    const files = folder({ "films.csv": catalogue, "log.csv": log });
    expect(await idsOf(files)).toEqual(ids);
    expect(ids).toContain((await readInteractions(files))[0].item);
  });

  test("by name when it is read alone", async () => {
    expect(await idsOf(csv("movie,title\n1,M\n2,Faust"))).toEqual(["1", "2"]);
    expect(await idsOf(csv("product,review\nmug,Good\nmug,Bad"))).toEqual([0, 1]);
  });

  test("or says that no column joins them", async () => {
    const files = folder({ "films.csv": "title\nM\nFaust", "log.csv": "user,movie\nu,1" });
    await expect(readDocuments(files)).rejects.toMatchObject({
      message: expect.stringMatching(/None of its columns holds the log's items/),
      file: "films.csv",
      role: "id",
      columns: ["title"],
    });
    expect(await idsOf(files, { columns: { id: null } })).toEqual([0, 1]);
  });
});

describe("events", () => {
  const input = csv("user,item,event\nu,a,view\nu,b,Purchase\nu,c,refund\nv,a,view");

  test("are weighed by the option, and shown in the preview", async () => {
    const events = { view: 1, purchase: 5, refund: 0 };
    expect(
      (await readInteractions(input, { events })).map(({ item, weight }) => item + weight),
    ).toEqual(["a1", "b5", "a1"]);
    expect((await previewFiles(input)).tables[0].events).toEqual({
      view: 2,
      Purchase: 1,
      refund: 1,
    });
    await expect(readInteractions(input, { events: { view: 1 } })).rejects.toMatchObject({
      message: expect.stringMatching(/line 3.*"Purchase".*"refund"/),
      line: 3,
      role: "event",
      option: "events",
    });
    await expect(readInteractions(csv("user,item\nu,a"), { events })).rejects.toThrow(
      /column of events/,
    );
    await expect(readInteractions(input, { events: { view: -1 } })).rejects.toThrow(/0 or more/);
  });

  test("get no weight without it, and a refund is left out", async () => {
    expect(await readInteractions(input)).toEqual([
      { user: "u", item: "a" },
      { user: "u", item: "b" },
      { user: "v", item: "a" },
    ]);
    expect(await reasons(input)).toEqual([
      expect.stringMatching(/^1 .*"refund"/),
      expect.stringMatching(/^3 .*count alike/),
    ]);
    expect(await readInteractions(csv("user,item,status\nu,a,paid\nu,b,Cancelled"))).toHaveLength(
      1,
    );
  });
});

test("ratings come beside weights", async () => {
  const input = csv("user,item,stars,weight\nu,a,4,30\nu,b,,2\nu,c,1,");
  expect(await readInteractions(input)).toEqual([
    { user: "u", item: "a", weight: 30, rating: 4 },
    { user: "u", item: "b", weight: 2 },
    { user: "u", item: "c", rating: 1 },
  ]);
  expect(await readInteractions(input, { minRating: 4 })).toEqual([{ user: "u", item: "a" }]);
  expect(await readInteractions(csv("user,item,plays\nu,a,4"))).toEqual([
    { user: "u", item: "a", weight: 4 },
  ]);
  expect(
    await readInteractions(csv("user,item,Note\nu,a,4"), { columns: { rating: "note" } }),
  ).toEqual([{ user: "u", item: "a", weight: 4, rating: 4 }]);
});

test("the exports of analytics tools and shops need no options", async () => {
  expect(
    await readInteractions(
      csv("user_id,user_pseudo_id,item_id,event_timestamp\n,17.25,a,1706695200000000"),
    ),
  ).toEqual([{ user: "17.25", item: "a", time: 1706695200000000 }]);
  const retail = csv(
    "CustomerID,StockCode,Quantity,InvoiceDate\n17850.0,85123A,6,12/13/2010 8:26\n,71053,1,12/13/2010 8:26\n17850.0,22752,-1,12/13/2010 9:41",
  );
  expect(await readInteractions(retail)).toEqual([
    { user: "17850", item: "85123A", weight: 6, time: new Date("2010-12-13T08:26Z") },
  ]);
  expect(await reasons(retail)).toEqual([
    expect.stringMatching(/^1 .*return.*line 4/),
    expect.stringMatching(/^1 .*no user.*line 3/),
  ]);
});

test("ids that would merge are left out or refused, and others stay as written", async () => {
  const nulls = csv("user,item\nNULL,a\nNULL,b\nNan,1.0\nNan,1.5\nu,\\N\n1e+05,a");
  expect((await readInteractions(nulls)).map(({ user, item }) => `${user} ${item}`)).toEqual([
    "Nan 1.0",
    "Nan 1.5",
    "100000 a",
  ]);
  expect(await reasons(nulls)).toEqual([
    expect.stringMatching(/^1 /),
    expect.stringMatching(/^2 /),
  ]);
  await expect(readInteractions(csv("user,item\nNULL,a"))).rejects.toThrow(
    /None of its rows.*no user/,
  );
  await expect(readInteractions(csv("user,isbn\nu,9.78031E+12"))).rejects.toThrow(
    /line 2.*spreadsheet/,
  );
});

test("times are read in any usual spelling, and an unreadable one costs only itself", async () => {
  const nine = [
    "2024-01-31 10:00:00 CET",
    "2024-01-31T01:00:00-08:00",
    "2024-01-31 14:30:00.000 +05:30",
    "2024-01-31 09:00:00 UTC",
    "2024-01-31 10:00:00+01",
    "2024-01-31 10:00:00 +0100 CET",
    "Wed, 31 Jan 2024 04:00:00 EST",
    "Wed Jan 31 09:00:00 +0000 2024",
    "Wed Jan 31 2024 10:00:00 GMT+0100 (Central European Standard Time)",
    "31/Jan/2024:10:00:00 +0100",
    "January 31st, 2024 at 9:00 AM",
    "31.01.2024 09:00",
    "2024年1月31日 9:00",
  ];
  const bad = ["0000-00-00 00:00:00", "2024-01-31 10:00 XYZ", "soon", "Jan 31", "1.2.3.4"];
  const input = csv(
    `user\titem\ttime\n${[...nine, ...bad].map((time) => `u\ti\t${time}`).join("\n")}`,
  );
  expect((await readInteractions(input)).map(({ time }) => time?.toJSON())).toEqual([
    ...nine.map(() => "2024-01-31T09:00:00.000Z"),
    ...bad.map(() => undefined),
  ]);
  expect(await reasons(input)).toEqual([
    expect.stringMatching(/^5 Read without its time.*line 15/),
  ]);
});

test("a preview lists what would stop a reader, and resolves", async () => {
  expect(await reasons(csv("user,item,date\nu,a,01/02/2024"))).toEqual([
    expect.stringMatching(/would fail.*line 2.*dateOrder/),
  ]);
});
