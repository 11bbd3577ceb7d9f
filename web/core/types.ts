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
  /** Read as the text, where there is no `text` and no `tokens`. */
  title?: string;
  /** A Date, or a number in any unit: only order and differences count. */
  time?: number | Date;
  /** Shared by the sizes and colours of one product, or the parts of one series. */
  group?: Id;
  /** Kept in a recommender for filters and display, and never trained on. */
  fields?: Fields;
}

export type FieldValue = string | number | boolean | string[];
export type Fields = Record<string, FieldValue>;

/** A document, or just its text. */
export type DocumentInput = string | DocumentObject;

/** One row of a log of who liked what. */
export interface Interaction {
  user: Id;
  item: Id;
  /** Confidence, such as a play count: 1 by default, and 0 for no interaction. */
  weight?: number;
  /** A Date, or a number in any unit: only order and differences count. */
  time?: number | Date;
  /** On any usual scale. A row with a low one is no like. */
  rating?: number;
}

/** A log as arrays or typed arrays of one length, which is cheaper than rows when it is large. */
export interface InteractionColumns {
  users: ArrayLike<Id>;
  items: ArrayLike<Id>;
  weights?: ArrayLike<number>;
  times?: ArrayLike<number | Date>;
  ratings?: ArrayLike<number>;
}

/** How far a phase has come. `done` counts up to `total`. A phase that comes again has a number, as in "text 2". */
export interface PhaseProgress {
  phase: string;
  done: number;
  total: number;
  /** The current value of what the phase minimises, where it has one. */
  loss?: number;
}

/** How far a long call has come. */
export interface Progress extends PhaseProgress {
  /** An estimate for the whole call, from 0 to 1. It never falls, and is 1 in the last event. */
  overall: number;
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

/** The run worked, but the user should know this. `code` is stable. */
export interface Warning {
  code: string;
  message: string;
}
