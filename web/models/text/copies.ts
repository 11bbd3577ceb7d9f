// Finds copies, and keeps them and very long documents from outweighing the rest in training.
import type { CheckedDocument } from "../../contract/documents.js";
import type { SparseMatrix } from "../../core/arrays.js";
import { hashIn, hashOf } from "../../text/forms.js";
import type { FeatureSpace, Sequences } from "../../text/index.js";
import type { Bags, CopyRule } from "../../wasm/bindings.js";
import type { Run } from "../../wasm/run.js";

const THRESHOLD = 0.8;
const SHINGLE = 3;
/** In anything shorter, the one word that differs may be the subject. */
const LEAST_SHARED_TERMS = 6;

/** A document is thinned to this many times the median length, but never below `LEAST_CAP` words. */
const MOST_MEDIANS = 10;
const LEAST_CAP = 300;

/**
 * The first of each document's copies, which may be itself. `threshold` is the least share of text in
 * common. Sequences are compared by runs of three terms, and counts as bags.
 */
export function findCopies(
  run: Run,
  documents: Sequences | SparseMatrix,
  { threshold = THRESHOLD }: { threshold?: number } = {},
): Promise<Int32Array> {
  const isOrdered = "terms" in documents;
  const sequences = isOrdered ? documents : run.call("spelledOut", documents);
  const rule = {
    threshold,
    width: isOrdered ? SHINGLE : 1,
    leastShared: 0,
    kinds: new Int32Array(),
  };
  return run.task("findCopies", sequences, rule);
}

/** One of them can stand for the others only if a model sees nothing else that tells them apart. */
export function trainingCopyRule(
  documents: readonly CheckedDocument[],
  ignoresTags: boolean,
): CopyRule {
  const kinds = new Int32Array(documents.length);
  documents.forEach(({ tags, vector }, document) => {
    for (const tag of (!ignoresTags && tags) || []) {
      const hash = hashOf(tag, 1);
      kinds[document] += hashIn(hash, hash >>> 15);
    }
    if (!vector) return;
    let hash = kinds[document] + 1;
    for (const bits of new Int32Array(vector.buffer, vector.byteOffset, vector.length)) {
      hash = hashIn(hash, bits ^ (hash >>> 15));
    }
    kinds[document] = hash;
  });
  return { threshold: THRESHOLD, width: SHINGLE, leastShared: LEAST_SHARED_TERMS, kinds };
}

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
  const filled = lengths.filter((length) => length > 0).sort();
  const cap = Math.max(MOST_MEDIANS * (filled[(filled.length - 1) >> 1] ?? 0), LEAST_CAP);
  const longDocuments = filled.filter((length) => length > cap).length;
  if (longDocuments > 0) counts = run.call("thinRows", counts, firstTag, cap);
  return { bags: { counts, split }, rowOf, documents, sizes, longDocuments };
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
