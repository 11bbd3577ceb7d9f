import { ShelfwiseError, messageOf } from "../core/errors.js";
import * as english from "./english.js";

/** What a module in `languages/` exports. Every word here is already folded to lower case. */
export interface Language {
  stopWords: readonly string[];
  stem?: (word: string) => string;
  /** The Unicode script of the words that `stem` and `clitics` apply to: Latin, if absent. */
  script?: string;
  /** Matches what an apostrophe attaches to a word, as in "dog's" and "l'eau". */
  clitics?: RegExp;
  /** Matches the letters with marks that are letters of their own, as Swedish "ä" is. */
  ownLetters?: RegExp;
  /** Takes particles off a word: those that are sure, those that are likely too, or one that is doubtful. */
  withoutParticles?: (word: string, certainty: "sure" | "likely" | "doubtful") => string;
  /** Knows function words that `stopWords` lacks. */
  isFunctionWord?: (word: string) => boolean;
}

/** Where languages come from, if not from a plain `import()` of their files. */
export interface LanguageSource {
  /** Modules that the program imported itself, by code, for where none can be loaded on demand. */
  given?: Readonly<Record<string, object | undefined>>;
  /** The address to import a file by. */
  resolve?: (url: string) => Promise<string>;
}

// Bundlers follow only literal URLs. The query keeps Vite from turning a small file into a
// data: URL, which a content security policy refuses.
const FILES: Record<string, () => URL> = {
  ar: () => new URL("./languages/ar.js?no-inline", import.meta.url),
  bg: () => new URL("./languages/bg.js?no-inline", import.meta.url),
  bn: () => new URL("./languages/bn.js?no-inline", import.meta.url),
  ca: () => new URL("./languages/ca.js?no-inline", import.meta.url),
  cs: () => new URL("./languages/cs.js?no-inline", import.meta.url),
  da: () => new URL("./languages/da.js?no-inline", import.meta.url),
  de: () => new URL("./languages/de.js?no-inline", import.meta.url),
  el: () => new URL("./languages/el.js?no-inline", import.meta.url),
  es: () => new URL("./languages/es.js?no-inline", import.meta.url),
  fa: () => new URL("./languages/fa.js?no-inline", import.meta.url),
  fi: () => new URL("./languages/fi.js?no-inline", import.meta.url),
  fr: () => new URL("./languages/fr.js?no-inline", import.meta.url),
  ga: () => new URL("./languages/ga.js?no-inline", import.meta.url),
  he: () => new URL("./languages/he.js?no-inline", import.meta.url),
  hi: () => new URL("./languages/hi.js?no-inline", import.meta.url),
  hr: () => new URL("./languages/hr.js?no-inline", import.meta.url),
  hu: () => new URL("./languages/hu.js?no-inline", import.meta.url),
  hy: () => new URL("./languages/hy.js?no-inline", import.meta.url),
  id: () => new URL("./languages/id.js?no-inline", import.meta.url),
  it: () => new URL("./languages/it.js?no-inline", import.meta.url),
  ja: () => new URL("./languages/ja.js?no-inline", import.meta.url),
  ko: () => new URL("./languages/ko.js?no-inline", import.meta.url),
  lt: () => new URL("./languages/lt.js?no-inline", import.meta.url),
  ne: () => new URL("./languages/ne.js?no-inline", import.meta.url),
  nl: () => new URL("./languages/nl.js?no-inline", import.meta.url),
  no: () => new URL("./languages/no.js?no-inline", import.meta.url),
  pl: () => new URL("./languages/pl.js?no-inline", import.meta.url),
  pt: () => new URL("./languages/pt.js?no-inline", import.meta.url),
  ro: () => new URL("./languages/ro.js?no-inline", import.meta.url),
  ru: () => new URL("./languages/ru.js?no-inline", import.meta.url),
  sk: () => new URL("./languages/sk.js?no-inline", import.meta.url),
  sl: () => new URL("./languages/sl.js?no-inline", import.meta.url),
  sv: () => new URL("./languages/sv.js?no-inline", import.meta.url),
  ta: () => new URL("./languages/ta.js?no-inline", import.meta.url),
  th: () => new URL("./languages/th.js?no-inline", import.meta.url),
  tr: () => new URL("./languages/tr.js?no-inline", import.meta.url),
  uk: () => new URL("./languages/uk.js?no-inline", import.meta.url),
  vi: () => new URL("./languages/vi.js?no-inline", import.meta.url),
  zh: () => new URL("./languages/zh.js?no-inline", import.meta.url),
};

/** The tag for text with no stop words and no stemming. */
const UNDETERMINED = "und";
const ALIASES = new Map([
  ["nb", "no"],
  ["nn", "no"],
]);

export const LANGUAGE_CODES = [...Object.keys(FILES), "en", UNDETERMINED].sort();

/** The language of a BCP 47 tag: "pt" for "pt-BR". */
export function codeOf(tag: string): string {
  const code = tag.toLowerCase().split("-", 1)[0];
  return ALIASES.get(code) ?? code;
}

export const codesOf = (tags: string | readonly string[]) => [
  ...new Set([tags].flat().map(codeOf)),
];

export function loadLanguages(tags: string | readonly string[], source: LanguageSource) {
  return Promise.all(codesOf(tags).map((code) => loadLanguage(code, source)));
}

export async function loadLanguage(code: string, source: LanguageSource): Promise<Language> {
  if (code === "en") return english;
  if (code === UNDETERMINED) return { stopWords: [] };
  if (source.given?.[code]) return source.given[code] as Language;
  const url = FILES[code]().href;
  try {
    return await importLanguage((await source.resolve?.(url)) ?? url);
  } catch (cause) {
    throw new ShelfwiseError(
      "load-failed",
      `The data for the language "${code}" did not load (${messageOf(cause)}). Check that ${url} is served as JavaScript. In a service worker, pass it to configure({ languages }).`,
      { cause },
    );
  }
}

/** The minifier keeps these comments, which bundlers need, only before a plain name. */
function importLanguage(url: string): Promise<Language> {
  return import(/* @vite-ignore */ /* webpackIgnore: true */ url) as Promise<Language>;
}
