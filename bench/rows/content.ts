import { type RecommenderOptions, trainRecommender } from "shelfwise";
import { evaluateTrials } from "shelfwise/evaluate";
import { readDocuments } from "../../wasm-tests/real-data/data.js";
import { readCiteULike, readTrials } from "../../wasm-tests/real-data/quality.js";
import { mean, profiled } from "../support/measure.js";
import { type Point, writePlot } from "../support/plot.js";
import type { Row, Table } from "../support/row.js";

const PROTOCOLS = ["in-matrix", "out-of-matrix"] as const;
const VARIANTS = ["ctr", "ctr-tags", "mm-ctr"] as const;
const CUTOFFS = [20, 40, 60, 80, 100, 120, 140, 160, 180, 200];
const SOURCE = {
  topics: 80,
  alpha: 1,
  eta: 0.1,
  itemRegularization: 100,
  userRegularization: 0.01,
  unobservedWeight: 0.01,
  minUsers: 1,
  text: { maxWords: 6000, wordsBy: "tf-idf" },
} as const;
/** Only MM-LDA has a channel of tags, with a prior of its own. */
const sourceOf = (method: (typeof VARIANTS)[number]) => ({
  method,
  ...SOURCE,
  ...(method === "mm-ctr" && { tagEta: 0.1 }),
});

const defaults = (set: string, runs: Record<string, RecommenderOptions>): Row => ({
  name: `content/${set}`,
  async run() {
    const foldOf = readCiteULike(set);
    const rows = [];
    for (const [method, options] of Object.entries(runs)) {
      const row: Table["rows"][number] = { method };
      const costs: { seconds: number; MB: number }[] = [];
      for (const protocol of PROTOCOLS) {
        const { train, recall } = foldOf(protocol, 0);
        const cost = await profiled(() => train(options));
        using model = cost.value;
        [row[protocol]] = await recall(model, [100]);
        costs.push({ seconds: cost.seconds, MB: cost.totalMegabytes });
      }
      const [seconds, MB] = (["seconds", "MB"] as const).map((key) =>
        Math.max(...costs.map((cost) => cost[key])),
      );
      rows.push({ ...row, seconds, MB });
    }
    return { title: `${set}, fold 0: recall@100, and the cost of the slower training`, rows };
  },
});

const zorich: Row = {
  name: "content/zorich-folds",
  async run() {
    const foldOf = readCiteULike("citeulike-a");
    const rows = [];
    for (const settings of ["source", "ours"]) {
      const points: Point[] = [];
      for (const protocol of PROTOCOLS) {
        for (const method of VARIANTS) {
          let options: RecommenderOptions = settings === "source" ? sourceOf(method) : { method };
          const folds: number[][] = [];
          for (let fold = 0; fold < 5; fold++) {
            const { train, recall } = foldOf(protocol, fold);
            using model = await train(options);
            // What the first fold chose on its own training users serves the other four.
            options = model.report.options;
            folds.push(await recall(model, CUTOFFS));
          }
          const means = CUTOFFS.map((_, at) => mean(folds.map((recalls) => recalls[at])));
          const at100 = folds.map((recalls) => recalls[CUTOFFS.indexOf(100)]);
          points.push(
            ...means.map((y, at) => ({ panel: protocol, line: method, x: CUTOFFS[at], y })),
          );
          const shown = [20, 60, 100, 200].map((m) => [`M = ${m}`, means[CUTOFFS.indexOf(m)]]);
          const range = (Math.max(...at100) - Math.min(...at100)).toFixed(3);
          rows.push({
            settings,
            protocol,
            method,
            ...Object.fromEntries(shown),
            "folds' range at 100": range,
          });
        }
      }
      writePlot(`zorich-${settings}`, points, { x: "M", y: "Recall@M" });
    }
    return { title: "citeulike-a: recall@M, the mean of five folds", rows };
  },
};

const sweep: Row = {
  name: "content/zorich-sweep",
  async run() {
    const foldOf = readCiteULike("citeulike-a");
    const rows = [];
    for (const protocol of PROTOCOLS) {
      const { train, recall } = foldOf(protocol, 0);
      for (const method of VARIANTS) {
        const row: Table["rows"][number] = { protocol, method };
        // The seed is fixed, so every λv has the same θ.
        for (const itemRegularization of [10, 100, 1000, 10_000]) {
          using model = await train({ ...sourceOf(method), itemRegularization });
          [row[`λv = ${itemRegularization}`]] = await recall(model, [50]);
        }
        rows.push(row);
      }
    }
    return { title: "citeulike-a, fold 0, the source's settings: recall@50 by λv", rows };
  },
};

const readers: Row = {
  name: "content/zorich-users",
  async run() {
    const titles = new Map(readDocuments("citeulike-a").map(({ id, text }) => [id, text]));
    using model = await readCiteULike("citeulike-a")("in-matrix", 0).train(sourceOf("mm-ctr"));
    const topics = await model.topics({ count: 3 });
    const firstOf = (terms: { term: string }[]) =>
      terms
        .slice(0, 5)
        .map(({ term }) => term)
        .join(", ");
    const tables: Table[] = [];
    // The first two users of the set.
    for (const user of ["0", "1"]) {
      const interests = await model.interests({ user }, { count: 3 });
      const list = await model.recommend({ user }, { count: 5 });
      tables.push(
        {
          title: `citeulike-a, MM-CTR with the source's settings: the top topics of user ${user}`,
          rows: interests.map(({ topic, weight, words, tags }) => ({
            weight,
            words: firstOf(words),
            tags: firstOf(tags),
            "typical article": titles.get(String(topics[topic].items[0])) ?? "",
          })),
        },
        {
          title: `The articles recommended to user ${user}`,
          rows: list.map(({ item, score }) => ({ score, article: titles.get(String(item)) ?? "" })),
        },
      );
    }
    return tables;
  },
};

const yamamoto: Row = {
  name: "content/yamamoto",
  async run() {
    const named = [
      "prdc",
      "prdcud",
      "combined",
      "tf-idf",
      "topic-clusters",
      "topic-compression",
      "auto",
    ] as const;
    const methods: [string, RecommenderOptions][] = named.map((method) => [method, { method }]);
    methods.splice(4, 0, [
      "topic-clusters, source",
      { method: "topic-clusters", clusterCandidates: true, topics: 100, alpha: 0.1, eta: 0.05 },
    ]);
    const rows: Table["rows"] = methods.map(([method]) => ({ method }));
    const points: Point[] = [];
    for (const set of ["livedoor", "20-newsgroups"]) {
      const [items, trials] = [readDocuments(set), readTrials(set)];
      for (const [index, [method, options]] of methods.entries()) {
        using model = await trainRecommender({ items }, options);
        const scores = [];
        for (const [subjects, cases] of trials) {
          const { mean: y } = await evaluateTrials(model, cases);
          scores.push(y.toFixed(3));
          points.push({ panel: set, line: method, x: subjects, y });
        }
        rows[index][set] = scores.join(" / ");
      }
    }
    writePlot("yamamoto", points, { x: "Subjects in the history", y: "F" });
    return { title: "F for histories of 1 / 3 / 5 subjects", rows };
  },
};

const variants = Object.fromEntries(VARIANTS.map((method) => [method, { method }]));

export const rows = [
  defaults("citeulike-a", {
    "tf-idf, words": { method: "tf-idf", features: "words" },
    "tf-idf": { method: "tf-idf" },
    "mm-ctr": { method: "mm-ctr" },
    "auto, words": { features: "words" },
    auto: {},
  }),
  defaults("citeulike-t", variants),
  zorich,
  sweep,
  readers,
  yamamoto,
];
