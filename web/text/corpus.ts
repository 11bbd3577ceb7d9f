/** Each document's terms in text order: document `d` has those from `offsets[d]` up to `offsets[d + 1]`. */
export interface Sequences {
  /** The number of distinct terms that the indices are drawn from. */
  size: number;
  offsets: Int32Array;
  terms: Int32Array;
}

export interface Corpus {
  /** The number of documents, empty ones included. */
  documents: number;
  words: Sequences;
  tags: Sequences;
  /** For each document, its words that are no stop words and yet no terms, being rare or new. */
  unknown: Int32Array;
}
