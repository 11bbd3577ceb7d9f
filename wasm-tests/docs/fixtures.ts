// What the docs' code leaves to its reader. This module is loaded before each page's code.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import "fake-indexeddb/auto";
import { plantedDocuments, plantedLog } from "../support/planted.js";

const fetchAnything = globalThis.fetch;

async function sparkFile(part: number) {
  const path = `itemFactors/part-0000${part}.snappy.parquet`;
  return new File(
    [await readFile(new URL(`../../web/io/golden/spark/${path}`, import.meta.url))],
    path,
  );
}

const [items, interactions] = [plantedDocuments(90), plantedLog(90, 60)];
const dayOf = (index) => new Date(Date.UTC(2025, 0, 1 + index)).toISOString().slice(0, 10);
const titleOf = ({ text }) => text.split(" ", 3).join(" ");
const writeCsv = (name, header, rows) => writeFile(name, [header, ...rows].join("\n"));

await mkdir("posts", { recursive: true });
for (const post of items.slice(0, 30)) {
  await writeFile(`posts/${post.id}.md`, `---\ntitle: ${titleOf(post)}\n---\n${post.text}`);
}
await writeCsv(
  "events.csv",
  "user,item,event,time",
  interactions.map(({ user, item }, at) => [
    user,
    item,
    at % 9 ? "view" : "purchase",
    dayOf((at * 37) % 300),
  ]),
);
await writeCsv(
  "products.csv",
  "id,title,description,category,price,in_stock",
  items.map((item, at) => [item.id, titleOf(item), item.text, item.label, 10 + at, at % 7 > 0]),
);
await writeCsv(
  "tickets.csv",
  "id,subject,body,date",
  items.map((ticket, at) => [`t${at}`, titleOf(ticket), ticket.text, dayOf(at)]),
);

// Node has no Web Locks before version 24. One page's code needs none to take turns.
globalThis.navigator ??= {};
globalThis.navigator.locks ??= { request: (_name, work) => work() };

Object.assign(globalThis, {
  documents: plantedDocuments(60),
  items,
  interactions,
  history: ["d0", "d3", "d6"],
  sparkFiles: await Promise.all([0, 1].map(sparkFile)),
  /** A path is served from the folder that the code runs in, as a site would serve it. */
  fetch: async (address: string) =>
    address.startsWith("/") ? new Response(await readFile(`.${address}`)) : fetchAnything(address),
});
