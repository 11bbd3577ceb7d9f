import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { commandIn } from "./support/command.js";
import { plantedDocuments, plantedLog, subjectOf } from "./support/planted.js";
import { scratchFolder } from "./support/scratch.js";

const csvOf = (rows) => `user,item\n${rows.map(({ user, item }) => `${user},${item}\n`).join("")}`;
const posts = plantedDocuments(30);
const folder = scratchFolder({
  "log.csv": csvOf(plantedLog(90, 30)),
  "tiny.csv": csvOf(plantedLog(6, 12)),
  "items.csv": `id,title,price\n${posts.map(({ id, text }, at) => `${id},${text},${at}\n`).join("")}`,
  ...Object.fromEntries(
    posts.map(({ id, text }) => [`posts/${id}.md`, `---\ntitle: Post ${id}\n---\n${text}`]),
  ),
});
const { shelfwise, output, json } = commandIn(folder);

it("publishes a folder of posts with their titles and addresses, again and again", () => {
  const line = "publish posts --fields title,url --base /blog --output posts/site.shelf";
  output(line);
  expect(shelfwise(line).status).toBe(0);
  expect(json("inspect posts/site.shelf")).toMatchObject({
    kind: "published",
    report: { items: 30, fields: ["title", "url"] },
  });
  const [{ fields }] = json("recommend posts/site.shelf --similar d0.md");
  const id = fields.title.replace("Post ", "");
  expect([subjectOf(id), fields.url]).toEqual([0, `/blog/${id}/`]);
});

it("gives one file from a log and from its saved model, and filters it", () => {
  output("train log.csv items.csv --method ease --output model.safetensors");
  output("publish model.safetensors --fields price --max-bytes 2000 --output a.shelf");
  output(
    "publish log.csv items.csv --method ease --fields price --max-bytes 2000 --output b.shelf",
  );
  const [a, b] = ["a", "b"].map((name) => readFileSync(join(folder, `${name}.shelf`)));
  expect([a.equals(b), a.length <= 2000]).toEqual([true, true]);
  const list = json(
    'recommend a.shelf --history d0,d3 --ordered --per-group 1 --count 2 --where {"price":{"min":20}}',
  );
  expect(list.map(({ item, fields }) => [subjectOf(item), fields.price >= 20])).toEqual([
    [0, true],
    [0, true],
  ]);
});

it("shows a private model's guarantee", () => {
  expect(output("train log.csv items.csv --epsilon 3 --output p.safetensors")).toMatch(
    /epsilon +3/,
  );
  output("publish log.csv items.csv --epsilon 3 --delta 1e-5 --output p.shelf");
  expect(json("inspect p.shelf").report.privacy).toEqual({ epsilon: 3, delta: 1e-5 });
});

it.each([
  ["tiny.csv --output no.shelf", /--min-users 5/],
  ["log.csv --output no.json", /\.shelf/],
  ["log.csv --delta 0.1 --output no.shelf", /--epsilon/],
  ["log.csv --max-bytes 50 --output no.shelf", /at least \d+/],
])("writes nothing for %s", (line, message) => {
  expect(shelfwise(`publish ${line}`)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(message),
  });
  expect(existsSync(join(folder, line.split(" ").at(-1)))).toBe(false);
});
