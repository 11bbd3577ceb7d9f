/** How text becomes terms. */
export interface TextOptions {
  /** A BCP 47 tag, or a list of them for a mixed collection. The default is `"en"`. */
  language?: string | readonly string[];
  /**
   * `true` (the default) drops the languages' stop words and `false` keeps them. A list drops
   * those words, in any form, as well; `{ only }` drops them instead.
   */
  stopWords?: boolean | readonly string[] | { only: readonly string[] };
  /** Whether forms of a word count as one term. The default is `true`. */
  stem?: boolean;
  /** Drops words in fewer documents. The default is 1, 2 or 3, by the size of the collection. */
  minDocuments?: number;
  /** Keeps this many words: those in the most documents. The default is 30,000, or 100,000 with `pairs`. */
  maxWords?: number;
  /** Makes one term of each frequent pair, such as "machine learning". The default is `false`. */
  phrases?: boolean;
  /**
   * Reads Chinese, Japanese and Thai as overlapping pairs of characters, not words. It is the default only
   * for clustering by `auto`, `k-means` or `agglomerative`, whose labels still come from words.
   */
  pairs?: boolean;
}

/** The values of `features` that are drawn from words and tags. */
export const TEXT_FEATURES = [
  "words",
  "tags",
  "words+tags",
  "tags-as-words",
  "tags-as-new-words",
] as const;
export type TextFeatures = (typeof TEXT_FEATURES)[number];
