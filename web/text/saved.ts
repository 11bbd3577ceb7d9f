import * as v from "valibot";
import { ShelfwiseError } from "../core/errors.js";
import { SWITCHES, textOptions } from "./options.js";

/** Goes up whenever the same text and settings would give other terms. */
export const TEXT_VERSION = 2;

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
    /** Words with the key they had in training, where a guess from the word alone would differ. */
    exceptions: v.array(v.strictTuple([v.string(), v.string()])),
    /** Stop words that are names at the start of a sentence too. */
    names: strings,
    /** The hashes that shared passages are known by: see cpp/text/passages.h. */
    passages: v.array(v.number()),
    /** Whether no word is dropped, as for titles. */
    verbatim: v.boolean(),
    /** Whether training saw too few documents to settle the languages, so that additions may bring more. */
    awaitsLanguages: v.boolean(),
  }),
  v.check(
    ({ keys, words, settings }) => keys.length === words.length && settings.language !== "auto",
  ),
);

/** A vocabulary as plain JSON, for a model file. */
export type SavedVocabulary = v.InferOutput<typeof savedVocabulary>;

/** Version 1 had none of the switches, and reads as it did with all of them off. */
function migrated(json: unknown): unknown {
  if (!v.is(v.object({ version: v.literal(1), settings: v.object({}) }), json)) return json;
  const switches = Object.fromEntries(SWITCHES.map((name) => [name, false]));
  const added = { names: [], passages: [], verbatim: false, awaitsLanguages: false };
  return {
    ...json,
    ...added,
    version: 2,
    settings: { language: "en", ...json.settings, ...switches },
  };
}

export function checkSavedVocabulary(json: unknown): SavedVocabulary {
  if (v.is(v.object({ version: v.pipe(v.number(), v.gtValue(TEXT_VERSION)) }), json)) {
    throw new ShelfwiseError(
      "newer-format",
      `The model's text settings are of version ${json.version}, and this release reads version ${TEXT_VERSION}. Update shelfwise.`,
    );
  }
  const result = v.safeParse(savedVocabulary, migrated(json), { abortEarly: true });
  if (result.success) return result.output;
  throw new ShelfwiseError(
    "damaged-model",
    `The model's vocabulary is damaged at "${v.getDotPath(result.issues[0]) ?? "words"}". Save the model again.`,
  );
}
