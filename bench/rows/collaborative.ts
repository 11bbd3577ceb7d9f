import { type RecommenderOptions, loadModel, trainRecommender } from "shelfwise";
import { evaluateRecommender } from "shelfwise/evaluate";
import { readLeaveOneOut, readMovieLens } from "../../wasm-tests/real-data/data.js";
import { ndcgAt100 } from "../../wasm-tests/real-data/quality.js";
import { plantedTastes } from "../../wasm-tests/support/long-tail.js";
import { profiled, timed } from "../support/measure.js";
import type { Row } from "../support/row.js";

const movieLens: Row = {
  name: "collaborative/ml-1m",
  async run() {
    const { training: interactions, test } = readMovieLens();
    const methods = [
      "popularity",
      "ease",
      "slim",
      "wmf",
      "mult-vae",
      "mult-dae",
      "cdae",
      "auto",
    ] as const;
    const runs: [string, RecommenderOptions][] = methods.map((method) => [method, { method }]);
    const rows = [];
    for (const [method, options] of [
      ...runs,
      ["auto, maxBytes 1 MB", { maxBytes: 1e6 }] as const,
    ]) {
      const {
        value: trained,
        seconds,
        totalMegabytes,
      } = await profiled(() => trainRecommender({ interactions }, options));
      const bytes = await trained.save({ precision: "maxBytes" in options ? "int8" : "float32" });
      trained.dispose();
      using model = await loadModel(bytes, { kind: "recommender" });
      const { recall, ndcg } = await evaluateRecommender(model, test);
      rows.push({
        method,
        "Recall@20": recall[20].mean,
        "Recall@50": recall[50].mean,
        "NDCG@100": ndcg[100].mean.toFixed(4),
        seconds,
        "memory, MB": totalMegabytes,
        "file, MB": bytes.length / 1e6,
      });
    }
    return { title: "ml-1m, test users, default options", rows };
  },
};

const leaveOneOut = (name: string, methods: RecommenderOptions[]): Row => ({
  name: `collaborative/leave-one-out-${name}`,
  async run() {
    const { training: interactions, test } = readLeaveOneOut();
    const rows = [];
    for (const options of methods) {
      const { value, seconds } = await timed(() => trainRecommender({ interactions }, options));
      using model = value;
      const { hitRate, ndcg } = await evaluateRecommender(model, test, { cutoffs: [10] });
      rows.push({
        method: model.report.method,
        "HR@10": hitRate[10].mean,
        "NDCG@10": ndcg[10].mean,
        seconds,
      });
    }
    return { title: "ml-1m, leave-one-out, default options", rows };
  },
});

const autoencoders: Row = {
  name: "collaborative/autoencoders",
  async run() {
    const { training: interactions, test } = readMovieLens();
    const evaluate = async (options: RecommenderOptions) => {
      using model = await trainRecommender({ interactions }, options);
      return await evaluateRecommender(model, test, { cutoffs: [100] });
    };
    const likelihoods = [];
    let byLength: Record<string, string | number>[] = [];
    for (const likelihood of ["multinomial", "logistic", "gaussian"] as const) {
      const vae = await evaluate({ method: "mult-vae", likelihood });
      const dae = await evaluate({ method: "mult-dae", likelihood });
      likelihoods.push({ likelihood, VAE: vae.ndcg[100].mean, DAE: dae.ndcg[100].mean });
      if (likelihood !== "multinomial") continue;
      byLength = vae.byHistoryLength.map(({ from, to, ndcg }, group) => ({
        history: `${from}–${to}`,
        VAE: ndcg[100].mean,
        DAE: dae.byHistoryLength[group].ndcg[100].mean,
        "standard error": ndcg[100].standardError.toFixed(3),
      }));
    }
    const schedules = {
      "1 throughout": { beta: 1, annealEpochs: 0 },
      "annealed to 1": { beta: 1, annealEpochs: 40 },
      "capped at 0.2": { beta: 0.2 },
    };
    const betas = [];
    for (const [β, options] of Object.entries(schedules)) {
      betas.push({
        β,
        "NDCG@100": (await evaluate({ method: "mult-vae", ...options })).ndcg[100].mean,
      });
    }
    return [
      { title: "NDCG@100 on ml-1m by likelihood", rows: likelihoods },
      { title: "Mult-VAE by β", rows: betas },
      { title: "NDCG@100 by history length", rows: byLength },
    ];
  },
};

const large: Row = {
  name: "collaborative/large",
  async run() {
    const { interactions, cases } = plantedTastes(100_000, 50_000, 50);
    const rows = [];
    for (const method of ["popularity", "auto"] as const) {
      const { value, seconds, totalMegabytes } = await profiled(() =>
        trainRecommender({ interactions }, { method }),
      );
      using model = value;
      const { report } = model;
      rows.push({
        method,
        pairs: report.interactions,
        "NDCG@100": await ndcgAt100(model, cases),
        seconds,
        MB: totalMegabytes,
      });
    }
    return { title: "A simulated log of 100,000 users and 50,000 items", rows };
  },
};

export const rows = [
  movieLens,
  leaveOneOut("others", [
    { method: "popularity" },
    { method: "ease" },
    { method: "slim" },
    { method: "wmf" },
    { method: "mult-dae" },
  ]),
  leaveOneOut("ncf", [{ method: "ncf" }]),
  autoencoders,
  large,
];
