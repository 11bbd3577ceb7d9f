// Keeps copies and very long documents from outweighing the rest in training.
import type { SparseMatrix } from "../../core/arrays.js";
import type { Corpus, FeatureSpace } from "../../text/index.js";
import type { Bags } from "../../wasm/bindings.js";
import type { Run } from "../../wasm/run.js";
import { concat, countTerms } from "./encode.js";

/** A document is thinned to this many times the median length, but never below `LEAST_CAP` words. */
const MOST_MEDIANS = 10;
const LEAST_CAP = 300;
/** One document's excerpts fill at most this many caps, and all together no more than the other documents do. */
const MOST_EXCERPT_CAPS = 10;
const SHORTEST_EXCERPT = 10;

/** What to fit a model on, and the way back to the documents. */
export interface Training {
  /** A row for each group of copies. */
  bags: Bags;
  /** Each document's row. */
  rowOf: Int32Array;
  /** Each row's first document, and its number of documents. */
  documents: Int32Array;
  sizes: Int32Array;
  /** The rows that were thinned. */
  longDocuments: number;
}

/** `space` says which columns are words, and whether long documents are thinned. */
export function trainingRows(
  run: Run,
  { counts: all, split }: Bags,
  copyOf: Int32Array,
  { firstTag, vocabulary }: Pick<FeatureSpace, "firstTag" | "vocabulary">,
): Training {
  const documents = copyOf.filter((first, document) => first === document);
  const rowOf = new Int32Array(copyOf.length);
  const sizes = new Int32Array(documents.length);
  documents.forEach((document, row) => (rowOf[document] = row));
  copyOf.forEach((first, document) => sizes[(rowOf[document] = rowOf[first])]++);
  let counts = documents.length < all.rows ? run.call("selectRows", all, documents) : all;

  const lengths = vocabulary.settings.capLength ? wordsInRows(counts, firstTag) : new Int32Array();
  const { cap } = usualLengths(lengths);
  const longDocuments = lengths.filter((length) => length > cap).length;
  if (longDocuments > 0) counts = run.call("thinRows", counts, firstTag, cap);
  return { bags: { counts, split }, rowOf, documents, sizes, longDocuments };
}

/**
 * The training rows, followed by excerpts of the long documents that are as long as a usual one. A
 * topic model gains little from giving a single row a topic, however long the row is. Without excerpts,
 * a book's subject would be mixed up with the collection's general words.
 */
export async function withExcerpts(
  run: Run,
  space: FeatureSpace,
  corpus: Corpus,
  training: Training,
): Promise<Bags> {
  if (training.longDocuments === 0) return training.bags;
  const { offsets, terms, size } = corpus.words;
  const lengths = training.documents.map((document) => offsets[document + 1] - offsets[document]);
  const { median, cap } = usualLengths(lengths);
  const others = lengths.reduce((sum, length) => sum + (length > cap ? 0 : length), 0);
  const allowance = Math.min(others / training.longDocuments, MOST_EXCERPT_CAPS * cap);
  const width = Math.max(median, SHORTEST_EXCERPT);

  const starts: number[] = [];
  lengths.forEach((length, row) => {
    const count = Math.floor(Math.min(allowance, length - cap) / width);
    for (let i = 0; i < count; i++)
      starts.push(offsets[training.documents[row]] + Math.floor((i * length) / count));
  });
  const none = new Int32Array(starts.length + 1);
  const words = {
    size,
    offsets: none.map((_, i) => i * width),
    terms: new Int32Array(starts.length * width),
  };
  starts.forEach((start, i) => words.terms.set(terms.subarray(start, start + width), i * width));
  const tags = { size: corpus.tags.size, offsets: none, terms: new Int32Array() };
  const excerpts = await countTerms(run, space, { words, tags });

  const { counts, split } = training.bags;
  const later = excerpts.offsets.subarray(1).map((offset) => offset + counts.indices.length);
  const values = new Float32Array(counts.values.length + excerpts.values.length);
  values.set(counts.values);
  values.set(excerpts.values, counts.values.length);
  const rows = counts.rows + excerpts.rows;
  const indices = concat(counts.indices, excerpts.indices);
  return {
    counts: { ...counts, rows, offsets: concat(counts.offsets, later), indices, values },
    split,
  };
}

function usualLengths(lengths: Int32Array) {
  const filled = lengths.filter((length) => length > 0).sort();
  const median = filled[(filled.length - 1) >> 1] ?? 0;
  return { median, cap: Math.max(MOST_MEDIANS * median, LEAST_CAP) };
}

function wordsInRows({ rows, offsets, indices, values }: SparseMatrix, words: number): Int32Array {
  const lengths = new Int32Array(rows);
  for (let row = 0; row < rows; row++) {
    let sum = 0;
    for (let at = offsets[row]; at < offsets[row + 1] && indices[at] < words; at++)
      sum += values[at];
    lengths[row] = sum;
  }
  return lengths;
}
