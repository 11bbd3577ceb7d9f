import * as v from "valibot";
import type { DocumentObject } from "../core/types.js";
import { Analyzer } from "./analyzer.js";
import { type Corpus, toSequences } from "./corpus.js";
import { Frequencies } from "./frequencies.js";
import { Keys } from "./keys.js";
import { loadLanguages } from "./language.js";
import { countUsesByLanguage } from "./mixed-languages.js";
import { type TextSettings, maxWordsOf, textOptions } from "./options.js";
import { findPhrases, joinPhrases, phraseKey } from "./phrases.js";
import { type SavedVocabulary, TEXT_VERSION } from "./saved.js";
import { type Scanned, scanTags, scanWords } from "./scanner.js";
import { type Meter, type Steps, type TextRun, finish } from "./steps.js";
import { Vocabulary } from "./vocabulary.js";

const MOST_TAGS = 50_000;
/** A tag is kept if it occurs twice, unless words are kept from one document. */
const LEAST_TAG_USES = 2;

export interface PreparedText {
  corpus: Corpus;
  vocabulary: Vocabulary;
}

/** Learns the vocabulary of `documents`, and encodes them with it. */
export async function prepareText(
  documents: readonly DocumentObject[],
  settings: TextSettings,
  run?: TextRun,
): Promise<PreparedText> {
  const analyzer = new Analyzer(settings, await loadLanguages([settings.language].flat()));
  return finish((meter) => prepare(documents, settings, analyzer, meter), documents.length, run);
}

function* prepare(
  documents: readonly DocumentObject[],
  settings: TextSettings,
  analyzer: Analyzer,
  meter: Meter,
): Steps<PreparedText> {
  const usualCutOff = documents.length < 100 ? 1 : documents.length < 5000 ? 2 : 3;

  const words = yield* scanWords(documents, meter, settings);
  const { wordKeys, ambiguous } = yield* stemWords(words, analyzer, meter);
  const phrases = settings.phrases
    ? yield* learnPhrases(words, wordKeys, analyzer, 2 * usualCutOff, meter)
    : [];
  const wordFrequencies = yield* Frequencies.of(words, wordKeys, "documents", meter);

  const tags = yield* scanTags(documents, meter);
  const tagNames = tags.forms.spellings;
  const tagKeys = yield* Keys.of(tagNames.length, (form) => tagNames[form] || undefined, meter);
  const tagFrequencies = yield* Frequencies.of(tags, tagKeys, "uses", meter);

  const minDocuments =
    settings.minDocuments ?? (yield* wordFrequencies.gentleCutOff(usualCutOff, meter));
  const minTagUses = yield* tagFrequencies.gentleCutOff(
    Math.min(minDocuments, LEAST_TAG_USES),
    meter,
  );
  const keptWords = wordFrequencies.select(minDocuments, maxWordsOf(settings));
  const keptTags = tagFrequencies.select(minTagUses, MOST_TAGS);

  const vocabulary = new Vocabulary(analyzer, {
    version: TEXT_VERSION,
    // In the order of a loaded model's, so that saving it again gives the same bytes.
    settings: v.parse(textOptions, { ...settings, minDocuments }),
    stopWords: analyzer.stopWords,
    keys: keptWords.keys,
    words: keptWords.spellings,
    tags: keptTags.keys,
    phrases,
    exceptions: [],
  });
  for (const [word, key] of ambiguous) {
    vocabulary.pinKey(word, key);
    if (meter.spend(500)) yield;
  }

  const corpus = {
    documents: documents.length,
    words: yield* toSequences(words, keptWords.termOfForm, keptWords.keys.length, meter),
    tags: yield* toSequences(tags, keptTags.termOfForm, keptTags.keys.length, meter),
  };
  return { corpus, vocabulary };
}

/**
 * Gives each form its key. A form that several of the languages could have is stemmed in the one
 * whose documents use it most, and listed in `ambiguous` with that key.
 */
function* stemWords(words: Scanned, analyzer: Analyzer, meter: Meter) {
  const { spellings, isToken } = words.forms;
  const languages = analyzer.languages.length;
  const uses = languages > 1 ? yield* countUsesByLanguage(words, analyzer.languages, meter) : [];
  const ambiguous = new Map<string, string>();

  function keyOf(form: number): string | undefined {
    const word = spellings[form];
    if (isToken.values[form]) return word;
    const candidates = analyzer.candidates(word);
    const row = form * languages;
    const language = candidates.reduce((a, b) => (uses[row + b] > uses[row + a] ? b : a));
    const key = ambiguous.get(word) ?? analyzer.keyOf(word, language);
    if (key !== undefined && candidates.length > 1) ambiguous.set(word, key);
    spellings[form] = analyzer.bare(word, language);
    return key;
  }
  return { wordKeys: yield* Keys.of(spellings.length, keyOf, meter), ambiguous };
}

function* learnPhrases(
  words: Scanned,
  keys: Keys,
  analyzer: Analyzer,
  leastCount: number,
  meter: Meter,
): Steps<SavedVocabulary["phrases"]> {
  const size = keys.names.length;
  const strengths = new Map<number, number>();
  const saved: SavedVocabulary["phrases"] = [];
  for (const { first, second, strength } of yield* findPhrases(words, keys, leastCount, meter)) {
    const key = phraseKey(keys.names[first], keys.names[second]);
    if (analyzer.isBanned(key)) continue;
    strengths.set(first * size + second, strength);
    saved.push([keys.names[first], keys.names[second], strength]);
  }
  yield* joinPhrases(words, keys, (a, b) => strengths.get(a * size + b) ?? 0, meter);
  return saved;
}
