/** How text becomes terms. */
export interface TextOptions {
  /** A BCP 47 tag, or a list of them for a mixed collection. The default, `"auto"`, finds them. */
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
  /** Keeps this many words. The default is 30,000, or 100,000 with `pairs`. */
  maxWords?: number;
  /** How `maxWords` chooses: by the `"documents"` that have a word (the default), or by its uses × idf. */
  wordsBy?: "documents" | "tf-idf";
  /** Makes one term of each frequent pair, such as "machine learning". The default is `false`. */
  phrases?: boolean;
  /**
   * Reads Chinese, Japanese and Thai as overlapping pairs of characters, not words. It is the default only
   * for clustering by `auto`, `k-means` or `agglomerative`, whose labels still come from words.
   */
  pairs?: boolean;
  /** Leaves out HTML tags, entities, links and mail addresses. The default is `true`. */
  stripMarkup?: boolean;
  /** Leaves out footers, signatures and other passages that many documents share. The default is `true`. */
  dropBoilerplate?: boolean;
  /** Trains on one of each group of exact or near copies. All keep their places. The default is `true`. */
  mergeCopies?: boolean;
  /** Reads C++, .NET, 5G and GPT-4 as terms, and R, Go and US where their case shows a name. The default is `true`. */
  keepNames?: boolean;
  /** Reads emoji as terms. The default is `true`. */
  keepEmoji?: boolean;
  /** Matches "café" with "cafe", but not a language's own letters, such as Swedish "ä". The default is `true`. */
  foldAccents?: boolean;
  /** Takes particles off Korean words, and drops more Chinese and Japanese function words. The default is `true`. */
  dropParticles?: boolean;
  /** Trains on a sample of the words of a document that is far longer than most. The default is `true`. */
  capLength?: boolean;
  /** Reads the `title` of a document that has no text or tokens. The default is `true`. */
  readTitles?: boolean;
}

/** What reading the training documents found and did. */
export interface TextReport {
  /** As given, or as found with the commonest first. */
  languages: string[];
  /** Documents that had tags, entities or addresses. */
  markup: number;
  /** Documents that lost a shared passage. */
  boilerplate: number;
  /** Documents that are exact or near copies of an earlier one. */
  copies: number;
  /** Documents that were thinned for training. */
  longDocuments: number;
  /** Documents whose title was read, for want of anything else. */
  titles: number;
  /** Terms such as C++, 5G and US. */
  names: number;
  /** Terms that are emoji. */
  emoji: number;
  /** Spellings that were matched to one with other accents. */
  accents: number;
  /** Distinct words that had a particle, or were one. */
  particles: number;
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
