// What a content index takes of wasm memory.
import type { CheckedDocument } from "../../../../contract/documents.js";
import type { ContentSize } from "../../../../wasm/bindings.js";
import type { ContentIndex } from "./content-index.js";
import { LONGEST_TEXT } from "./reading.js";

/** The fit of the latent space, which is on a sample. */
const LATENT_BYTES = 8e6;

/** About the peak of reading documents and indexing them, before their terms have been counted. */
export function readingBytes(documents: CheckedDocument[], topics = 0, keepsTexts = false): number {
  let bytes = 0;
  for (const { text = "", tokens = [], tags = [], vector } of documents) {
    const terms = text.length / 10 + tokens.length + tags.length;
    const points = keepsTexts ? Math.min(text.length + 8 * tokens.length, LONGEST_TEXT) : 0;
    const perItem = topics > 0 ? 400 + 16 * topics : 200;
    bytes += (topics > 0 ? 72 : 44) * terms + 12 * points + 12 * (vector?.length ?? 0) + perItem;
  }
  return bytes + (topics > 0 ? Math.min(bytes, LATENT_BYTES) : 0);
}

/** About the peak of making a copy of some content and its index. */
export function indexBytes(
  { items, entries, vectorLength, characters }: ContentSize,
  { refined, topics, vocabulary }: Pick<ContentIndex, "refined" | "topics" | "vocabulary">,
): number {
  const terms = vocabulary.words.length + vocabulary.tags.length;
  const count = topics?.topics ?? 0;
  const perItem = (refined ? 400 : 200) + 4 * vectorLength + 12 * count;
  const bytes = (refined ? 48 : 28) * entries + 4 * characters + perItem * items + 80 * terms;
  const model = Math.min(16 * (topics?.columns.length ?? 0) * count, 16 * entries);
  return bytes + model + (refined ? Math.min(2 * bytes, LATENT_BYTES) : 0);
}
