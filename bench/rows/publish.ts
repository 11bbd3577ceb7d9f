import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser } from "playwright-core";
import { type RecommenderOptions, trainRecommender } from "shelfwise";
import { loadRanker } from "shelfwise/rank";
import { rankerSize } from "../../scripts/download-size.js";
import { ROOT } from "../../scripts/shell.js";
import { readMovieLens } from "../../wasm-tests/real-data/data.js";
import { ndcgOf, readPosts, sameTopThree } from "../../wasm-tests/real-data/published.js";
import { readSequences, scoreLists, scoreNext } from "../../wasm-tests/real-data/sequences.js";
import { launchChromium } from "../../wasm-tests/support/chromium.js";
import { plantedTastes } from "../../wasm-tests/support/long-tail.js";
import { seededRandom } from "../../wasm-tests/support/planted.js";
import { ISOLATION, serveFolder } from "../../wasm-tests/support/server.js";
import { packCatalogue, writePublished } from "../../web/format/published-writer.js";
import { median } from "../support/measure.js";
import type { Row, Table } from "../support/row.js";

const APPROXIMATED = ["ease", "slim", "wmf", "mult-dae", "mult-vae", "cdae", "ncf"] as const;

const movieLens = (method?: (typeof APPROXIMATED)[number]): Row => ({
  name: `publish/ml-1m/${method ?? "default"}`,
  async run() {
    const { training, test } = readMovieLens();
    using model = await trainRecommender({ interactions: training }, {
      method,
    } as RecommenderOptions);
    const queries = test.map(({ history }) => ({ history }));
    const full = ndcgOf(await model.recommendMany(queries, { count: 100 }), test);
    const rows = [];
    for (const maxBytes of method ? [300_000] : [100_000, 300_000, 1_000_000]) {
      const bytes = await model.publish({ maxBytes });
      const ranker = await loadRanker(bytes);
      const ndcg = ndcgOf(
        queries.map((query) => ranker.recommend(query, { count: 100 })),
        test,
      );
      rows.push({
        bytes: bytes.length,
        "NDCG@100": ndcg.toFixed(4),
        "full model": full.toFixed(4),
        "kept, %": (100 * ndcg) / full,
        "same top three": await sameTopThree(model, ranker, 10),
      });
    }
    return { title: `ml-1m, ${method ?? "no options"}`, rows };
  },
});

async function beauty(): Promise<Table> {
  const { interactions, items, cases } = readSequences("amazon-beauty", "refitted");
  using model = await trainRecommender({ interactions, items });
  const bytes = await model.publish({ maxBytes: 500_000 });
  const ranker = await loadRanker(bytes);
  const lists = cases.map(({ history }) => ranker.recommend({ history, ordered: true }));
  const row = {
    bytes: bytes.length,
    "HR@10": scoreLists(lists, cases).hitRate.toFixed(4),
    "full model": (await scoreNext(model, cases)).hitRate.toFixed(4),
    "same top three": await sameTopThree(model, ranker, 30),
  };
  return { title: "amazon-beauty, refitted", rows: [row] };
}

async function posts(): Promise<Table> {
  using model = await trainRecommender({ items: readPosts(500) });
  const bytes = await model.publish();
  const ranker = await loadRanker(bytes);
  const ids = ranker.items();
  // Neighbours in the set share a subject.
  const queries = Array.from({ length: 98 }, (_, at) => ({
    history: ids.slice(5 * at, 5 * at + 5),
  }));
  const shared = (await model.recommendMany(queries)).flatMap((full, at) =>
    ranker.recommend(queries[at]).filter(({ item }) => full.some((each) => each.item === item)),
  );
  const row = {
    bytes: bytes.length,
    "same top three": await sameTopThree(model, ranker),
    "top ten shared, for five posts": shared.length / queries.length / 10,
  };
  return { title: "500 posts, no options", rows: [row] };
}

/** Runs `script` in a fresh page, beside dist/ and `file` at /file. */
async function inPage<Result>(browser: Browser, file: Uint8Array, script: string): Promise<Result> {
  const server = await serveFolder(join(ROOT, "dist"), {
    headers: ISOLATION,
    intercept: ({ url }, response) => url === "/file" && Boolean(response.end(file)),
  });
  const page = await browser.newPage();
  try {
    await page.goto(`${server.url}blank`);
    return await page.evaluate<Result>(`(async () => { ${script} })()`);
  } finally {
    await page.close();
    server.close();
  }
}

/** Both sides get the bytes first, so that only the library's own time counts. */
const firstList = (entry: string, load: string, history: unknown[]) => `
  const bytes = await (await fetch("/file")).arrayBuffer();
  const start = performance.now();
  const model = await (await import("/${entry}")).${load}(bytes);
  await model.recommend({ history: ${JSON.stringify(history)} });
  return performance.now() - start;`;

async function start(rounds: number): Promise<Table> {
  await using browser = await launchChromium();
  const rows = [];
  for (const [name, data, maxBytes] of [
    ["500 posts", { items: readPosts(500) }, undefined],
    ["ml-1m", { interactions: readMovieLens().training }, 300_000],
  ] as const) {
    using model = await trainRecommender(data);
    const [saved, published] = [await model.save(), await model.publish({ maxBytes })];
    const history = (await model.items()).slice(0, 5);
    const [full, ours]: number[][] = [[], []];
    for (let round = 0; round < 3 * rounds; round++) {
      full.push(await inPage(browser, saved, firstList("index.js", "loadModel", history)));
      ours.push(await inPage(browser, published, firstList("rank.js", "loadRanker", history)));
    }
    const times = { "ranker, ms": median(ours), "full library, ms": median(full) };
    rows.push({ data: name, ...times, "×": median(full) / median(ours) });
  }
  return { title: "From import to the first list, in Chromium", rows };
}

/** Trained on a simulated log. Its factors fill the largest dense part that a file can have. */
async function trainedFile(items: number) {
  const { interactions } = plantedTastes(1.5 * items, items, 15);
  const catalogue = Array.from({ length: items }, (_, id) => ({ id, fields: { price: id % 97 } }));
  const given = { factors: 64, epochs: 2, regularization: 0.01, unobservedWeight: 0.1 };
  using model = await trainRecommender(
    { interactions, items: catalogue },
    { method: "wmf", ...given },
  );
  const before = process.cpuUsage();
  const bytes = await model.publish({ fields: ["price"] });
  return { bytes, figures: { "publish, CPU s": process.cpuUsage(before).user / 1e6 } };
}

/** Sixteen random neighbours an item, and the largest dense part. A query's time does not depend on the weights. */
function randomFile(items: number) {
  const random = seededRandom(1);
  const words = new Int32Array(12 * items);
  let at = 0;
  const put = (value: number, width: number) => {
    for (let bit = 0; bit < width; bit++, at++) words[at >> 5] |= ((value >> bit) & 1) << (at & 31);
  };
  const ids = Array.from({ length: items }, (_, id) => id);
  for (const id of ids) {
    put(Number(id < 2048), 1);
    if (id >= 2048) continue;
    for (const level of [420, 420]) put(level, 10);
    for (let k = 0; k < 96; k++) put(16 * random(), 4);
  }
  for (let row = 0; row < items; row++) {
    put(16, 5);
    put(512, 10);
    for (let entry = 0; entry < 16; entry++) {
      put(1, 2);
      put(items * random(), 32 - Math.clz32(items - 1));
    }
  }
  const catalogue = packCatalogue({
    method: "random",
    usualWeight: 1,
    readsContent: false,
    ids,
    prior: ids.map((id) => id % 100),
    groups: ids.map(() => 0),
    fields: ids.map((id) => ({ price: id % 97 })),
  });
  const none = { entries: 0, countBits: 0, signBits: 0, stride: 0 };
  const sets = { entries: 16 * items, countBits: 5, signBits: 0, stride: 4 };
  const form = { similar: none, next: none, sets, decay: 0, rank: 96, biasGrowth: 1, words };
  return { bytes: writePublished(catalogue, form), figures: {} };
}

const query = (items: number): Row => ({
  name: `publish/query/${items / 1000}k`,
  async run() {
    const { bytes, figures } = items > 20_000 ? randomFile(items) : await trainedFile(items);
    const { cases } = plantedTastes(1, items, 15);
    await using browser = await launchChromium();
    const times = await inPage<object>(
      browser,
      bytes,
      `const ranker = await (await import("/rank.js")).loadRanker(await fetch("/file"));
      const histories = ${JSON.stringify(cases.slice(0, 300).map(({ history }) => history))};
      const median = (options) => histories.map((history) => {
        const start = performance.now();
        ranker.recommend({ history }, options);
        return performance.now() - start;
      }).sort((a, b) => a - b)[histories.length >> 1];
      return { "plain, ms": median({}), "with where, ms": median({ where: { price: { max: 20 } } }) };`,
    );
    const row = { bytes: bytes.length, ...figures, ...times };
    return { title: `A query among ${items} simulated items, in Chromium`, rows: [row] };
  },
});

async function size(): Promise<Table> {
  const { alone, withProfile } = await rankerSize();
  const minified = readFileSync(join(ROOT, "dist/rank.js")).length;
  return {
    title: "shelfwise/rank, in bytes",
    rows: [{ minified, gzipped: alone, "with the profile, gzipped": withProfile }],
  };
}

export const rows: Row[] = [
  ...[undefined, ...APPROXIMATED].map(movieLens),
  { name: "publish/amazon-beauty", run: beauty },
  { name: "publish/posts", run: posts },
  { name: "publish/start", run: ({ rounds }) => start(rounds) },
  ...[20_000, 200_000].map(query),
  { name: "publish/size", run: size },
];
