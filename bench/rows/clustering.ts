import { type ClusterOptions, clusterDocuments } from "shelfwise";
import { compareClusterings } from "shelfwise/evaluate";
import { readDocuments } from "../../wasm-tests/real-data/data.js";
import { scoreClustering, textOf } from "../../wasm-tests/real-data/quality.js";
import { mean, median, profiled, timed } from "../support/measure.js";
import type { Row, Table } from "../support/row.js";

const SEEDS = [1, 2, 3];
const METHODS: Record<string, ClusterOptions> = {
  auto: {},
  "k-means": { method: "k-means" },
  "k-means, no SVD": { method: "k-means", dimensions: 0 },
  "agglomerative (Ward)": { method: "agglomerative" },
  nmf: { method: "nmf" },
  lda: { method: "lda" },
};

async function overSeeds(
  documents: Parameters<typeof scoreClustering>[0],
  options: ClusterOptions,
) {
  const scores = [];
  for (const seed of SEEDS) scores.push(await scoreClustering(documents, { ...options, seed }));
  return { nmi: mean(scores.map(({ nmi }) => nmi)), f1: mean(scores.map(({ f1 }) => f1)) };
}

const quality: Row = {
  name: "clustering/quality",
  async run() {
    const rows: Table["rows"] = Object.keys(METHODS).map((method) => ({ method }));
    for (const set of ["20-newsgroups", "stack-exchange", "livedoor", "spanish-news"]) {
      const documents = readDocuments(set);
      for (const [index, options] of Object.values(METHODS).entries()) {
        rows[index][set] = (
          await overSeeds(documents, { ...options, features: "words", text: textOf(set) })
        ).nmi;
      }
    }
    return {
      title: "NMI on words alone, with the true number of clusters; the mean of three seeds",
      rows,
    };
  },
};

const tags: Row = {
  name: "clustering/tags",
  async run() {
    const questions = readDocuments("stack-exchange");
    const table = new Map<string, Table["rows"][number]>();
    for (const seed of SEEDS) {
      for (const { method, features, f1 } of (await compareClusterings(questions, { seed }))
        .results) {
        const row = table.get(method) ?? { method };
        table.set(method, { ...row, [features]: Number(row[features] ?? 0) + f1 / SEEDS.length });
      }
    }
    const settings: ClusterOptions[] = [
      ...[4, 8, 16].map((clusters) => ({ clusters })),
      ...[0.01, 0.1, 1].map((alpha) => ({ clusters: 4, alpha })),
      ...[0.1, 1].map((eta) => ({ clusters: 4, eta })),
    ];
    const priors = [];
    for (const options of settings) {
      const lda = await overSeeds(questions, { ...options, method: "lda" });
      const mmLda = await overSeeds(questions, { ...options, method: "mm-lda" });
      priors.push({
        K: Number(options.clusters),
        α: String(options.alpha ?? "learnt"),
        η: String(options.eta ?? 0.01),
        "LDA NMI": lda.nmi,
        "MM-LDA NMI": mmLda.nmi,
        "LDA F1": lda.f1,
        "MM-LDA F1": mmLda.f1,
      });
    }
    return [
      { title: "Cluster-F1 on stack-exchange; the mean of three seeds", rows: [...table.values()] },
      { title: "LDA and MM-LDA on stack-exchange, by K and the priors", rows: priors },
    ];
  },
};

const cost: Row = {
  name: "clustering/cost",
  async run() {
    const posts = readDocuments("20-newsgroups");
    const whole = await profiled(() => clusterDocuments(posts, { clusters: 20 }));
    const times = [];
    for (let round = 0; round < 25; round++) {
      const snippets = posts
        .filter((_, i) => i % 90 === round)
        .slice(0, 200)
        .map(({ text = "" }) => text.slice(0, 250));
      times.push((await timed(() => clusterDocuments(snippets))).seconds);
    }
    const rows: Table["rows"] = [
      { work: "200 snippets, the number chosen, once warm", seconds: median(times.slice(5)) },
      { work: "20-newsgroups from raw text", seconds: whole.seconds, MB: whole.totalMegabytes },
    ];
    return { title: "The cost of auto", rows };
  },
};

export const rows = [quality, tags, cost];
