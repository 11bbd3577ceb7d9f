import * as v from "valibot";
import { LIMITS } from "../core/limits.js";
import { oneOf, optionsOf, whole } from "../core/options.js";
import { LANGUAGE_CODES, codeOf } from "./language.js";

const LANGUAGE = `"auto", a BCP 47 tag, or a list of them, in one of the languages ${LANGUAGE_CODES.join(", ")} ("und" is for any other)`;
const isKnown = (tag: unknown) => typeof tag === "string" && LANGUAGE_CODES.includes(codeOf(tag));
const language = v.custom<string | string[]>(
  (tags) =>
    Array.isArray(tags)
      ? tags.length > 0 && Array.from<unknown>(tags).every(isKnown)
      : tags === "auto" || isKnown(tags),
  LANGUAGE,
);

const words = v.array(v.string("a string"));
const flag = v.boolean("true or false");

/** The steps that are on unless they are turned off. */
export const SWITCHES = [
  "stripMarkup",
  "dropBoilerplate",
  "mergeCopies",
  "keepNames",
  "keepEmoji",
  "foldAccents",
  "dropParticles",
  "capLength",
  "readTitles",
] as const;

/** The schema of the `text` option, which may be left out. */
export const textOptions = v.optional(
  optionsOf({
    language: v.optional(language, "auto"),
    stopWords: v.optional(
      v.union(
        [v.boolean(), words, v.strictObject({ only: words })],
        "true, false, a list of words or { only: words }",
      ),
      true,
    ),
    stem: v.optional(flag, true),
    minDocuments: v.optional(whole(1, LIMITS.documents)),
    maxWords: v.optional(whole(1, Number.MAX_SAFE_INTEGER)),
    wordsBy: v.optional(oneOf(["documents", "tf-idf"])),
    phrases: v.optional(flag, false),
    pairs: v.optional(flag),
    ...v.entriesFromList(SWITCHES, v.optional(flag, true)),
  }),
  {},
);

export const maxWordsOf = ({ maxWords, pairs }: TextSettings) =>
  maxWords ?? (pairs ? 100_000 : 30_000);

/** The `text` option with its defaults filled in. */
export type TextSettings = v.InferOutput<typeof textOptions>;
