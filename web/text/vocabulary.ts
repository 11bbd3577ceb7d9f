import type { CheckedDocument } from "../contract/documents.js";
import { Analyzer } from "./analyzer.js";
import { fold } from "./characters.js";
import { Keys } from "./keys.js";
import { Lexicon } from "./lexicon.js";
import type { TextSettings } from "./options.js";
import { joinPhrases, phraseKey } from "./phrases.js";
import { type Used, keepUsed } from "./pruning.js";
import type { SavedVocabulary } from "./saved.js";
import { type Scanned, type Scanner, formOf, isAttached, scanTags, scanWords } from "./scanner.js";
import { Meter, type Steps, type TextRun, finishAtOnce } from "./steps.js";

/** A word of the vocabulary at `text.slice(start, end)`. */
export interface LocatedWord {
  start: number;
  end: number;
  word: number;
  /** Whether no more than a space or a hyphen lies between the located word before and this one. */
  attached: boolean;
}

export interface QueryWord {
  spelling: string;
  /** Its index, if the vocabulary has it. */
  word?: number;
  isStopWord: boolean;
}

/** Scanned words or tags, with the term of each form: −1 if it is dropped, and past the last term if unknown. */
export interface Matched {
  scanned: Scanned;
  termOfForm: Int32Array;
}

/** The words and tags that a model knows, and the way from text to their indices. It never changes. */
export class Vocabulary {
  /** Each word in its usual spelling. */
  readonly words: readonly string[];
  readonly tags: readonly string[];
  /** The settings that give this vocabulary again, with the languages and the cut-off that were chosen. */
  readonly settings: TextSettings;
  readonly analyzer: Analyzer;

  readonly #saved: SavedVocabulary;
  readonly #strengths: Map<string, number>;
  #lexicon?: Lexicon;
  #alphabet?: { spelling: string; word: number }[];

  constructor(
    analyzer: Analyzer,
    saved: SavedVocabulary,
    readonly scanner: Scanner,
  ) {
    ({ words: this.words, tags: this.tags, settings: this.settings } = saved);
    this.analyzer = analyzer;
    this.#saved = saved;
    this.#strengths = new Map(saved.phrases.map(([a, b, strength]) => [phraseKey(a, b), strength]));
  }

  toJSON(): SavedVocabulary {
    return this.#saved;
  }

  /** Built on first use, since a call that only trains never looks anything up. */
  get lexicon(): Lexicon {
    return (this.#lexicon ??= new Lexicon(this.analyzer, this.#saved));
  }

  /** A vocabulary with more words and tags after these. It takes over the tables, which are slow to build. */
  extendedTo(saved: SavedVocabulary): Vocabulary {
    const longer = new Vocabulary(this.analyzer, saved, this.scanner);
    longer.#lexicon = this.#lexicon?.extend(saved);
    this.#lexicon = undefined;
    return longer;
  }

  /** An empty vocabulary of the same languages that keeps stop words, single letters and numbers. */
  verbatim({ stem = this.settings.stem } = {}): Vocabulary {
    const settings = { ...this.settings, stem, phrases: false, maxWords: undefined };
    const { languages, stopWords } = this.analyzer;
    const empty = {
      keys: [],
      words: [],
      tags: [],
      phrases: [],
      exceptions: [],
      names: [],
      passages: [],
    };
    const saved = { ...this.#saved, ...empty, settings, verbatim: true };
    return new Vocabulary(new Analyzer(settings, languages, stopWords, true), saved, this.scanner);
  }

  /**
   * Drops the words and tags that are not `used`, and sorts the rest. The first `fixed` keep their
   * places, and are blanked if unused. `newWord` and `newTag` give each old index its new one, or −1.
   */
  keeping(used: Used, fixed = { words: 0, tags: 0 }) {
    const { saved, newWord, newTag } = keepUsed(this.#saved, used, fixed);
    const vocabulary =
      saved === this.#saved ? this : new Vocabulary(this.analyzer, saved, this.scanner);
    return { vocabulary, newWord, newTag };
  }

  /** The index of the one word or phrase that `spelling` is a form of. */
  wordOf(spelling: string): number | undefined {
    return this.lexicon.wordOf(spelling);
  }

  tagOf(spelling: string): number | undefined {
    return this.lexicon.tags.get(fold(spelling).trim());
  }

  /** Every word of a short text, known or not. People type names in lower case, so "r" finds R. */
  wordsOfQuery(text: string): QueryWord[] {
    const settings = { ...this.settings, numbers: true };
    const scanned = finishAtOnce((meter) => scanWords(this.scanner, [{ text }], settings, meter));
    const termOfForm = finishAtOnce((meter) => this.#match(scanned, meter));
    return Array.from(scanned.entries, formOf).flatMap((form) => {
      const spelling = scanned.forms.spellings[form];
      const word = this.#isWord(termOfForm[form]) ? termOfForm[form] : this.wordOf(spelling);
      return spelling ? { spelling, word, isStopWord: this.analyzer.isStopWord(spelling) } : [];
    });
  }

  /** The words whose usual spelling starts with `prefix`, whatever the case and accents. */
  wordsStartingWith(prefix: string): number[] {
    const plain = (spelling: string) => this.analyzer.unaccented(fold(spelling));
    const alphabet = (this.#alphabet ??= this.words
      .map((spelling, word) => ({ spelling: plain(spelling), word }))
      .sort((a, b) => (a.spelling < b.spelling ? -1 : 1)));
    const start = plain(prefix);
    let [low, high] = [0, alphabet.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (alphabet[middle].spelling < start) low = middle + 1;
      else high = middle;
    }
    const found: number[] = [];
    while (start && alphabet[low]?.spelling.startsWith(start)) found.push(alphabet[low++].word);
    return found;
  }

  /** The known words of `text`, in order, with their places in it. */
  async locate(text: string, run?: TextRun): Promise<LocatedWord[]> {
    return (await this.locateAll([text], run))[0];
  }

  /** It reports no progress, as it serves a call's later phases. */
  locateAll(texts: readonly string[], run?: TextRun): Promise<LocatedWord[][]> {
    const meter = new Meter(run);
    return meter.finish(this.#locate(texts, meter));
  }

  scan(documents: readonly CheckedDocument[], meter: Meter, spans = false): Steps<Scanned> {
    return scanWords(
      this.scanner,
      documents,
      { ...this.settings, numbers: this.#saved.verbatim, spans },
      meter,
    );
  }

  /** Scans documents as the training documents were, unless their `words` are scanned already. */
  *read(documents: readonly CheckedDocument[], meter: Meter, words?: Scanned) {
    const scanned = words ?? (yield* this.scan(documents, meter));
    const termOfForm = yield* this.#match(scanned, meter);
    const tags = yield* scanTags(this.scanner, documents, meter);
    const tagOfForm = Int32Array.from(
      tags.forms.spellings,
      (tag) => this.lexicon.tags.get(tag) ?? -1,
    );
    return { words: { scanned, termOfForm }, tags: { scanned: tags, termOfForm: tagOfForm } };
  }

  #isWord(term: number): boolean {
    return term >= 0 && term < this.words.length;
  }

  *#locate(texts: readonly string[], meter: Meter): Steps<LocatedWord[][]> {
    const documents = texts.map((text) => ({ text }));
    const scanned = yield* this.scan(documents, meter, true);
    const { forms, offsets, spans } = scanned;
    const firstPhrase = forms.spellings.length;
    const unjoined = scanned.entries.slice();
    const termOfForm = yield* this.#match(scanned, meter);

    const located = texts.map((): LocatedWord[] => []);
    for (const [document, words] of located.entries()) {
      let previous = -2;
      for (let at = offsets[document]; at < offsets[document + 1]; at++) {
        const form = formOf(scanned.entries[at]);
        if (!this.#isWord(termOfForm[form])) continue;
        const attached = previous === at - 1 && isAttached(unjoined[at]);
        previous = form >= firstPhrase ? at + 1 : at;
        const [start, end] = [spans[2 * at], spans[2 * previous + 1]];
        words.push({ start, end, word: termOfForm[form], attached });
      }
      if (meter.spend(20 * words.length)) yield;
    }
    return located;
  }

  /** Joins the phrases of `scanned`, and gives each form its word. */
  *#match(scanned: Scanned, meter: Meter): Steps<Int32Array> {
    const { spellings, kinds } = scanned.forms;
    const { lexicon } = this;
    const keyOf = (form: number) => lexicon.keyOfForm(spellings[form], kinds[form]);
    const keys = yield* Keys.of(spellings.length, keyOf, meter);
    const { names } = keys;

    if (this.#strengths.size > 0) {
      const strengthOf = (a: number, b: number) =>
        this.#strengths.get(phraseKey(names[a], names[b])) ?? 0;
      yield* joinPhrases(scanned, keys, strengthOf, meter);
    }
    // The spelling is the second chance of a token under a model of text, and the other way round.
    return Int32Array.from(keys.ofForm, (key, form) =>
      key < 0
        ? -1
        : (lexicon.keys.get(names[key]) ?? lexicon.words.get(spellings[form]) ?? this.words.length),
    );
  }
}
