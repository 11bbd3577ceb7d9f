// What a content method reads of a document, beside its words and tags.
import type { CheckedDocument } from "../../../../contract/documents.js";
import { IntList } from "./int-list.js";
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
const HASHED_PIECE = 1 << 14;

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

export const untitledOf = (documents: CheckedDocument[]) =>
  documents.map(({ title }) => Number(!title));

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
  for (const [
    index,
    { title = "", text = "", tokens = [], tags = [], vector },
  ] of documents.entries()) {
    if (!(title || text || tokens.length || tags.length || vector)) continue;
    state.fill(1);
    for (const part of [title, text, tokens.join("\0"), tags.join("\0")]) {
      hashText(state, part);
      work += part.length + 100;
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

const encoder = new TextEncoder();
const bytes = new Uint8Array(3 * HASHED_PIECE + 4);
const numbers = new Int32Array(bytes.buffer);

/** Through UTF-8, which the engine writes far faster than a loop could read the characters. */
function hashText(state: Int32Array, text: string): void {
  for (let at = 0; at === 0 || at < text.length; at += HASHED_PIECE) {
    const { written } = encoder.encodeInto(text.slice(at, at + HASHED_PIECE), bytes);
    // No UTF-8 has this byte, so it marks the end.
    bytes.fill(0xff, written, written + 4);
    hashNumbers(state, numbers, (written >> 2) + 1);
  }
}

function hashNumbers(state: Int32Array, values: Int32Array, count = values.length): void {
  let a = state[0];
  let b = state[1];
  for (let at = 0; at < count; at++) {
    a = Math.imul(a ^ (a >>> 15) ^ values[at], 0x85ebca6b);
    b = Math.imul((b ^ (b >>> 13)) + values[at], 0xc2b2ae35);
  }
  state[0] = a;
  state[1] = b;
}
