/** Names a user, item or document. `7` and `"7"` are one id; it comes back as first given. */
export type Id = string | number;

/** A document or catalogue item. Fields other than these are ignored. */
export interface DocumentObject {
  /** Its index in the list, when absent. */
  id?: Id;
  text?: string;
  /** Taken as they are: no splitting, stop words or stemming. */
  tokens?: readonly string[];
  /** A repeated tag counts each time. */
  tags?: readonly string[];
  /** An embedding that the caller already has. */
  vector?: ArrayLike<number>;
}

/** A document, or just its text. */
export type DocumentInput = string | DocumentObject;

/** One row of a log of who liked what. */
export interface Interaction {
  user: Id;
  item: Id;
  /** Confidence, such as a play count: 1 by default, and 0 for no interaction. */
  weight?: number;
  time?: number | Date;
}

/** A log as arrays or typed arrays of one length, which is cheaper than rows when it is large. */
export interface InteractionColumns {
  users: ArrayLike<Id>;
  items: ArrayLike<Id>;
  weights?: ArrayLike<number>;
}

/** How far a long call has come. `done` counts up to `total` within each phase. */
export interface Progress {
  phase: string;
  done: number;
  total: number;
  /** The current value of what the phase minimises, where it has one. */
  loss?: number;
}

/** The options that every long call takes. */
export interface RunOptions<P extends Progress = Progress> {
  /** A whole number from 0 to 2³² − 1. The default is fixed. */
  seed?: number;
  /** Changes the speed, never the result. The default is every thread that the engine has. */
  threads?: number;
  /** Rejects the call at once with the signal's reason, and stops the work at its next step. */
  signal?: AbortSignal;
  /** If it throws, the work stops and the call rejects with what it threw. */
  onProgress?: (progress: P) => void;
}

/** A word or tag, in its usual spelling. */
export interface WeightedTerm {
  term: string;
  weight: number;
}

/** The scores behind a number of topics or clusters that the library chose. Higher is better. */
export interface CountChoice {
  measure: string;
  tried: { count: number; score: number }[];
}
