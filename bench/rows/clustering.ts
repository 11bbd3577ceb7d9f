// `--rounds` is the number of seeds that a figure is the mean of.
import { type ClusterOptions, clusterDocuments } from "shelfwise";
import { compareClusterings, nmi } from "shelfwise/evaluate";
import { spa } from "stopword";
import { type DataDocument, readDocuments } from "../../wasm-tests/real-data/data.js";
import { labelsOf, scoreClustering } from "../../wasm-tests/real-data/quality.js";
import { seededRandom } from "../../wasm-tests/support/planted.js";
import { mean, median, profiled, timed } from "../support/measure.js";
import { peerFile, runPeer } from "../support/peers.js";
import type { Row, Table } from "../support/row.js";

const FILMS = "ml-1m plots";
const SETS = [
  "20-newsgroups",
  "stack-exchange",
  "spanish-news",
  "google-news",
  "ag-news",
  "stack-overflow",
  "livedoor",
  FILMS,
];
/** By the names of bench/peers/scikit.py. */
const METHODS: Record<string, ClusterOptions> = {
  "k-means": { method: "k-means" },
  "plain-k-means": { method: "k-means", dimensions: 0 },
  ward: { method: "agglomerative" },
  nmf: { method: "nmf" },
};
const LEAST_FILMS = 50;

/** A set's words alone. A film's label is its genre, where it has only one and that is a common one. */
function readWords(set: string): DataDocument[] {
  if (set !== FILMS) return readDocuments(set).map(({ tags, ...document }) => document);
  const films = readDocuments("ml-1m").flatMap(({ tags = [], title, ...film }) =>
    tags.length === 1 && film.text ? { ...film, label: tags[0] } : [],
  );
  return films.filter(
    ({ label }) => films.filter((film) => film.label === label).length >= LEAST_FILMS,
  );
}

const seedsOf = (rounds: number) => Array.from({ length: rounds }, (_, round) => round + 1);

async function overSeeds(documents: DataDocument[], options: ClusterOptions, rounds: number) {
  const scores = [];
  for (const seed of seedsOf(rounds))
    scores.push(await scoreClustering(documents, { ...options, seed }));
  return { nmi: mean(scores.map(({ nmi }) => nmi)), f1: mean(scores.map(({ f1 }) => f1)) };
}

function scikit(set: string, documents: DataDocument[], methods: string[], rounds: number) {
  const input = {
    texts: documents.map(({ text }) => text),
    labels: labelsOf(documents),
    pairs: set === "livedoor",
    stopWords: set === "spanish-news" ? spa : "english",
  };
  const path = peerFile("clustering.json", JSON.stringify(input));
  return runPeer<Record<string, number>>("scikit.py", [path, rounds, ...methods]);
}

const defaults: Row = {
  name: "clustering/default",
  async run({ rounds }) {
    const rows: Table["rows"] = [];
    for (const set of SETS) {
      const documents = readWords(set);
      const runs = [];
      for (const seed of seedsOf(rounds))
        runs.push(await timed(() => clusterDocuments(documents, { seed, threads: 1 })));
      rows.push({
        set,
        labels: new Set(labelsOf(documents)).size,
        found: median(runs.map(({ value }) => value.clusters.length)),
        "NMI, no options": mean(
          runs.map(({ value }) => nmi(labelsOf(documents), value.assignments)),
        ),
        "CPU seconds": median(runs.map(({ cpuSeconds }) => cpuSeconds)),
        "NMI, told the number": (await overSeeds(documents, {}, rounds)).nmi,
        "scikit-learn, told": (await scikit(set, documents, ["k-means"], rounds))["k-means"],
      });
    }
    return { title: "auto on words alone, beside scikit-learn's k-means after an SVD", rows };
  },
};

const methods: Row = {
  name: "clustering/methods",
  async run({ rounds }) {
    const rows: Table["rows"] = Object.keys(METHODS).map((method) => ({ method }));
    for (const set of ["stack-exchange", "spanish-news", FILMS, "livedoor", "20-newsgroups"]) {
      const documents = readWords(set);
      const theirs = await scikit(set, documents, Object.keys(METHODS), rounds);
      for (const [index, [name, options]] of Object.entries(METHODS).entries()) {
        const ours = (await overSeeds(documents, options, rounds)).nmi;
        rows[index][set] = `${ours.toFixed(3)} (${theirs[name].toFixed(3)})`;
      }
    }
    return {
      title: "NMI on words alone with the true number, and scikit-learn's in brackets",
      rows,
    };
  },
};

const tags: Row = {
  name: "clustering/tags",
  async run({ rounds }) {
    const questions = readDocuments("stack-exchange");
    const table = new Map<string, Table["rows"][number]>();
    for (const { method, features, f1 } of (
      await compareClusterings(questions, { repeats: rounds })
    ).results) {
      table.set(method, { method, ...table.get(method), [features]: f1 });
    }
    const weights: Table["rows"] = [];
    for (const method of ["auto", "k-means", "lda"] as const) {
      const row: Table["rows"][number] = { method };
      for (const tagWeight of [1, 2, 5, 10]) {
        const options = { method, features: "tags-as-words", tagWeight } as const;
        row[`n = ${tagWeight}`] = (await overSeeds(questions, options, rounds)).f1;
      }
      weights.push(row);
    }
    return [
      { title: "Cluster-F1 on stack-exchange", rows: [...table.values()] },
      { title: "Cluster-F1 with each tag counted n times as a word", rows: weights },
    ];
  },
};

const priors: Row = {
  name: "clustering/priors",
  async run({ rounds }) {
    const questions = readDocuments("stack-exchange");
    const settings: ClusterOptions[] = [
      ...[4, 8, 16].map((clusters) => ({ clusters })),
      ...[0.01, 0.1, 1].map((alpha) => ({ clusters: 4, alpha })),
      ...[0.1, 1].map((eta) => ({ clusters: 4, eta })),
      { clusters: 4, eta: 0.1, tagEta: 0.01 },
    ];
    const rows = [];
    for (const { tagEta, ...options } of settings) {
      const lda = await overSeeds(questions, { ...options, method: "lda" }, rounds);
      const mmLda = await overSeeds(questions, { ...options, tagEta, method: "mm-lda" }, rounds);
      rows.push({
        K: Number(options.clusters),
        α: String(options.alpha ?? "learnt"),
        η: String(options.eta ?? 0.01),
        "η of tags": String(tagEta ?? options.eta ?? 0.01),
        "LDA NMI": lda.nmi,
        "MM-LDA NMI": mmLda.nmi,
        "LDA F1": lda.f1,
        "MM-LDA F1": mmLda.f1,
      });
    }
    return { title: "LDA and MM-LDA on stack-exchange, by K and the priors", rows };
  },
};

/** Simulated titles: half of one real title, and half of another with the same label. */
function recombined(count: number): string[] {
  const titles = readDocuments("stack-overflow").map(({ text = "", label }) => ({
    words: text.split(" "),
    label,
  }));
  const byLabel = new Map(titles.map(({ label }) => [label, [] as string[][]]));
  for (const { words, label } of titles) byLabel.get(label)?.push(words);
  const random = seededRandom(1);
  return Array.from({ length: count }, (_, index) => {
    const { words, label } = titles[index % titles.length];
    const others = byLabel.get(label) ?? [];
    const other = others[Math.floor(random() * others.length)];
    return [...words.slice(0, words.length >> 1), ...other.slice(other.length >> 1)].join(" ");
  });
}

const cost: Row = {
  name: "clustering/cost",
  async run() {
    const posts = readDocuments("20-newsgroups");
    const times = [];
    for (let round = 0; round < 25; round++) {
      const snippets = posts
        .filter((_, i) => i % 90 === round)
        .slice(0, 200)
        .map(({ text = "" }) => text.slice(0, 250));
      times.push((await timed(() => clusterDocuments(snippets, { threads: 1 }))).cpuSeconds);
    }
    const rows: Table["rows"] = [
      { work: "200 snippets, once warm", "CPU seconds": median(times.slice(5)) },
    ];
    for (const [work, documents] of [
      ["20,000 simulated titles", recombined(20_000)],
      ["200,000 simulated titles", recombined(200_000)],
      ["20-newsgroups", posts],
    ] as const) {
      const { cpuSeconds, totalMegabytes } = await profiled(() =>
        clusterDocuments(documents, { threads: 1 }),
      );
      rows.push({ work, "CPU seconds": cpuSeconds, MB: totalMegabytes });
    }
    return { title: "The cost of auto from raw text, with the number chosen, on one thread", rows };
  },
};

export const rows = [defaults, methods, tags, priors, cost];
