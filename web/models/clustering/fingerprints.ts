// Numbers by which a document is known again.
import type { CheckedDocument } from "../../contract/documents.js";
import type { Run } from "../../wasm/run.js";

const CHARACTERS_PER_PAUSE = 10_000_000;

/** Two for each document, which together tell its content from any other's. */
export async function fingerprintsOf(run: Run, documents: CheckedDocument[]): Promise<Int32Array> {
  const fingerprints = new Int32Array(2 * documents.length);
  let work = 0;
  for (let index = 0; index < documents.length; index++) {
    const { text = "", tokens = [], tags = [], vector = new Float32Array() } = documents[index];
    const content = [text, ...tokens, "", ...tags.slice().sort()].join("\0");
    const bits = new Int32Array(vector.buffer, vector.byteOffset, vector.length);
    let [high, low] = [1, 2];
    for (let at = 0; at < content.length + bits.length; at++) {
      const unit = at < content.length ? content.charCodeAt(at) : bits[at - content.length];
      high = Math.imul(high ^ unit ^ (high >>> 15), 0x9e3779b1);
      low = Math.imul(low ^ unit ^ (low >>> 13), 0x85ebca6b);
    }
    fingerprints[2 * index] = high;
    fingerprints[2 * index + 1] = low;
    work += content.length + bits.length + 50;
    if (work < CHARACTERS_PER_PAUSE) continue;
    work = 0;
    await run.pause();
  }
  return fingerprints;
}

/** A document's two numbers as one. */
export const keyOf = (fingerprints: Int32Array, index: number) =>
  fingerprints[2 * index] * 2 ** 21 + (fingerprints[2 * index + 1] >>> 11);
