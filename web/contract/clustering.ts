import type { CountChoice, Id, RunOptions, Warning, WeightedTerm } from "../core/types.js";
import type { TextFeatures, TextOptions, TextReport } from "./text.js";
import type { SamplerOptions } from "./topics.js";

export type ClusterMethod = "auto" | "k-means" | "agglomerative" | "nmf" | "lda" | "mm-lda";
export type Features = TextFeatures | "vectors" | "text+vectors";
export type Linkage = "ward" | "average" | "complete" | "single";

export interface ClusterOptions extends SamplerOptions, RunOptions {
  /** `"auto"` by default. */
  method?: ClusterMethod;
  /** A number, or the most to choose. By default the library chooses. There are never more than distinct documents. */
  clusters?: number | { max: number };
  /** By default all that the documents have: words, tags and vectors. */
  features?: Features;
  /** How many times a tag counts under `"tags-as-words"`. 1 by default. */
  tagWeight?: number;
  text?: TextOptions;
  /** A search query. Its words are kept out of labels, and of clusters' words and tags. */
  query?: string;
  /** The cluster with id i is about the words and tags in list i. */
  seeds?: readonly (readonly string[])[];
  /** For `k-means` and `agglomerative`: the rank of the truncated SVD, or 0 for none. Up to 100 by default, and none for vectors. */
  dimensions?: number;
  /** For `k-means` and `auto`: how many starts to try. 10 by default. */
  restarts?: number;
  /** For `agglomerative`. `"ward"` by default, which alone needs no matrix of all distances. */
  linkage?: Linkage;
}

export interface Cluster {
  id: number;
  /** Its most distinctive phrases, as the documents write them. No other cluster has the same. */
  label: string;
  words: WeightedTerm[];
  tags: WeightedTerm[];
  /** The most typical first. Those that were added, moved or merged in later follow. */
  documents: Id[];
  /** The first of them. It is absent only where all were moved away. */
  typical?: Id;
}

/**
 * The merges of agglomerative clustering, lowest first, numbered as SciPy does: node i is document i,
 * and merge m makes node `leaves + m`. A document with nothing to go on is in no merge.
 */
export interface MergeTree {
  leaves: number;
  left: Int32Array;
  right: Int32Array;
  /** Euclidean for Ward's linkage, and 1 − cosine for the others. */
  heights: Float32Array;
  /** The documents under each merge. */
  sizes: Int32Array;
}

export interface ClusterReport {
  method: ClusterMethod;
  documents: number;
  /** Documents with nothing to go on, which are in no cluster. */
  emptyDocuments: number;
  distinctDocuments: number;
  clusters: number;
  /** The mean cosine of a document to the centre of its cluster. */
  cohesion: number;
  choice?: CountChoice;
  /** With `"text+vectors"`: how much say the vectors had, between 0 and 1. */
  vectorShare?: number;
  /** Seeds that are not in the vocabulary, and so had no effect. */
  unknownSeeds?: string[];
  /** What reading the text found. Files of version 1 lack it. */
  text?: TextReport;
  /** With `previous`: whether these are just its clusters, with none opened and none found afresh. */
  carriedOver?: boolean;
  /** Given to the same call with the same documents, they repeat the run without any search. */
  options: ClusterOptions;
  /** The run worked, but the user should know these. */
  warnings: Warning[];
}

export interface Clustering {
  /** Each document's cluster id, in input order, or −1 for one with nothing to go on. */
  assignments: Int32Array;
  /** Largest first. */
  clusters: Cluster[];
  /** The documents that fit no cluster well. `assignments` still has their nearest. */
  outliers: Id[];
  /** For `agglomerative`. `cutTree` cuts it again. */
  tree?: MergeTree;
  report: ClusterReport;
}

export interface Assignment {
  /** A cluster id, or −1 for a document with nothing to go on. */
  cluster: number;
  /** The cosine to the cluster's centre. */
  score: number;
  /** Whether it fits no cluster well. */
  outlier: boolean;
}

/** What `add` did. */
export interface Addition {
  /** Each added document's cluster id, or −1. */
  assignments: Int32Array;
  /** Those of them that fit no cluster well. */
  outliers: Id[];
  /** The ids of the clusters that it opened. */
  emerged: number[];
}
