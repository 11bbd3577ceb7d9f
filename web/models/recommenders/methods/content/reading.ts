// What a content method reads of a document, beside its words and tags.
import type { CheckedDocument } from "../../../../contract/documents.js";
import { IntList } from "../../../../text/int-list.js";
import type { Sequences } from "../../../../wasm/bindings.js";
import type { Run } from "../../../../wasm/run.js";

export const CONTENT_FEATURES = ["words", "tags", "words+tags", "vectors"] as const;

/** Compression reads this many code points of a text. */
export const LONGEST_TEXT = 10_000;
/** A text up to this long, with no title, is its own title. */
const LONGEST_LINE = 160;
const LONGEST_TITLE = 1000;
/** The characters that are hashed between two pauses. */
const HASHED_AT_ONCE = 2e7;

export interface Reading {
  /** All that the document has, where this is absent. */
  features?: (typeof CONTENT_FEATURES)[number];
  keepsTexts: boolean;
  keepsVectors: boolean;
}

export function fieldsRead(documents: CheckedDocument[], { features }: Reading): CheckedDocument[] {
  if (features === undefined) return documents;
  return documents.map(({ title, text, isTitleOnly, tokens, tags, vector }) => ({
    title,
    ...(features.startsWith("words") && { text, isTitleOnly, tokens }),
    ...(features.endsWith("tags") && { tags }),
    ...(features === "vectors" && { vector }),
  }));
}

export function titleOf({ title, text = "" }: CheckedDocument): string {
  return title?.slice(0, LONGEST_TITLE) || (text.length <= LONGEST_LINE ? text : "");
}

export const noSequences = (documents: number, size = 0): Sequences => ({
  size,
  offsets: new Int32Array(documents + 1),
  terms: new Int32Array(),
});

export async function textsOf(run: Run, documents: CheckedDocument[], { keepsTexts }: Reading) {
  const points = new IntList();
  const texts = noSequences(documents.length);
  for (const [index, { text, tokens, tags }] of keepsTexts ? documents.entries() : []) {
    const end = points.length + LONGEST_TEXT;
    for (const character of text || (tokens ?? tags ?? []).join(" ")) {
      if (points.length === end) break;
      points.push(character.codePointAt(0) ?? 0);
    }
    texts.offsets[index + 1] = points.length;
    if (index % 500 === 499) await run.pause();
  }
  return { ...texts, terms: points.view() };
}

/** Two numbers for each document, which change when its content does. They are 0 where it has none. */
export async function fingerprintsOf(run: Run, documents: CheckedDocument[]): Promise<Int32Array> {
  const prints = new Int32Array(2 * documents.length);
  const state = new Int32Array(2);
  let work = 0;
  for (const [index, { title = "", text = "", tokens = [], tags = [], vector }] of documents.entries()) {
    if (!(title || text || tokens.length || tags.length || vector)) continue;
    state.fill(1);
    for (const part of [title, text, `${tokens.length}`, ...tokens, ...tags]) {
      hashText(state, part);
      work += part.length + 10;
    }
    if (vector) {
      hashNumbers(state, new Int32Array(vector.buffer, vector.byteOffset, vector.length));
      work += vector.length;
    }
    prints.set(state, 2 * index);
    if (work < HASHED_AT_ONCE) continue;
    work = 0;
    await run.pause();
  }
  return prints;
}

const mixA = (hash: number, value: number) => Math.imul(hash ^ (hash >>> 15) ^ value, 0x85ebca6b);
const mixB = (hash: number, value: number) => Math.imul((hash ^ (hash >>> 13)) + value, 0xc2b2ae35);

function hashText(state: Int32Array, text: string): void {
  let [a, b] = [mixA(state[0], text.length), mixB(state[1], text.length)];
  for (let at = 0; at < text.length; at += 2) {
    const pair = text.charCodeAt(at) | (at + 1 < text.length ? text.charCodeAt(at + 1) << 16 : 0);
    a = mixA(a, pair);
    b = mixB(b, pair);
  }
  state[0] = a;
  state[1] = b;
}

function hashNumbers(state: Int32Array, numbers: Int32Array): void {
  for (const number of numbers) {
    state[0] = mixA(state[0], number);
    state[1] = mixB(state[1], number);
  }
}
