import { describe, expect, test } from "vitest";
import { file, folder } from "./fixtures/files.js";
import { previewFiles, readDocuments } from "./index.js";

const note = async (text, name = "a.md") => (await readDocuments(file(name, text)))[0];

test.each([
  ["---\ntags: rye bread\n---\nx", ["rye", "bread"]],
  ["---\ntags: rye, dark bread\n---\nx", ["rye", "dark bread"]],
  ["---\ntag: dark bread\ncategories: food oven\n---\nx", ["dark bread", "food", "oven"]],
  ["---\ntags: #rye #bread\n---\nx", ["rye", "bread"]],
  ["---\ntags: [rye]\n---\nRye #bread, #rye and #food/loaf", ["rye", "bread", "food/loaf"]],
  ["# Head\nC# is #1, in #ff0000, `#code`, \\#not, [[Page#part]] and https://example.org/#top", []],
])("%j has the tags %j", async (text, tags) => {
  expect((await note(text)).tags).toEqual(tags);
});

test.each([
  ["a.md", "Knead. {% highlight ruby %}def x{% endhighlight %}"],
  ["a.md", '{{< highlight go "linenos=table" >}}\nfunc x()\n\n{}\n{{< /highlight >}}\nKnead.'],
  ["a.md", "{% comment %}secret{% endcomment %}{{< note >}}Knead.{{< /note >}}"],
  ["a.md", "> [!tip]\n> Knead. %%secret%%\n\n$$\n\\frac{a}{b}\n$$"],
  ["a.mdx", "<Steps>\n\n    Knead.\n\n</Steps>"],
  [
    "a.mdx",
    'import {\n  Code,\n} from "x";\n\n<Code show={(a) => a > 1} style={{ top: 0 }}>Knead.</Code> {/* secret */}',
  ],
  ["a.html", "<p>Knead.<code>never closed</p>"],
])("%s keeps only the prose of %j", async (name, text) => {
  expect((await note(text, name)).text).toBe("a\nKnead.");
});

test("JSON is front matter too", async () => {
  expect(await note('{"title":"Rye {1}","params":{"tags":["a b"]}}\n\nKnead.')).toMatchObject({
    title: "Rye {1}",
    text: "Rye {1}\nKnead.",
    tags: ["a b"],
  });
});

test("one odd note never rejects a folder", async () => {
  const files = folder({
    "fine.md": "Rye",
    "repeat.md": "---\ntitle: A\ntitle: B\ntags:\n- x\n---\nRye",
    "template.md": "---\ncreated: {{date}} {{time}}\ntitle: C: a loaf\n---\nRye",
    "secret.md": "---\ntags: [a\ndraft: true\n---\nRye",
    "latin.md": Buffer.from("café au lait", "latin1"),
    "empty.md": "",
    "unfilled.md": "---\ncreated: {{date}}\n---\nRye",
    "huge.md": `---\n${"key: 1\n".repeat(10_000)}---\nRye`,
  });
  expect((await readDocuments(files)).map(({ text, tags }) => [text, tags])).toEqual([
    ["fine\nRye", []],
    ["B\nRye", ["x"]],
    ["C: a loaf\nRye", []],
    ["unfilled\nRye", []],
  ]);
  const named = (await previewFiles(files)).leftOut.map(({ file }) => file);
  expect(named).toEqual(expect.arrayContaining(files.slice(1).map(({ name }) => name)));
  await expect(readDocuments(files.at(-1))).rejects.toMatchObject({ code: "too-large" });
});

test("a blog gives its published posts, each with its date, slug and address", async () => {
  const files = folder({
    "_posts/2024-01-31-rye.md": "---\ntitle: Rye\npermalink: /rye/\n---\nKnead.",
    "content/soup/index.md":
      '+++\ntitle = "Soup"\ndate = 2024-02-02T04:14:54-08:00\ndraft = false\n+++\nSimmer.',
    "content/oats.md":
      "---\ntitle: Oats\nslug: porridge\ndate: 2024-03-01 10:00:00 +0100\nauthor: ann@example.org\n---\nStir.",
    "content/draft.md": "---\ndraft: true\n---\nx",
    "content/hidden.md": "---\npublished: false\n---\nx",
    "_drafts/idea.md": "x",
    "_site/rye/index.html": "<p>Knead.</p>",
    "public/soup/index.html": "<p>Simmer.</p>",
    "package.json": '{ "name": "blog", "description": "My blog" }',
    "README.md": "How to build",
    "sitemap.xml": '<?xml version="1.0"?><urlset/>',
  });
  expect((await readDocuments(files)).map(({ time, fields }) => [time.toJSON(), fields])).toEqual([
    ["2024-01-31T00:00:00.000Z", { title: "Rye", slug: "rye", url: "/rye/" }],
    ["2024-03-01T09:00:00.000Z", { title: "Oats", slug: "porridge" }],
    ["2024-02-02T12:14:54.000Z", { title: "Soup", slug: "soup" }],
  ]);
  const { leftOut, skipped } = await previewFiles(files);
  expect([...leftOut.map(({ file }) => file), ...skipped].sort()).toEqual(
    files
      .slice(3)
      .map(({ name }) => name)
      .sort(),
  );
});

describe("a cell", () => {
  const textOf = async (text) => (await note(JSON.stringify([{ text }]), "a.json")).text;

  test.each([
    '<p class="intro">Rye&nbsp;bread</p>',
    "<ul><li>Rye</li><li>bread</li></ul><style>p {}</style>",
    "Rye<br>bread",
    "Rye&#32;bread",
    { rendered: "<p>Rye bread</p>\n", protected: false },
  ])("%j loses its markup", async (cell) => expect(await textOf(cell)).toBe("Rye bread"));

  test.each([
    "a < b > c",
    "List<String> and R&D; too",
    "How to centre a <div>",
    "Ann <ann@example.org>",
  ])("%j is plain text", async (cell) => expect(await textOf(cell)).toBe(cell));
});

test("WordPress's REST API", async () => {
  const post = (id, status) => ({
    id,
    status,
    slug: "rye",
    link: "https://example.org/rye",
    date: "2024-01-31T10:00:00",
    date_gmt: "2024-01-31T09:00:00",
    title: { rendered: "Ann&#8217;s rye" },
    content: { rendered: "<p>Knead.</p>", protected: false },
    excerpt: { rendered: "<p>Knead [&hellip;]</p>" },
  });
  expect(
    await readDocuments(file("posts.json", JSON.stringify([post(1, "publish"), post(2, "draft")]))),
  ).toMatchObject([
    {
      id: 1,
      text: "Ann’s rye\nKnead.",
      time: new Date("2024-01-31T09:00Z"),
      fields: { slug: "rye", url: "https://example.org/rye" },
    },
  ]);
});

describe("a feed", () => {
  const rye = {
    id: "tag:1",
    text: "Rye & oats\nKnead well.",
    tags: ["bread"],
    url: "https://example.org/rye",
    time: new Date("2024-01-31T09:00Z"),
  };
  const item = (
    more = "",
  ) => `<item><title>Rye &amp; oats</title><link>https://example.org/rye</link>
    <guid isPermaLink="false">tag:1</guid><pubDate>Wed, 31 Jan 2024 10:00:00 +0100</pubDate>
    <category><![CDATA[bread]]></category><description>Knead…</description>
    <content:encoded><![CDATA[<p>Knead <b>well</b>.</p>]]></content:encoded>${more}</item>`;
  const rss = (items) =>
    `<?xml version="1.0"?><rss version="2.0"><channel><title>Blog</title>${items}</channel></rss>`;
  const atom = `<feed xmlns="http://www.w3.org/2005/Atom"><title>Blog</title><entry><source><title>Other</title></source>
    <title>Rye &amp; oats</title><id>tag:1</id><link rel="edit" href="https://example.org/edit"/>
    <link href="https://example.org/rye"/><category term="bread"/><published>2024-01-31T09:00:00Z</published>
    <content type="xhtml"><div><p>Knead</p><p>well.</p></div></content></entry></feed>`;

  test.each([
    ["feed.xml", rss(item())],
    ["feed", rss(item())],
    ["a.atom", atom],
  ])("%s gives its entries", async (name, xml) => {
    expect(await readDocuments(file(name, xml))).toMatchObject([rye]);
  });

  test("in JSON gives its items, and not its authors", async () => {
    const feed = { authors: [{ name: "Ann" }], items: [{ id: "1", content_html: "<p>Rye</p>" }] };
    expect(await readDocuments(file("feed.json", JSON.stringify(feed)))).toEqual([
      { id: "1", title: "Rye", text: "Rye" },
    ]);
  });

  test("from WordPress's export leaves out drafts and attachments", async () => {
    const extras = [
      "<wp:post_name>rye</wp:post_name>",
      "<wp:status>draft</wp:status>",
      "<wp:post_type>attachment</wp:post_type>",
    ];
    const input = file("export.xml", rss(extras.map(item).join("")));
    expect(await readDocuments(input)).toMatchObject([{ ...rye, fields: { slug: "rye" } }]);
    expect((await previewFiles(input)).leftOut).toHaveLength(2);
  });
});
