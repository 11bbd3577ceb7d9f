// Gives each written form its key in training, where the whole collection can settle what one word cannot.
import { isAscii } from "./accents.js";
import type { Analyzer } from "./analyzer.js";
import { endsInHangul } from "./characters.js";
import { type Forms, LEADING, NAME, WORD } from "./forms.js";
import { Keys } from "./keys.js";
import { countUsesByLanguage } from "./mixed-languages.js";
import type { Scanned } from "./scanner.js";
import type { Meter, Steps } from "./steps.js";

export interface Stemmed {
  keys: Keys;
  /** The words whose key was settled by the collection, with that key. */
  settled: Map<string, string>;
  /** The stop words that are names at the start of a sentence too. */
  names: Set<string>;
  /** Distinct words that were matched to a spelling with other accents, and that had or were a particle. */
  accents: number;
  particles: number;
}

/** Also rewrites each form's spelling to how it would be shown. */
export function* stemWords(words: Scanned, analyzer: Analyzer, meter: Meter): Steps<Stemmed> {
  const { forms } = words;
  const { spellings, kinds } = forms;
  const languages = analyzer.languages.length;
  const uses = languages > 1 ? yield* countUsesByLanguage(words, analyzer.languages, meter) : [];
  const accented = yield* commonestAccented(forms, analyzer, meter);
  const names = leadingNames(forms, analyzer);
  const shorter = particleEvidence(forms, analyzer);
  const settled = new Map<string, string>();
  const matched = new Set<string>();
  let [row, language, particles] = [0, 0, 0];

  /** A word that several languages could have is stemmed in the one whose documents use it most. */
  function keyOfWord(word: string): string | undefined {
    const candidates = analyzer.candidates(word);
    language = candidates[0];
    for (const other of candidates) if (uses[row + other] > uses[row + language]) language = other;
    const own = analyzer.keyOf(word, language);
    if (own === undefined || (candidates.length === 1 && accented.size + shorter.size === 0))
      return own;

    // Stemmers rely on accents, so "informacion" is stemmed as "información".
    const bare = analyzer.unaccented(word);
    const usual = accented.get(bare);
    if (usual !== undefined && usual !== word) matched.add(word);
    const key =
      settled.get(bare) ??
      shorter.get(own) ??
      (usual === undefined || usual === word ? own : analyzer.keyOf(usual, language));
    if (key !== undefined && (candidates.length > 1 || usual !== undefined || key !== own)) {
      settled.set(bare, key).set(word, key);
    }
    return key;
  }

  function keyOfForm(form: number): string | undefined {
    const [spelling, kind] = [spellings[form], kinds[form]];
    row = form * languages;
    if (analyzer.readsParticles && kind === WORD && analyzer.hasParticle(spelling)) particles++;
    const key = analyzer.keyOfForm(spelling, kind, keyOfWord, names);
    if (key !== undefined) spellings[form] = analyzer.shown(spelling, kind, language);
    return key;
  }
  const keys = yield* Keys.of(spellings.length, keyOfForm, meter);
  return { keys, settled, names, accents: matched.size, particles };
}

/** For each word that is ever written with accents, by its bare letters: its commonest such spelling. */
function* commonestAccented({ spellings, kinds, uses }: Forms, analyzer: Analyzer, meter: Meter) {
  const counts = new Map<string, number>();
  const commonest = new Map<string, string>();
  for (let form = 0; form < spellings.length; form++) {
    const word = spellings[form];
    if (meter.spend(10)) yield;
    if (kinds[form] !== WORD || isAscii(word)) continue;
    const bare = analyzer.unaccented(word);
    if (bare === word || analyzer.isStopWord(word)) continue;
    const count = (counts.get(word) ?? 0) + uses[form];
    counts.set(word, count);
    if (count > (counts.get(commonest.get(bare) ?? "") ?? 0)) commonest.set(bare, word);
  }
  return commonest;
}

/** "Go for beginners" is about Go where the collection mostly writes the word as a name. */
function leadingNames({ spellings, kinds, uses }: Forms, analyzer: Analyzer): Set<string> {
  const votes = new Map<string, number>();
  const vote = (form: number, weight: number) => {
    const word = spellings[form].toLowerCase();
    const sum = votes.get(word);
    if (sum !== undefined) votes.set(word, sum + weight * uses[form]);
  };
  spellings.forEach((spelling, form) => {
    const word = kinds[form] === LEADING && spelling.toLowerCase();
    if (word && analyzer.isStopWord(word)) votes.set(word, -uses[form] / 3);
  });
  for (let form = 0; form < spellings.length && votes.size > 0; form++) {
    if (kinds[form] === NAME) vote(form, 1);
    else if (kinds[form] === WORD && spellings[form].length <= 4) vote(form, -1);
  }
  return new Set([...votes.keys()].filter((word) => (votes.get(word) ?? 0) > 0).sort());
}

/**
 * The keys whose last syllable proves to be a particle, with what is left. 책의 is 책 with one where
 * 책을 occurs. 강의 is a noun of its own where 강의를 does.
 */
function particleEvidence({ spellings, kinds }: Forms, analyzer: Analyzer): Map<string, string> {
  const shorter = new Map<string, string>();
  if (!analyzer.readsParticles) return shorter;
  const isInflected = new Map<string, boolean>();
  spellings.forEach((word, form) => {
    const key = kinds[form] === WORD && endsInHangul(word) && analyzer.keyOf(word, 0);
    if (key) isInflected.set(key, isInflected.get(key) || key !== word);
  });
  for (const [key, inflected] of isInflected) {
    const rest = inflected ? undefined : analyzer.doubtfulKey(key);
    if (rest !== undefined && isInflected.has(rest)) shorter.set(key, rest);
  }
  return shorter;
}
