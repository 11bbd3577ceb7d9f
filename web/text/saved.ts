import * as v from "valibot";
import { ShelfwiseError } from "../core/errors.js";
import { textOptions } from "./options.js";

/** Goes up whenever the same text and settings would give other terms. */
export const TEXT_VERSION = 1;

const strings = v.array(v.string());

const savedVocabulary = v.pipe(
  v.strictObject({
    version: v.literal(TEXT_VERSION),
    settings: textOptions,
    /** The languages' own, as they were in training. */
    stopWords: strings,
    /** Each word's stem. */
    keys: strings,
    /** Each word's usual spelling. */
    words: strings,
    tags: strings,
    /** Two keys and how strongly they belong together. */
    phrases: v.array(v.strictTuple([v.string(), v.string(), v.number()])),
    /** In a mixed collection: words with the key they had in training, where a guess would differ. */
    exceptions: v.array(v.strictTuple([v.string(), v.string()])),
  }),
  v.check(({ keys, words }) => keys.length === words.length),
);

/** A vocabulary as plain JSON, for a model file. */
export type SavedVocabulary = v.InferOutput<typeof savedVocabulary>;

export function checkSavedVocabulary(json: unknown): SavedVocabulary {
  if (v.is(v.object({ version: v.pipe(v.number(), v.gtValue(TEXT_VERSION)) }), json)) {
    throw new ShelfwiseError(
      "newer-format",
      `The model's text settings are of version ${json.version}, and this release reads version ${TEXT_VERSION}. Update shelfwise.`,
    );
  }
  const result = v.safeParse(savedVocabulary, json, { abortEarly: true });
  if (result.success) return result.output;
  throw new ShelfwiseError(
    "damaged-model",
    `The model's vocabulary is damaged at "${v.getDotPath(result.issues[0]) ?? "words"}". Save the model again.`,
  );
}
