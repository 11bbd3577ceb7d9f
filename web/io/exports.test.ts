import { describe, expect, test } from "vitest";
import { file, folder } from "./fixtures/files.js";
import { previewFiles, readDocuments, readInteractions } from "./index.js";

const read = (name, text, options) => readDocuments(file(name, text), options);

describe("a shop's catalogue", () => {
  test.each([
    "Handle,Title,Body (HTML),Tags,Option1 Value,Variant Price,Cost per item,Status",
    "URL handle,Title,Description,Tags,Option1 value,Price,Cost per item,Status",
  ])("from Shopify has one document for each published product: %s", async (header) => {
    const rows =
      "mug,Mug,<p>Stoneware</p>,kitchen,S,9.50,2,active\nmug,,,,L,12.00,3,\nnew,New,Soon,,S,1,1,draft\nnew,,,,L,1,1,";
    expect(await read("products.csv", `${header}\n${rows}`)).toEqual([
      {
        id: "mug",
        title: "Mug",
        text: "Mug\nStoneware",
        tags: ["kitchen"],
        fields: { title: "Mug", slug: "mug", price: 9.5 },
      },
    ]);
  });

  const shop =
    'sku;name;price;size;in_stock;item_group_id;cost;code\na;1984;"1.299,00 €";42;yes;g;5;007\nb;Boot;9,5;XL;no;;6;8';

  test("keeps what a page shows, each column as one type", async () => {
    expect((await read("a.csv", shop)).map(({ group, fields }) => [group, fields])).toEqual([
      ["g", { title: "1984", price: 1299, size: "42", in_stock: true }],
      [undefined, { title: "Boot", price: 9.5, size: "XL", in_stock: false }],
    ]);
  });

  test("keeps prices as numbers beside one that is none, which is listed", async () => {
    const input = file("a.csv", "title,price\nMug,9.5\nVase,on request\nCup,3");
    expect((await readDocuments(input)).map(({ fields }) => fields.price)).toEqual([
      9.5,
      undefined,
      3,
    ]);
    expect((await previewFiles(input)).leftOut[0].reason).toMatch(/"price".*line 3/);
  });

  test("keeps the fields that the caller names, or none", async () => {
    const fieldsOf = async (fields) =>
      (await read("a.csv", shop, { columns: { fields } }))[0].fields;
    expect(await fieldsOf(["Cost", "code"])).toEqual({ Cost: 5, code: "007" });
    expect(await fieldsOf(null)).toBeUndefined();
    await expect(fieldsOf(["colour"])).rejects.toMatchObject({
      code: "invalid-option",
      role: "fields",
    });
  });

  test("in the library's own spelling passes through", async () => {
    const item = {
      id: "a",
      text: "Mug",
      group: "g",
      time: 5,
      fields: { price: 9, sale: true, sizes: ["S"] },
    };
    expect(await read("a.jsonl", JSON.stringify(item))).toEqual([{ ...item, title: "Mug" }]);
  });

  test("is read without a date that could mean two days, which is listed", async () => {
    const input = file("a.csv", "text,date\nMug,01/02/2024");
    expect((await readDocuments(input))[0].time).toBeUndefined();
    expect((await previewFiles(input)).leftOut[0].reason).toMatch(/dateOrder/);
  });
});

describe("references", () => {
  const rye = { text: "Rye bread\nIt rises.", tags: ["bread", "hot oven"] };

  test.each(
    Object.entries({
      "wos.bib":
        "@article{ WOS:1,\nTitle = {{Rye bread}},\nEarly Access Date = {2020},\nUsage-Count-(Last-180-days) = {{1}},\nAbstract = {{It rises.}},\nKeywords = {{bread}},\nKeywords-Plus = {{hot oven}},\n}",
      "scopus.bib":
        "@ARTICLE{Smith Jr2020,title={Rye bread},abstract={It rises.},author_keywords={bread; hot oven},funding_text 1={x}}",
      "scopus.csv":
        "Authors,Title,Abstract,Author Keywords,EID\nAnn,Rye bread,It rises.,bread; hot oven,2-s2",
      "wos.csv":
        "Article Title,Source Title,Abstract,Author Keywords,Keywords Plus\nRye bread,Cereals,It rises.,bread,hot oven",
      "savedrecs.txt":
        "PT\tAU\tTI\tDE\tID\tAB\tUT\nJ\tAnn\tRye bread\tbread\thot oven\tIt rises.\tWOS:1\t",
      "openalex.json": JSON.stringify({
        results: [
          {
            id: "W1",
            display_name: "Rye bread",
            abstract_inverted_index: { "rises.": [1], It: [0] },
            keywords: [{ id: "k", display_name: "bread" }, { display_name: "hot oven" }],
          },
        ],
      }),
    }),
  )("%s", async (name, text) => expect(await read(name, text)).toMatchObject([rye]));

  const pubmed =
    "PMID- 1\nTI  - Rye\n      bread\nAB  - It rises.\nMH  - *bread/analysis\nOT  - hot oven\nDP  - 2020 Jan\n\nPMID- 2\nTI  - Comets\n";
  const science =
    "FN Clarivate Analytics Web of Science\nVR 1.0\nPT J\nAU Ann\n   Bob\nTI Rye\n   bread\nDE bread; hot\n   oven\nAB It rises.\nPY 2020\nUT 1\nER\n\nPT J\nTI Comets\nUT 2\nER\n\nEF";

  test.each([
    ["a.txt", pubmed],
    ["a.nbib", pubmed],
    ["a.txt", science],
  ])("tagged text in %s has an entry for each paper", async (name, text) => {
    const papers = [
      { id: "1", time: 2020, ...rye },
      { id: "2", text: "Comets" },
    ];
    expect(await read(name, text)).toMatchObject(papers);
    // Two searches find some of the same papers.
    const twice = folder({ [name]: text, [`more-${name}`]: text });
    expect(await readDocuments(twice)).toMatchObject(papers);
    expect((await previewFiles(twice)).leftOut).toMatchObject([{ file: `more-${name}`, rows: 2 }]);
  });
});

test("Goodreads: a book that was given up is no like", async () => {
  const input = file(
    "a.csv",
    "Book Id,Title,My Rating,Exclusive Shelf,Date Added\n1,Emma,0,did-not-finish,2024/01/01\n2,Ulysses,0,read,",
  );
  expect(await readInteractions(input)).toEqual([{ user: "me", item: "2" }]);
  expect((await previewFiles(input)).leftOut).toMatchObject([{ rows: 1 }]);
  expect((await readDocuments(input))[0]).toEqual({
    id: "1",
    title: "Emma",
    text: "Emma",
    fields: { title: "Emma" },
  });
});

test("Letterboxd: a list gives its films", async () => {
  const list =
    'Letterboxd list export v7\nDate,Name,Tags,URL,Description\n2024-01-01,Best,,https://example.org/l,"Mine,\n\nall"\n\nPosition,Name,Year,URL,Description\n1,M,1931,https://example.org/m,Tense &amp; dark\n2,Faust,1926,https://example.org/f,';
  expect((await read("best.csv", list)).map(({ text, tags }) => [text, tags])).toEqual([
    ["M (1931)\nTense & dark", []],
    ["Faust (1926)", []],
  ]);
});

test("IMDb: a film in two lists is there once", async () => {
  const files = folder({
    "ratings.csv": "Const,Your Rating,Date Rated,Title\ntt1,9,2024-03-15,M",
    "watchlist.csv":
      "Position,Const,Created,Title,Your Rating\n1,tt1,2024-01-01,M,\n2,tt2,2024-01-02,Faust,",
  });
  expect((await readDocuments(files)).map(({ id }) => id)).toEqual(["tt1", "tt2"]);
  expect(await readInteractions(files)).toEqual([
    { user: "me", item: "tt1", weight: 9, rating: 9, time: new Date("2024-03-15") },
    { user: "me", item: "tt2", time: new Date("2024-01-02") },
  ]);
});

test("bookmarks in many folders", async () => {
  const inFolder = (i) =>
    `<DT><H3>f${i}</H3><DL><p><DT><A HREF="https://example.org/${i}">Page</A></DL><p>`;
  const html = `<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><p>${Array.from({ length: 600 }, (_, i) => inFolder(i)).join("")}</DL>`;
  expect((await read("a.html", html)).at(-1).tags).toEqual(["f599"]);
});
