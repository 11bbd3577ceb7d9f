import MiniSearch from "minisearch";
import { type Recommender, trainRecommender } from "shelfwise";
import { evaluateSimilar } from "shelfwise/evaluate";
import { readDocuments, readMovieLens } from "../../wasm-tests/real-data/data.js";
import {
  average,
  cataloguesOf,
  feedFigures,
  relatedPrecision,
  sampleOf,
  searchPrecision,
  tagHitRate,
  tagQueries,
  trainedWith,
  withheld,
} from "../../wasm-tests/real-data/related.js";
import { median, timed } from "../support/measure.js";
import type { Row, Table } from "../support/row.js";

const SIZES = {
  "20-newsgroups": [20, 200, 1500, 10_000],
  "citeulike-t": [50, 200, 1500, 10_000],
  "stack-exchange": [50, 200, 1500, 10_000],
  "stack-overflow": [200, 1500],
  "citeulike-a": [200, 1500],
  "spanish-news": [200],
};

const catalogues: Row = {
  name: "related/catalogues",
  async run() {
    const rows = [];
    for (const [set, sizes] of Object.entries(SIZES)) {
      const all = readDocuments(set);
      for (const documents of sizes) {
        const drawn = cataloguesOf(all, documents);
        const plain = await relatedPrecision(drawn, trainedWith({ method: "tf-idf" }));
        const auto = await relatedPrecision(drawn, trainedWith());
        rows.push({ set, documents, "tf-idf": plain, default: auto, ratio: auto / plain });
      }
    }
    const mean = { set: "mean", ratio: average(rows.map(({ ratio }) => ratio)) };
    return {
      title: "The share of the top three of `similar` that is right",
      rows: [...rows, mean],
    };
  },
};

const withLog: Row = {
  name: "related/log",
  async run() {
    const { training: interactions, test } = readMovieLens();
    const items = readDocuments("ml-1m").map(({ id, title, tags }) => ({ id, title, tags }));
    const heldOut = test.flatMap(({ history, targets }, user) =>
      [...history, ...targets].map((item) => ({ user, item })),
    );
    using alone = await trainRecommender({ interactions });
    using both = await trainRecommender({ interactions, items });
    const sides = [
      ["the log alone", alone, undefined],
      ["with titles and genres", both, undefined],
      ['the same, by: "content"', both, "content"],
    ] as const;
    const rows = [];
    for (const [name, model, by] of sides) {
      const side: Pick<Recommender, "items" | "similar"> = {
        items: () => model.items(),
        similar: (item, options) => model.similar(item, { ...options, by }),
      };
      const { precision } = await evaluateSimilar(
        side,
        { interactions: heldOut },
        { count: 10, sample: 5000 },
      );
      rows.push({ model: name, share: precision.mean });
    }
    return {
      title: "ml-1m: the share of an item's ten neighbours that its held-out fans like",
      rows,
    };
  },
};

const feed: Row = {
  name: "related/feed",
  async run() {
    const items = readDocuments("20-newsgroups");
    const rows = [];
    for (const method of ["auto", "tf-idf"] as const) {
      using model = await trainRecommender({ items }, { method });
      rows.push({ method, ...(await feedFigures(model, items)) });
    }
    return { title: "20-newsgroups: a sixth of the history, and dislikes", rows };
  },
};

const grown: Row = {
  name: "related/grown",
  async run() {
    const pool = readDocuments("20-newsgroups");
    const items = sampleOf(
      pool.filter(({ label }) => /hockey|space|crypt|med|autos|graphics/.test(label)),
      600,
      2,
    );
    const rows = [];
    for (const [model, start, method] of [
      ["grown from 5", 5, "auto"],
      ["retrained", 600, "auto"],
      ["tf-idf", 600, "tf-idf"],
    ] as const) {
      using trained = await trainRecommender({ items: items.slice(0, start) }, { method });
      await trained.sync(items);
      const { precision } = await evaluateSimilar(trained, { labels: items }, { count: 10 });
      rows.push({ model, "precision@10": precision.mean });
    }
    return { title: "600 posts of six newsgroups", rows };
  },
};

const search: Row = {
  name: "related/search",
  async run() {
    const papers = readDocuments("citeulike-t");
    const queries = tagQueries(papers, 1000);
    const items = withheld(papers).map(({ id, tokens = [] }) => ({ id, text: tokens.join(" ") }));
    const peer = new MiniSearch({ fields: ["text"] });
    peer.addAll(items);
    using model = await trainRecommender({ items });
    const sides = {
      shelfwise: async (text: string) => (await model.search(text)).map(({ item }) => item),
      MiniSearch: (text: string) => peer.search(text).map(({ id }) => id as unknown),
    };
    const rows = [];
    for (const [name, side] of Object.entries(sides)) {
      const { value, seconds } = await timed(() => searchPrecision(queries, side));
      rows.push({
        library: name,
        "precision@10": value,
        "ms a search": (1000 * seconds) / queries.length,
      });
    }
    return { title: "citeulike-t, with a withheld tag as the query", rows };
  },
};

const tags: Row = {
  name: "related/tags",
  run: async () => ({
    title: "stack-exchange: new questions with a right tag among the top three",
    rows: [{ share: await tagHitRate() }],
  }),
};

async function milliseconds(calls: number, call: (index: number) => Promise<unknown>) {
  const times = [];
  for (let index = 0; index < calls; index++) times.push((await timed(() => call(index))).seconds);
  return 1000 * median(times);
}

const speed: Row = {
  name: "related/speed",
  async run() {
    const all = withheld(readDocuments("20-newsgroups"));
    const items = sampleOf(
      [...all, ...withheld(readDocuments("ag-news")).slice(0, 20_000 - all.length)],
      Infinity,
      1,
    ).map(({ text = "" }, id) => ({ id, text }));
    using model = await trainRecommender({ items });
    const idsFrom = (first: number, count: number) =>
      items.slice(first, first + count).map(({ id }) => id);
    const [history, dislikes] = [idsFrom(0, 15), idsFrom(100, 200)];
    const wordsOf = (index: number) => items[index].text.split(/\s+/, 3).join(" ");
    const times: Record<string, number> = {
      "similar, 20,000 posts": await milliseconds(500, (index) => model.similar(index)),
      "similar to a draft": await milliseconds(200, (index) =>
        model.similar({ text: items[index].text }),
      ),
      search: await milliseconds(500, (index) => model.search(wordsOf(index))),
      "search with a prefix": await milliseconds(500, (index) =>
        model.search(wordsOf(index).slice(0, 1 + (index % 12)), { prefix: true }),
      ),
      "recommend, 15 posts": await milliseconds(100, () => model.recommend({ history })),
      "the same with 200 dislikes": await milliseconds(100, () =>
        model.recommend({ history, dislikes }),
      ),
    };

    const notes = items.slice(0, 5000);
    using app = await trainRecommender({ items: notes });
    times["sync, 5,000 posts with one changed"] = await milliseconds(20, (index) => {
      notes[index] = { id: index, text: items[5000 + index].text };
      return app.sync(notes);
    });

    const training = await timed(() => trainRecommender({ items: items.slice(0, 10_000) }));
    using site = training.value;
    times["training on 10,000 posts"] = 1000 * training.seconds;
    times["the neighbours of them all"] = await milliseconds(1, () =>
      site.similarMany(idsFrom(0, 10_000)),
    );

    // Simulated: each document is the starts of two posts.
    for (const count of [20_000, 200_000]) {
      const startOf = (index: number) => items[index % items.length].text.slice(0, 150);
      const many = Array.from(
        { length: count },
        (_, index) => `${startOf(index)} ${startOf(7 * index + Math.floor(index / items.length))}`,
      );
      using large = await trainRecommender({ items: many }, { method: "tf-idf" });
      times[`duplicates, ${count.toLocaleString("en")} simulated`] = await milliseconds(3, () =>
        large.duplicates(),
      );
    }
    const rows: Table["rows"] = Object.entries(times).map(([call, ms]) => ({ call, ms }));
    return { title: "The median time of a call, from the page's side", rows };
  },
};

export const rows = [catalogues, withLog, feed, grown, search, tags, speed];
