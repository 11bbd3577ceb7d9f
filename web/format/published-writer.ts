import { zlibSync } from "fflate";
import { ShelfwiseError } from "../core/errors.js";
import {
  EXPONENT_STEPS,
  LARGEST_CATALOGUE,
  PREFIX_BYTES,
  PUBLISHED_VERSION,
  type PublishedCatalogue,
  SIGNATURE,
  checksumOf,
} from "./published-layout.js";
import { encodeJson } from "./safetensors.js";

type TableLayout = Record<"entries" | "countBits" | "signBits" | "stride", number>;

/** cpp/recommenders/publish/publish.h says what these mean. */
interface ServingForm extends Record<"similar" | "next" | "sets", TableLayout> {
  decay: number;
  rank: number;
  biasGrowth: number;
  words: Int32Array;
}

/** The catalogue's length, three settings, and three tables' layouts. */
const SETTING_WORDS = 16;

export function packCatalogue(catalogue: PublishedCatalogue): Uint8Array {
  const json = encodeJson(catalogue);
  // Not CompressionStream, whose bytes differ between engines.
  if (json.length <= LARGEST_CATALOGUE) return zlibSync(json, { level: 6 });
  throw new ShelfwiseError(
    "too-large",
    `The ids and fields take ${json.length} bytes, and the limit is ${LARGEST_CATALOGUE}. Publish fewer "fields".`,
  );
}

/** The size of a file with no weights. */
export const leastBytes = (catalogue: Uint8Array) =>
  PREFIX_BYTES + 4 * SETTING_WORDS + catalogue.length;

export function writePublished(catalogue: Uint8Array, form: ServingForm): Uint8Array<ArrayBuffer> {
  const file = new Uint8Array(leastBytes(catalogue) + form.words.byteLength);
  const view = new DataView(file.buffer);
  const settings = [
    catalogue.length,
    Math.round(form.decay * EXPONENT_STEPS),
    Math.round(form.biasGrowth * EXPONENT_STEPS),
    form.rank,
    ...[form.similar, form.next, form.sets].flatMap(({ entries, countBits, signBits, stride }) => [
      entries,
      countBits,
      signBits,
      stride,
    ]),
  ];
  const putWords = (start: number, words: number[] | Int32Array) =>
    words.forEach((word, at) => view.setInt32(start + 4 * at, word, true));
  file.set(new TextEncoder().encode(SIGNATURE));
  putWords(PREFIX_BYTES, settings);
  putWords(PREFIX_BYTES + 4 * SETTING_WORDS, form.words);
  file.set(catalogue, file.length - catalogue.length);
  putWords(SIGNATURE.length, [PUBLISHED_VERSION, file.length, checksumOf(file)]);
  return file;
}
