// A vocabulary that grows. Each choice depends only on what came before in the order of the
// documents, so the result is the same however they are batched.
import type { CheckedDocument } from "../contract/documents.js";
import { Analyzer, standardStopWords } from "./analyzer.js";
import type { Language } from "./language.js";
import { sortedExceptions } from "./lexicon.js";
import { type Scanned, scanTags } from "./scanner.js";
import type { Meter, Steps } from "./steps.js";
import { Vocabulary } from "./vocabulary.js";

const FORM_WORK = 200;

/** `known`, followed by the other words and tags of `documents`, each in its first spelling. */
export function* grow(
  known: Vocabulary,
  documents: readonly CheckedDocument[],
  { forms }: Scanned,
  meter: Meter,
): Steps<Vocabulary> {
  const { analyzer, settings, lexicon } = known;
  const room = 2 * (settings.maxWords ?? Infinity) - known.words.length;
  /** The new keys with their spellings. */
  const words = new Map<string, string>();
  const exceptions = new Map<string, string>();
  const isKnown = (key: string) => lexicon.keys.has(key) || words.has(key);

  function keyOfWord(word: string): string | undefined {
    const guesses = lexicon.guesses(word, exceptions);
    if (guesses.length < 2) return guesses[0];
    // A stemmer does best on a word with its accents.
    const own = analyzer.keyOf(word, analyzer.candidates(word)[0]);
    const key = guesses.find(isKnown) ?? own ?? guesses[0];
    // The first guess would win once some later word makes it known.
    if (key !== guesses[0]) exceptions.set(analyzer.unaccented(word), key);
    return key;
  }
  for (const [form, spelling] of forms.spellings.entries()) {
    const kind = forms.kinds[form];
    const key = lexicon.keyOfForm(spelling, kind, keyOfWord);
    if (key !== undefined && !isKnown(key) && !lexicon.words.has(spelling) && words.size < room) {
      words.set(key, analyzer.shown(spelling, kind, analyzer.candidates(spelling)[0]));
    }
    if (meter.spend(FORM_WORK)) yield;
  }
  const { spellings } = (yield* scanTags(known.scanner, documents, meter)).forms;
  const tags = new Set(spellings.filter((tag) => tag !== "" && !lexicon.tags.has(tag)));
  if (words.size + tags.size + exceptions.size === 0) return known;

  const saved = known.toJSON();
  return known.extendedTo({
    ...saved,
    keys: saved.keys.concat([...words.keys()]),
    words: saved.words.concat([...words.values()]),
    tags: saved.tags.concat([...tags]),
    exceptions: sortedExceptions([...saved.exceptions, ...exceptions]),
  });
}

/** `known` with one more language. If it has no word yet, the English that it assumed gives way. */
export function withLanguage(known: Vocabulary, code: string, language: Language): Vocabulary {
  const saved = known.toJSON();
  const isFresh = known.words.length === 0 && String(known.settings.language) === "en";
  const codes = isFresh ? [] : [known.settings.language].flat();
  const settings = { ...known.settings, language: [...codes, code] };
  const before = isFresh ? { languages: [], stopWords: [] } : known.analyzer;
  const stopWords = [...new Set([...before.stopWords, ...standardStopWords(settings, [language])])];
  const analyzer = new Analyzer(
    settings,
    [...before.languages, language],
    stopWords,
    saved.verbatim,
  );
  return new Vocabulary(analyzer, { ...saved, settings, stopWords }, known.scanner);
}
