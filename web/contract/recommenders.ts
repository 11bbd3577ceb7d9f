import type {
  DocumentInput,
  DocumentObject,
  FieldValue,
  Fields,
  Id,
  Interaction,
  InteractionColumns,
  RunOptions,
  Warning,
  WeightedTerm,
} from "../core/types.js";
import type { Condition, Where } from "../core/where.js";
import type { TextReport } from "./text.js";

export type { Condition, Where };

/** What a recommender learns from: a log, a catalogue, or both. */
export interface RecommenderData {
  interactions?: Iterable<Interaction> | InteractionColumns;
  /** Documents with ids. Their order is the catalogue's. Items that only the log names follow, sorted by id. */
  items?: Iterable<DocumentInput>;
}

/** The options that every method takes. */
export interface CommonRecommenderOptions extends RunOptions {
  /** The largest that the saved model may be, without users. Weights are rounded to fit. */
  maxBytes?: number;
  /**
   * Keeps an item out of the collaborative weights, which could reveal its users' histories, unless
   * this many of them had other items too. 5 by default.
   */
  minUsers?: number;
  /** The least `rating` that is a like. By default 70% of the top of the scale, as `report.minRating` says. */
  minRating?: number;
  /**
   * A row counts half as much with each such span of age, in the log's own unit: milliseconds for Dates.
   * `false` turns that off. By default, it is chosen on the latest part of the log.
   */
  halfLife?: number | false;
  /** Trains a model that is (ε, δ)-differentially private for each user. `delta` is 1e-6 by default. It needs `items`. */
  privacy?: { epsilon: number; delta?: number };
}

/** How much a history entry counts. Without a weight, it has the training log's usual one. */
export interface EntryWeight {
  weight?: number;
  /** Whether `weight` is a multiple of the log's usual weight, and not in the log's own unit. */
  relative?: boolean;
}

/** An id (a string is always one), a weighted id or, for methods that read content, a document. */
export type HistoryEntry = Id | ({ item: Id } & EntryWeight) | (DocumentObject & EntryWeight);

/** Whom to recommend for. */
export interface Query {
  history?: Iterable<HistoryEntry>;
  /** A user of the training log. Their history is added to any that is given. */
  user?: Id;
  /** These are never returned, and items like them are lowered. */
  dislikes?: Iterable<Id>;
  /** Whether the history is in order, oldest first. Otherwise it is a set. */
  ordered?: boolean;
}

/** Filters apply before `count`. Unknown ids in them are skipped. */
export interface FilterOptions extends RunOptions {
  /** 10 by default. */
  count?: number;
  exclude?: Iterable<Id>;
  /** Ranks only these. */
  among?: Iterable<Id>;
  /** Ranks only the items whose `fields` meet every one of these conditions. */
  where?: Where;
  /** The most items of one `group` in the list. */
  perGroup?: number;
}

export interface RecommendOptions extends FilterOptions {
  /** Lets the history's own items be returned, as for repeat purchases. */
  includeHistory?: boolean;
  /** From 0, the default, which ranks by score, to 1, which spreads the list over the history's interests and passes over near copies. */
  diversity?: number;
}

export interface SimilarOptions extends FilterOptions {
  /** Goes by one side alone. Left out, the log leads where it knows the item, and content where it does not. */
  by?: "log" | "content";
  /** From 0, the default, to 1, which passes over near copies of the items already listed. */
  diversity?: number;
}

export interface SearchOptions extends FilterOptions {
  /** Also matches the words that begin with the last one, unless a space follows it. */
  prefix?: boolean;
}

export interface DuplicateOptions extends RunOptions {
  /** The least share of text in common, from 0.1 to 1. 0.8 by default. */
  threshold?: number;
}

/** What `sync` did, as ids. */
export interface SyncResult {
  added: Id[];
  /** In their content, fields or group. */
  changed: Id[];
  removed: Id[];
}

export interface PublishOptions extends RunOptions {
  /** The largest that the file may be, with its ids and fields. 1,000,000 by default. */
  maxBytes?: number;
  /** The names of the `fields` to include, for filters and display. None by default. */
  fields?: readonly string[];
}

export interface CountOptions extends RunOptions {
  /** The most entries in each list. 10 by default. */
  count?: number;
}

export interface Recommendation {
  item: Id;
  score: number;
  /** The model had nothing to go on for this item, so its place comes from its popularity. */
  fallback?: true;
  /** Where the item has any. */
  fields?: Fields;
}

/** A topic that matters to a reader or to a recommendation. */
export interface Interest {
  topic: number;
  weight: number;
  words: WeightedTerm[];
  tags: WeightedTerm[];
}

/** One of a recommender's topics. `topic` is its index, as in an `Interest`. */
export interface CatalogueTopic {
  topic: number;
  /** The mean over items. The shares sum to 1. */
  share: number;
  words: WeightedTerm[];
  tags: WeightedTerm[];
  /** The items that have the most of it. */
  items: Id[];
}

/** A word or a tag that an item shares with a history. */
export interface SharedTerm extends WeightedTerm {
  /** The history item that gives the most of its weight. */
  item: Id;
}

/** Why an item is recommended. All but `items` are empty for a method that reads no content. */
export interface Explanation {
  /**
   * History items, largest weight first. For a linear model the weights are the terms of the score's
   * sum; otherwise each is what the score loses without that item.
   */
  items: { item: Id; weight: number }[];
  topics: Interest[];
  words: SharedTerm[];
  tags: SharedTerm[];
}

/** What training was given and what it did. Methods add fields of their own. */
export interface TrainingCounts {
  users: number;
  items: number;
  /** Distinct pairs of a user and an item. */
  interactions: number;
  /** Rows that were added to an earlier row of the same pair. */
  repeats: number;
  /** Rows dropped for a weight of 0. */
  zeroWeights: number;
  /** Rows dropped for a rating below `minRating`. */
  lowRatings?: number;
  /** Where the log has ratings: the least that was a like. */
  minRating?: number;
  /** Items of the log with fewer users than `minUsers`. */
  rareItems: number;
  /** The documents in `items`. */
  listedItems?: number;
  /** Items that the log names and `items` lacks, where `items` was given. They are kept. */
  itemsWithoutDocuments: number;
  /** Documents in `items` with nothing to read. They are kept. */
  emptyDocuments: number;
  /** For a method that reads content: what reading the items found and did. */
  text?: TextReport;
  /** Where settings were searched for: each trial, in order. `auto` starts with the popularity baseline. */
  tried?: Trial[];
  /** The users that `auto` tuned on. 0 means that the log was too small, and defaults were used. */
  heldOutUsers?: number;
  /** For a private model. Its `users` is a noisy estimate, and its other counts of the log are 0. */
  privacy?: { epsilon: number; delta: number };
  /** For a model from `importFactors`: the objective that histories are folded in with. */
  imported?: { regParam: number; alpha: number };
  /** The run worked, but the user should know these. */
  warnings: Warning[];
}

export interface Trial {
  method: string;
  options: object;
  /** NDCG@100 on the held-out users. */
  ndcg: number;
}

/** What `setFields` changes. What is left out stays, and `null` removes it. */
export interface ItemFields {
  id: Id;
  /** Joined to the item's fields, name by name. */
  fields?: Record<string, FieldValue | null> | null;
  group?: Id | null;
}

/** Item factors that were trained elsewhere: a row for each id. */
export interface ImportedFactors {
  items: ArrayLike<Id>;
  factors: readonly ArrayLike<number>[];
}

/** The settings that Spark's implicit ALS was trained with. A saved model does not hold them. */
export interface ImportOptions extends RunOptions {
  regParam: number;
  /** 1 by default, as in Spark. */
  alpha?: number;
}
