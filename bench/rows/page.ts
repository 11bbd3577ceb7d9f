// What the library costs the page that holds it.
import type { Page } from "playwright-core";
import {
  type DocumentInput,
  type Id,
  type Interaction,
  type Recommender,
  type RecommenderData,
  type RecommenderOptions,
  trainRecommender,
} from "shelfwise";
import { downloadSize } from "../../scripts/download-size.js";
import { ROOT } from "../../scripts/shell.js";
import { readDocuments, readMovieLens, readTable } from "../../wasm-tests/real-data/data.js";
import { launchChromium } from "../../wasm-tests/support/chromium.js";
import { plantedTastes } from "../../wasm-tests/support/long-tail.js";
import { ISOLATION, serveFolder } from "../../wasm-tests/support/server.js";
import { inChromium, median, timed } from "../support/measure.js";
import type { Row } from "../support/row.js";

const download: Row = {
  name: "page/download",
  async run() {
    const sizes = Object.entries(await downloadSize("topics and clusters"));
    const row = Object.fromEntries(sizes.map(([part, bytes]) => [part, bytes / 1000]));
    return { title: "Download for the first call, gzipped KB", rows: [row] };
  },
};

/** Each load has a new browser context, so no file or compiled code is cached. */
async function firstRecommendation(model: Uint8Array, isolated: boolean, rounds: number) {
  const server = await serveFolder(`${ROOT}dist`, {
    headers: isolated ? ISOLATION : {},
    intercept: (request, response) => request.url === "/model" && Boolean(response.end(model)),
  });
  const browser = await launchChromium();
  const times: number[] = [];
  for (let round = 0; round < 3 * rounds; round++) {
    const page = await browser.newPage();
    await page.goto(`${server.url}blank`);
    // The browser is still busy opening the tab.
    await page.waitForTimeout(500);
    times.push(
      await page.evaluate<number>(`(async () => {
        const start = performance.now();
        const [{ loadModel }, response] = await Promise.all([import("/index.js"), fetch("/model")]);
        const model = await loadModel(response);
        await model.recommend({ history: ["1", "260", "1196"] });
        return performance.now() - start;
      })()`),
    );
    await page.close();
  }
  await browser.close();
  server.close();
  return median(times);
}

const start: Row = {
  name: "page/first-recommendation",
  async run({ rounds }) {
    const interactions = readMovieLens().training;
    const rows = [];
    for (const maxBytes of [undefined, 1_000_000]) {
      using model = await trainRecommender({ interactions }, { maxBytes });
      const bytes = await model.save();
      rows.push({
        model: maxBytes ? "maxBytes: 1 MB" : "default",
        MB: bytes.length / 1e6,
        "isolated, ms": await firstRecommendation(bytes, true, rounds),
        "not isolated, ms": await firstRecommendation(bytes, false, rounds),
      });
    }
    return { title: "Import to first recommendation from a saved ml-1m model, in Chromium", rows };
  },
};

type Call = "trainTopics" | "clusterDocuments" | "trainRecommender";

/** The longest wait of a timer that is always due, which no task on the main thread can exceed. */
async function longestTask(page: Page, call: Call, data: unknown, options: object) {
  await page.evaluate(
    (json) => Reflect.set(globalThis, "data", JSON.parse(json)),
    JSON.stringify(data),
  );
  await page.requestGC();
  return page.evaluate(
    async ([call, options]) => {
      let [last, longest] = [performance.now(), 0];
      const tick = () => {
        longest = Math.max(longest, performance.now() - last);
        last = performance.now();
      };
      const timer = setInterval(tick);
      // One thread leaves a core to the page, so that the gaps are the page's own work.
      const result = await shelfwise[call](Reflect.get(globalThis, "data"), {
        ...options,
        threads: 1,
      });
      if ("dispose" in result) result.dispose();
      tick();
      clearInterval(timer);
      return longest;
    },
    [call, options] as const,
  );
}

const blocking: Row = {
  name: "page/longest-task",
  run: ({ rounds }) =>
    inChromium(async (page) => {
      const posts: DocumentInput[] = readDocuments("20-newsgroups");
      const interactions: Interaction[] = readMovieLens().training;
      const work: [string, Call, unknown, object][] = [
        ["20-newsgroups", "trainTopics", posts, { topics: 20, iterations: 20 }],
        ["20-newsgroups", "clusterDocuments", posts, { method: "k-means", clusters: 20 }],
        ["ml-1m rows", "trainRecommender", { interactions }, { method: "mult-vae", epochs: 2 }],
      ];
      const rows = [];
      for (const [data, call, input, options] of work) {
        const times = [];
        while (times.length < rounds) times.push(await longestTask(page, call, input, options));
        rows.push({ data, call, "median, ms": median(times), "worst, ms": Math.max(...times) });
      }
      return { title: "Longest main-thread task while training, in Chromium", rows };
    }),
};

interface Workload {
  data: RecommenderData;
  options?: RecommenderOptions;
  histories: Id[][];
}

const latency = (name: string, workloadOf: () => Workload): Row => ({
  name: `page/recommend-${name}`,
  async run({ cpuOnly }) {
    const { data, options, histories } = workloadOf();
    using model = await trainRecommender(data, options);
    const inNode = await roundTrips(model, histories);
    const { cpuSeconds } = await timed(() => roundTrips(model, histories));
    const { method, items } = model.report;
    const row = {
      method,
      items,
      history: median(histories.map(({ length }) => length)),
      "Node, ms": median(inNode),
      "Node, mean CPU ms": (1000 * cpuSeconds) / histories.length,
    };
    const title = `recommend, ${name}: the median round trip`;
    if (cpuOnly) return { title, rows: [row] };
    const base64 = Buffer.from(await model.save()).toString("base64");
    const inPage = await inChromium((page) =>
      page.evaluate<number[]>(`shelfwise.loadModel(Uint8Array.fromBase64("${base64}"))
        .then((model) => (${roundTrips.toString()})(model, ${JSON.stringify(histories)}))`),
    );
    return { title, rows: [{ ...row, "Chromium, ms": median(inPage) }] };
  },
});

function simulated(options?: RecommenderOptions): Workload {
  const { interactions, cases } = plantedTastes(20_000, 20_000, 65);
  return {
    data: { interactions },
    options,
    histories: cases.map(({ history }) => history.slice(0, 50)),
  };
}

const latencies = [
  latency("default-ml-1m", () => {
    const { training: interactions, test } = readMovieLens();
    return { data: { interactions }, histories: test.map(({ history }) => history) };
  }),
  latency("default-simulated", simulated),
  latency("hybrid-citeulike-a", () => {
    const interactions = readTable<"user" | "item">("citeulike-a", "interactions");
    const histories = new Map(interactions.map(({ user }) => [user, [] as Id[]]));
    for (const { user, item } of interactions) histories.get(user)?.push(item);
    return {
      data: { interactions, items: readDocuments("citeulike-a") },
      histories: [...histories.values()].slice(0, 1000),
    };
  }),
  latency("wmf", () => simulated({ method: "wmf", regularization: 0.01, epochs: 2 })),
  latency("ease", () => simulated({ method: "ease", regularization: 100 })),
  latency("mult-vae", () => simulated({ method: "mult-vae", epochs: 1, validation: 0 })),
];

/** It uses nothing from outside itself, so that a page can run its source. */
async function roundTrips(model: Recommender, histories: Id[][]): Promise<number[]> {
  const times = [];
  for (const history of histories) {
    const start = performance.now();
    await model.recommend({ history });
    times.push(performance.now() - start);
  }
  return times;
}

export const rows = [download, start, blocking, ...latencies];
