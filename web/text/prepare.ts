// The two halves of learning a vocabulary. Between them, C++ counts each key's documents.
import * as v from "valibot";
import type { CheckedDocument } from "../contract/documents.js";
import type { Analyzer } from "./analyzer.js";
import { EMOJI, LEADING, NAME, SIGNED } from "./forms.js";
import { Keys } from "./keys.js";
import { Lexicon, sortedExceptions } from "./lexicon.js";
import { type TextSettings, maxWordsOf, textOptions } from "./options.js";
import { findPhrases, joinPhrases, phraseKey } from "./phrases.js";
import { type SavedVocabulary, TEXT_VERSION } from "./saved.js";
import { type Scanned, type Scanner, scanTags, scanWords } from "./scanner.js";
import { type Counted, type Selection, gentleCutOff, select } from "./selection.js";
import { type Stemmed, stemWords } from "./stemming.js";
import type { Meter, Steps } from "./steps.js";
import { Vocabulary } from "./vocabulary.js";

const MOST_TAGS = 50_000;
/** A tag is kept if it occurs twice, unless words are kept from one document. */
const LEAST_TAG_USES = 2;

const usualCutOff = (documents: number) => (documents < 100 ? 1 : documents < 5000 ? 2 : 3);

/** Documents whose words all have their keys. */
export interface Keyed extends Stemmed {
  settings: TextSettings;
  analyzer: Analyzer;
  scanner: Scanner;
  scanned: Scanned;
  phrases: SavedVocabulary["phrases"];
  tags: Counted;
}

export function* keyDocuments(
  scanner: Scanner,
  documents: readonly CheckedDocument[],
  settings: TextSettings,
  analyzer: Analyzer,
  meter: Meter,
): Steps<Keyed> {
  const scanned = yield* scanWords(scanner, documents, settings, meter);
  const stemmed = yield* stemWords(scanned, analyzer, meter);
  const phrases = settings.phrases
    ? yield* learnPhrases(scanned, stemmed.keys, analyzer, 2 * usualCutOff(documents.length), meter)
    : [];

  const tags = yield* scanTags(scanner, documents, meter);
  const { spellings, uses } = tags.forms;
  const keys = yield* Keys.of(spellings.length, (form) => spellings[form] || undefined, meter);
  const frequencies = new Int32Array(keys.names.length);
  keys.ofForm.forEach((key, form) => key >= 0 && (frequencies[key] += uses[form]));
  return {
    ...stemmed,
    scanner,
    settings,
    analyzer,
    scanned,
    phrases,
    tags: { scanned: tags, keys, frequencies },
  };
}

export interface Findings extends Pick<SavedVocabulary, "passages" | "awaitsLanguages"> {
  /** The documents that have each key. */
  frequencies: Int32Array;
  /** Lifts the cut-offs that the settings do not give. */
  rareWords: boolean;
}

export function* selectVocabulary(
  keyed: Keyed,
  { frequencies, rareWords, passages, awaitsLanguages }: Findings,
  meter: Meter,
) {
  const { settings, analyzer, scanned } = keyed;
  const counted = { scanned, keys: keyed.keys, frequencies };
  const wanted = rareWords ? 1 : usualCutOff(scanned.offsets.length - 1);
  const minDocuments = settings.minDocuments ?? (yield* gentleCutOff(counted, wanted, meter));
  const minTagUses = yield* gentleCutOff(keyed.tags, Math.min(minDocuments, LEAST_TAG_USES), meter);
  const maxWords = rareWords ? (settings.maxWords ?? Infinity) : maxWordsOf(settings);
  const words = select(counted, minDocuments, maxWords, settings.wordsBy);
  const tags = select(keyed.tags, minTagUses, rareWords ? Infinity : MOST_TAGS);
  if (meter.spend(100 * (words.keys.length + tags.keys.length))) yield;

  // In the order of a loaded model's, so that saving it again gives the same bytes.
  const saved: SavedVocabulary = {
    version: TEXT_VERSION,
    settings: v.parse(textOptions, { ...settings, minDocuments }),
    stopWords: analyzer.stopWords,
    keys: words.keys,
    words: words.spellings,
    tags: tags.keys,
    phrases: keyed.phrases,
    exceptions: [],
    names: [...keyed.names],
    passages,
    verbatim: false,
    awaitsLanguages,
  };
  if (keyed.settled.size > 0) {
    const lexicon = new Lexicon(analyzer, saved);
    for (const [word, key] of keyed.settled) {
      lexicon.pin(word, key);
      if (meter.spend(500)) yield;
    }
    saved.exceptions = sortedExceptions(lexicon.exceptions);
  }
  return {
    vocabulary: new Vocabulary(analyzer, saved, keyed.scanner),
    words: { scanned, termOfForm: words.termOfForm },
    tags: { scanned: keyed.tags.scanned, termOfForm: tags.termOfForm },
    counts: countNames(scanned, words),
  };
}

/** The terms that only the rules for names and for emoji let in. */
function countNames({ forms }: Scanned, { keys, termOfForm }: Selection) {
  const [names, emoji] = [new Set<number>(), new Set<number>()];
  termOfForm.forEach((term, form) => {
    if (term < 0 || term >= keys.length) return;
    const kind = forms.kinds[form];
    const isCased = (kind === NAME || kind === LEADING) && /^[A-Z]/.test(forms.spellings[form]);
    if (kind === SIGNED || isCased) names.add(term);
    if (kind === EMOJI) emoji.add(term);
  });
  return { names: names.size, emoji: emoji.size };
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
  return saved.sort((a, b) => ((a[0] === b[0] ? a[1] < b[1] : a[0] < b[0]) ? -1 : 1));
}
