import { ShelfwiseError } from "./errors.js";

/** The most that one call takes. Work below these limits may still not fit in memory. */
export const LIMITS = Object.freeze({
  documents: 2_000_000,
  /** UTF-16 code units in one document's text, tokens and tags. */
  documentLength: 20_000_000,
  /** UTF-16 code units in all documents. */
  corpusLength: 1_000_000_000,
  tokens: 100_000_000,
  /** Distinct spellings of words, or of tags. */
  distinctWords: 5_000_000,
  vectorLength: 16_384,
  topics: 10_000,
  clusters: 10_000,
  items: 2_000_000,
  users: 5_000_000,
  interactions: 50_000_000,
  /** Recommendations that one call returns. */
  results: 10_000_000,
  /** Bytes of a user's file. */
  fileBytes: 500_000_000,
  /** Bytes that an archive may unpack to. */
  unpackedBytes: 1_000_000_000,
  modelBytes: 2_000_000_000,
  /** Bytes of a model file's header, which holds its options and the names of its tensors. */
  modelHeaderBytes: 8_000_000,
  /** Levels of elements, lists or objects within each other, in any file. */
  nesting: 512,
});

/** Refuses `amount` if it is past the limit. `what` says what was counted, as in "documents". */
export function checkLimit(limit: keyof typeof LIMITS, amount: number, what: string): void {
  if (amount <= LIMITS[limit]) return;
  const [given, most] = [amount, LIMITS[limit]].map((count) => count.toLocaleString("en"));
  throw new ShelfwiseError(
    "too-large",
    `Too many ${what}: ${given}, and the limit is ${most}. Use a sample, or split the input.`,
  );
}
