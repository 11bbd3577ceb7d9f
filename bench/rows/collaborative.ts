import { type Progress, type RecommenderOptions, loadModel, trainRecommender } from "shelfwise";
import { evaluateRecommender, splitByUsers } from "shelfwise/evaluate";
import { readLeaveOneOut, readMovieLens, readTable } from "../../wasm-tests/real-data/data.js";
import { ndcgAt100 } from "../../wasm-tests/real-data/quality.js";
import { plantedTastes } from "../../wasm-tests/support/long-tail.js";
import { profiled, timed } from "../support/measure.js";
import type { Row } from "../support/row.js";
import { SOURCE_FORMS } from "../support/sources.js";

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
      const { value, cpuSeconds } = await timed(() =>
        trainRecommender({ interactions }, { ...options, threads: 1 }),
      );
      using model = value;
      const { hitRate, ndcg } = await evaluateRecommender(model, test, { cutoffs: [10] });
      rows.push({
        options: JSON.stringify(options),
        "HR@10": hitRate[10].mean,
        "NDCG@10": ndcg[10].mean,
        "CPU, s": cpuSeconds,
      });
    }
    return { title: "ml-1m, leave-one-out, on one thread", rows };
  },
});

/** A source's own form beside our default. Whatever neither fixes is tuned on held-out training users. */
const besideSource = (source: RecommenderOptions): Row => ({
  name: `collaborative/source-${source.method}`,
  async run() {
    const { training: interactions, test } = readMovieLens();
    const rows = [];
    for (const [form, options] of Object.entries({ ours: { method: source.method }, source })) {
      const { value, cpuSeconds } = await timed(() =>
        trainRecommender({ interactions }, { ...options, threads: 1 } as RecommenderOptions),
      );
      using model = value;
      const { recall, ndcg } = await evaluateRecommender(model, test);
      rows.push({
        form,
        "Recall@20": recall[20].mean,
        "Recall@50": recall[50].mean,
        "NDCG@100": ndcg[100].mean.toFixed(4),
        "CPU, s": cpuSeconds,
        "file, MB": (await model.save()).length / 1e6,
      });
    }
    return { title: `${source.method} on ml-1m's test users, on one thread`, rows };
  },
});

const blocks: Row = {
  name: "collaborative/blocks",
  async run() {
    const { training, validation } = readMovieLens();
    const byUsers = (set: string) =>
      splitByUsers(
        readTable<"user" | "item">(set, "interactions").map(({ user, item }) => ({ user, item })),
        { share: 0.15 },
      );
    const rows = [];
    for (const [set, regularization, { training: interactions, cases }] of [
      ["ml-1m", 400, { training, cases: validation }],
      ["citeulike-a", 40, byUsers("citeulike-a")],
      ["amazon-beauty", 45, byUsers("amazon-beauty")],
    ] as const) {
      for (const method of ["ease", "slim"] as const) {
        const ndcgOf = async (exact: boolean) => {
          using model = await trainRecommender({ interactions }, { method, regularization, exact });
          return (await ndcgAt100(model, cases)).toFixed(4);
        };
        rows.push({ set, method, exact: await ndcgOf(true), blocks: await ndcgOf(false) });
      }
    }
    return { title: "NDCG@100 on held-out users, from the whole matrix and from blocks", rows };
  },
};

const epochCost: Row = {
  name: "collaborative/epoch-cost",
  async run() {
    const rows = [];
    for (const items of [10_000, 100_000]) {
      const { interactions } = plantedTastes(2 * items, items, 20);
      const ends: number[] = [];
      const onProgress = ({ phase, done }: Progress) => {
        const { user, system } = process.cpuUsage();
        if (phase === "training") ends[done] ??= (user + system) / 1e6;
      };
      const options = {
        method: "mult-vae",
        epochs: 2,
        validation: 0,
        threads: 1,
        onProgress,
      } as const;
      using model = await trainRecommender({ interactions }, options);
      rows.push({ items, users: model.report.users, "second epoch, CPU s": ends[2] - ends[1] });
    }
    return { title: "Mult-VAE's epoch on simulated logs of 20 items a user", rows };
  },
};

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
  leaveOneOut("ncf-plain", [{ method: "ncf" }]),
  leaveOneOut("ncf-pre-trained", [{ method: "ncf", pretrainingEpochs: 3 }]),
  leaveOneOut("cdae", [{ method: "cdae" }]),
  ...SOURCE_FORMS.map(besideSource),
  blocks,
  epochCost,
  autoencoders,
  large,
];
