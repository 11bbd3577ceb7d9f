import type { CheckedDocument } from "../../contract/documents.js";
import type { SparseMatrix } from "../../core/arrays.js";
import { hashIn, hashOf } from "../../text/forms.js";
import type { Sequences } from "../../text/index.js";
import type { CopyRule } from "../../wasm/bindings.js";
import type { Run } from "../../wasm/run.js";

const THRESHOLD = 0.8;
const SHINGLE = 3;
/** In anything shorter, the one word that differs may be the subject. */
const LEAST_SHARED_TERMS = 6;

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
