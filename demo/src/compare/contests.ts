import { signal } from "@preact/signals";
import type { RecommenderOptions } from "shelfwise";
import { compareClusterings, compareRecommenders } from "shelfwise/evaluate";
import { Job, type Running } from "../state/job.js";
import { type Library, sampleOf } from "../state/library.js";
import { recommenderOptions } from "../state/recommending.js";

const SAMPLE = 3000;

export interface Entry {
  name: string;
  score: number;
  error?: number;
  isBaseline?: boolean;
  /** The table's row. */
  row: Record<string, string | number>;
}

export interface Contest {
  title: string;
  measure: string;
  job: Job;
  outcome: ReturnType<typeof signal<{ library: Library; entries: Entry[] }>>;
  /** How it is scored, or why it cannot be. */
  describe(library: Library): { text: string; canRun: boolean };
  run(library: Library, running: Running): Promise<Entry[]>;
}

const hasLabels = ({ documents }: Library) => documents.some(({ label }) => label !== undefined);

/** Without known classes, each document's first tag stands in for one, and is hidden from the methods. */
function labelled(library: Library) {
  const byLabel = hasLabels(library);
  const all = library.documents.flatMap(({ label, text, tokens, tags = [] }) => {
    const known = byLabel ? label : tags[0];
    return known === undefined
      ? []
      : {
          label: known,
          text: text?.slice(0, 2000),
          tokens,
          tags: tags.filter((tag) => tag !== known),
        };
  });
  return sampleOf(all, SAMPLE);
}

const clusterings: Contest = {
  title: "Clusterings",
  measure: "Cluster-F1",
  job: new Job(),
  outcome: signal(),
  describe(library) {
    if (hasLabels(library))
      return {
        canRun: true,
        text: "How well does each method recover the documents' known classes, with and without tags? A tag that implies the class, as a decade does an era, makes it easy.",
      };
    if (library.hasTags)
      return {
        canRun: true,
        text: "There are no known classes, so each document's first tag is hidden, and the methods try to recover it.",
      };
    return {
      canRun: false,
      text: "This needs documents with tags, or with a column of known classes.",
    };
  },
  async run(library, running) {
    const documents = labelled(library);
    const { results } = await compareClusterings(documents, {
      features: documents.some(({ tags }) => tags.length > 0) ? ["words", "words+tags"] : ["words"],
      clusters: Math.min(new Set(documents.map(({ label }) => label)).size, 40),
      text: { language: library.language },
      ...running,
    });
    return results.map(({ method, features, f1, nmi, seconds }) => ({
      name: `${method}, ${features}`,
      score: f1,
      row: {
        Method: method,
        Reads: features,
        F1: f1.toFixed(3),
        NMI: nmi.toFixed(3),
        Seconds: seconds.toFixed(2),
      },
    }));
  },
};

const recommenders: Contest = {
  title: "Recommenders",
  measure: "NDCG@20",
  job: new Job(),
  outcome: signal(),
  describe: ({ hasLog }) => ({
    canRun: hasLog,
    text: hasLog
      ? "A fifth of the readers are held out. Each method sees most of their likes, and ranks for the rest. Lines show two standard errors."
      : "This needs a log of several readers' likes, such as MovieLens' ratings.",
  }),
  async run(library, running) {
    const { interactions, documents } = library;
    const hasText = documents.some(({ text, tags }) => text || tags?.length);
    const names = [
      "auto",
      "ease",
      "wmf",
      "mult-vae",
      ...(hasText ? (["tf-idf"] as const) : []),
    ] as const;
    const methods: RecommenderOptions[] = names.map((method) =>
      recommenderOptions(library, method),
    );
    const { results } = await compareRecommenders(
      { interactions, items: documents },
      {
        methods,
        cutoffs: [20],
        signal: running.signal,
        onProgress: ({ method, methodsDone, methods, overall }) =>
          running.onProgress({ phase: method, done: methodsDone, total: methods, overall }),
      },
    );
    return results.map(({ method, ndcg, recall, trainingSeconds }) => ({
      name: method,
      score: ndcg[20].mean,
      error: 2 * ndcg[20].standardError,
      isBaseline: method === "popularity",
      row: {
        Method: method,
        "NDCG@20": ndcg[20].mean.toFixed(3),
        "Recall@20": recall[20].mean.toFixed(3),
        Seconds: trainingSeconds.toFixed(2),
      },
    }));
  },
};

export const CONTESTS = [clusterings, recommenders];
