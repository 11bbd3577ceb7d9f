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
import { oneOf, optionsOf, parseOptions } from "../core/options.js";
import type { DocumentObject, Id, Progress, RunOptions } from "../core/types.js";
import { adjustedRand, clusterF1, nmi } from "./cluster-metrics.js";

export interface ClusterComparisonOptions extends RunOptions {
  /** Names, or whole sets of options. Every method by default. */
  methods?: readonly (ClusterMethod | ClusterOptions)[];
  /** By default, all that the documents have. */
  features?: readonly Features[];
  /** The number of distinct labels by default. */
  clusters?: ClusterOptions["clusters"];
  text?: TextOptions;
}

export interface ClusterResult {
  method: ClusterMethod;
  features: Features;
  f1: number;
  nmi: number;
  adjustedRand: number;
  seconds: number;
  /** They repeat the run. */
  options: ClusterOptions;
}

export interface ClusterComparison {
  /** Best first, by Cluster-F1. A method is left out where the features have no meaning for it. */
  results: ClusterResult[];
  /** The runs that did not fit in memory. */
  skipped: { method: ClusterMethod; features: Features; code: ErrorCode; message: string }[];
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
  const trials = settings.methods
    .map((each) => (typeof each === "string" ? { method: each } : each))
    .flatMap((entry) =>
      (settings.features ?? featuresIn(list))
        .filter((features) => hasMeaning(entry.method, features))
        .map((features) => ({ ...shared, ...entry, features })),
    );

  const comparison: ClusterComparison = { results: [], skipped: [] };
  const tell = (done: number): void =>
    run.onProgress?.({ phase: "comparing", done, total: trials.length } satisfies Progress);
  for (const [done, trial] of trials.entries()) {
    tell(done);
    const { method, features } = trial;
    const start = performance.now();
    try {
      const all = { ...run, onProgress: undefined, ...trial } as ClusterOptions;
      const { assignments, report } = await clusterDocuments(list, all);
      comparison.results.push({
        method,
        features,
        seconds: (performance.now() - start) / 1000,
        f1: clusterF1(labels, assignments),
        nmi: nmi(labels, assignments),
        adjustedRand: adjustedRand(labels, assignments),
        options: report.options,
      });
    } catch (error) {
      if (!(error instanceof ShelfwiseError && error.code === "out-of-memory")) throw error;
      comparison.skipped.push({ method, features, code: error.code, message: error.message });
    }
  }
  tell(trials.length);
  comparison.results.sort((a, b) => b.f1 - a.f1);
  return comparison;
}
