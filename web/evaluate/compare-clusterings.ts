import * as v from "valibot";
import { splitOptions } from "../client/calls.js";
import {
  type ClusterMethod,
  type ClusterOptions,
  type Features,
  clusterDocuments,
} from "../client/clustering.js";
import { listDocuments } from "../contract/documents.js";
import { TEXT_FEATURES, type TextOptions } from "../contract/text.js";
import { type ErrorCode, ShelfwiseError } from "../core/errors.js";
import { checkId } from "../core/ids.js";
import { isRecord } from "../core/lists.js";
import { oneOf, optionsOf, parseOptions, whole } from "../core/options.js";
import type { DocumentObject, Id, RunOptions } from "../core/types.js";
import { adjustedRand, clusterF1, nmi } from "./cluster-metrics.js";
import { estimateOf } from "./ranking-metrics.js";
import { type Verdict, named, verdictOf } from "./verdict.js";
import { onlyPhase } from "./progress.js";

export interface ClusterComparisonOptions extends RunOptions {
  /** Names, or whole sets of options. Every method by default. */
  methods?: readonly (ClusterMethod | ClusterOptions)[];
  /** By default, all that the documents have. */
  features?: readonly Features[];
  /** The number of distinct labels by default. */
  clusters?: ClusterOptions["clusters"];
  text?: TextOptions;
  /** Runs each method this many times, with seeds that count up from `seed`. 1 by default, which names no winner. */
  repeats?: number;
}

export interface ClusterScores {
  f1: number;
  nmi: number;
  adjustedRand: number;
  seconds: number;
}

/** Its scores are the means of its runs. */
export interface ClusterResult extends ClusterScores {
  /** The method, with the features and settings that tell it from other results of that method. */
  name: string;
  method: ClusterMethod;
  features: Features;
  runs: ClusterScores[];
  /** They repeat the first run. */
  options: ClusterOptions;
}

export interface ClusterComparison {
  /** Best first, by Cluster-F1. A method is left out where the features have no meaning for it. */
  results: ClusterResult[];
  verdict: Verdict;
  /** What was compared on, for a table's caption. */
  design: { documents: number; labels: number; seed: number; repeats: number };
  /** The runs that did not fit in memory. */
  skipped: {
    name: string;
    method: ClusterMethod;
    features: Features;
    code: ErrorCode;
    message: string;
  }[];
}

const METHODS = ["auto", "k-means", "agglomerative", "nmf", "lda", "mm-lda"] as const;
const methodOptions = v.looseObject({ method: v.optional(oneOf(METHODS), "auto") });
const comparisonOptions = optionsOf({
  methods: v.optional(
    v.array(v.union([oneOf(METHODS), methodOptions], "a method or an object of options"), "a list"),
    METHODS,
  ),
  features: v.optional(v.array(oneOf([...TEXT_FEATURES, "vectors"]), "a list")),
  clusters: v.optional(v.unknown()),
  text: v.optional(v.unknown()),
  repeats: v.optional(whole(1, 100), 1),
});

function featuresIn(documents: DocumentObject[]): Features[] {
  const ofText = documents.some(({ tags }) => tags?.length) ? TEXT_FEATURES : ["words" as const];
  return documents.some(({ vector }) => vector) ? [...ofText, "vectors"] : [...ofText];
}

function hasMeaning(method: ClusterMethod, features: Features): boolean {
  if (method === "mm-lda") return features === "words+tags";
  if (method === "lda" && features === "words+tags") return false;
  return features !== "vectors" || (method !== "lda" && method !== "nmf");
}

async function scoreRun(documents: DocumentObject[], labels: string[], options: ClusterOptions) {
  const start = performance.now();
  const { assignments, report } = await clusterDocuments(documents, options);
  return {
    seconds: (performance.now() - start) / 1000,
    f1: clusterF1(labels, assignments),
    nmi: nmi(labels, assignments),
    adjustedRand: adjustedRand(labels, assignments),
    options: report.options,
  };
}

/** Scores each method on each feature space against the documents' labels: do tags help? */
export async function compareClusterings(
  documents: Iterable<DocumentObject & { label: Id }>,
  options?: ClusterComparisonOptions,
): Promise<ClusterComparison> {
  const [run, rest] = splitOptions(options, "compareClusterings");
  const settings = parseOptions(comparisonOptions, rest, "compareClusterings");
  const list = listDocuments(documents) as DocumentObject[];
  const labels = list.map((document, index) =>
    String(checkId(isRecord(document) ? document.label : undefined, `documents[${index}].label`)),
  );
  const shared = {
    clusters: settings.clusters ?? (new Set(labels).size || 1),
    text: settings.text,
  };
  const trials = named(
    settings.methods
      .map(
        (each) =>
          (typeof each === "string" ? { method: each } : each) as ClusterOptions & {
            method: ClusterMethod;
          },
      )
      .flatMap((entry) =>
        (entry.features ? [entry.features] : (settings.features ?? featuresIn(list)))
          .filter((features) => hasMeaning(entry.method, features))
          .map((features) => ({ ...shared, ...entry, features })),
      ),
  );
  if (trials.size === 0) {
    throw new ShelfwiseError(
      "invalid-option",
      'None of the methods reads these features. "mm-lda" needs "words+tags", which "lda" does not read, and neither they nor "nmf" read "vectors".',
    );
  }

  const { repeats } = settings;
  const { seed = 1 } = run;
  const results: ClusterResult[] = [];
  const skipped: ClusterComparison["skipped"] = [];
  const tell = (done: number): void =>
    run.onProgress?.(onlyPhase("comparing", done, trials.size * repeats));
  for (const [index, [name, trial]] of [...trials].entries()) {
    const { method, features } = trial;
    const runs: (ClusterScores & { options: ClusterOptions })[] = [];
    try {
      while (runs.length < repeats) {
        tell(index * repeats + runs.length);
        const own = {
          ...run,
          onProgress: undefined,
          seed: (seed + runs.length) % 2 ** 32,
          ...trial,
        };
        runs.push(await scoreRun(list, labels, own as ClusterOptions));
      }
    } catch (error) {
      if (!(error instanceof ShelfwiseError && error.code === "out-of-memory")) throw error;
      skipped.push({ name, method, features, code: error.code, message: error.message });
      continue;
    }
    const [f1, nmi, adjustedRand, seconds] = (
      ["f1", "nmi", "adjustedRand", "seconds"] as const
    ).map((key) => estimateOf(runs.map((each) => each[key])).mean);
    const scores = runs.map(({ options, ...each }) => each);
    results.push({
      method,
      name,
      features,
      f1,
      nmi,
      adjustedRand,
      seconds,
      runs: scores,
      options: runs[0].options,
    });
  }
  tell(trials.size * repeats);
  results.sort((a, b) => b.f1 - a.f1);
  const contenders = results.map(({ name, f1, runs }) => ({
    name,
    score: f1,
    byRun: runs.map((each) => each.f1),
  }));
  const design = { documents: list.length, labels: new Set(labels).size, seed, repeats };
  return { results, verdict: verdictOf("Cluster-F1", contenders), design, skipped };
}
