import type {
  CountChoice,
  Id,
  Progress,
  RunOptions,
  Warning,
  WeightedTerm,
} from "../core/types.js";
import type { TextFeatures, TextOptions, TextReport } from "./text.js";

export type TopicMethod = "lda" | "mm-lda" | "nmf";

export interface SamplerOptions {
  /** Sweeps over the corpus: 200 by default, and up to 500 on a small one. NMF may stop sooner. */
  iterations?: number;
  /** LDA's prior on a document's mixture. By default one is learnt for each topic. */
  alpha?: number;
  /** LDA's prior on a topic's terms. 0.01 by default. */
  eta?: number;
  /** For MM-LDA: the prior on a topic's tags, where it differs from `eta`. */
  tagEta?: number;
}

export interface TopicProgress extends Progress {
  /** With `preview`, every few sweeps: each topic's best terms so far. */
  topics?: { words: WeightedTerm[]; tags: WeightedTerm[] }[];
}

export interface TopicOptions extends SamplerOptions, RunOptions<TopicProgress> {
  /** `"mm-lda"` by default where any document has tags, and else `"lda"`. */
  method?: TopicMethod;
  /** By default the library chooses, and gives its scores in `report.choice`. */
  topics?: number;
  /** `"words"` by default for `lda`. The others also read tags. */
  features?: TextFeatures;
  /** How many times a tag counts under `"tags-as-words"`. 1 by default. */
  tagWeight?: number;
  text?: TextOptions;
  /** For LDA: the words and tags in list i stay in topic i. */
  seeds?: readonly (readonly string[])[];
  /** For LDA: puts this many of each topic's terms in progress events. */
  preview?: number;
}

export interface TopicReport {
  method: TopicMethod;
  documents: number;
  /** Documents that have no term after text preparation. Their mixture is the prior. */
  emptyDocuments: number;
  /** The distinct words and tags that were kept. */
  words: number;
  tags: number;
  tokens: number;
  topics: number;
  /** For LDA: the collapsed joint log p(w, z) for each token. */
  logLikelihood?: number;
  /** For LDA: each topic's prior. */
  alpha?: number[];
  /** For NMF: the share of the tf-idf matrix that the topics do not explain. */
  loss?: number;
  /** Seeds that are not in the vocabulary, and so had no effect. */
  unknownSeeds?: string[];
  choice?: CountChoice;
  /** What reading the text found. Files of version 1 lack it. */
  text?: TextReport;
  /** Given to `trainTopics` with the same documents, they repeat the run without any search. */
  options: TopicOptions;
  /** The run worked, but the user should know these. */
  warnings: Warning[];
}

export interface TopicListOptions extends RunOptions {
  /** The most entries in each list. 10 by default. */
  count?: number;
  /** 1 ranks terms by probability, and lower values favour those that other topics lack; try 0.6. By default it is as 1, but words that head most topics come later. */
  relevance?: number;
}

export interface Topic {
  /** Its most distinctive phrases, as the documents write them. No other topic has the same. */
  label: string;
  /** The mean over documents. The shares sum to 1. */
  share: number;
  /** A weight is the term's probability among the topic's words, or among its tags. */
  words: WeightedTerm[];
  tags: WeightedTerm[];
  /** Smoothed NPMI of the ten most probable words, from −1 to 1. Unrelated words give about 0. */
  coherence: number;
  /** The training documents that have the most of it. */
  documents: Id[];
}

export interface OverTimeOptions extends RunOptions {
  /** How many periods of equal length. 12 by default. */
  bins?: number;
}

/** The documents with `from` ≤ time < `to`. The last period has its end too. */
export interface Period {
  /** Dates, if the documents' times were. */
  from: number | Date;
  to: number | Date;
  documents: number;
  /** By topic index, or by cluster id. They sum to 1, or are all 0 in an empty period. */
  shares: number[];
}

export interface SimilarDocument {
  id: Id;
  /** The cosine of the square roots of the two mixtures, from 0 to 1. */
  score: number;
}

/** The word at `text.slice(start, end)`, and the topic that most likely gave it. */
export interface AnnotatedWord {
  start: number;
  end: number;
  topic: number;
}
