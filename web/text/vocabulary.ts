import type { DocumentObject } from "../core/types.js";
import { Analyzer } from "./analyzer.js";
import { fold } from "./characters.js";
import { type Corpus, toSequences } from "./corpus.js";
import { IntList } from "./int-list.js";
import { Keys } from "./keys.js";
import { loadLanguages } from "./language.js";
import { type TextSettings, maxWordsOf } from "./options.js";
import { joinPhrases, phraseKey } from "./phrases.js";
import { type SavedVocabulary, checkSavedVocabulary } from "./saved.js";
import { type Scanned, formOf, scanTags, scanWords } from "./scanner.js";
import { type Meter, type Steps, type TextRun, finish, finishAtOnce } from "./steps.js";

/** A word of the vocabulary at `text.slice(start, end)`. */
export interface LocatedWord {
  start: number;
  end: number;
  word: number;
}

/** The words and tags that a model knows, and the way from text to their indices. */
export class Vocabulary {
  /** Each word in its usual spelling, the most widespread first. */
  readonly words: readonly string[];
  readonly tags: readonly string[];
  /** The settings that give this vocabulary again, with the cut-off that was chosen. */
  readonly settings: TextSettings;

  readonly #analyzer: Analyzer;
  readonly #saved: SavedVocabulary;
  readonly #exceptions: Map<string, string>;
  readonly #strengths: Map<string, number>;
  #indices?: Record<"keys" | "words" | "tags", Map<string, number>>;

  constructor(analyzer: Analyzer, saved: SavedVocabulary) {
    ({ words: this.words, tags: this.tags, settings: this.settings } = saved);
    this.#analyzer = analyzer;
    this.#saved = saved;
    this.#exceptions = new Map(saved.exceptions);
    this.#strengths = new Map(saved.phrases.map(([a, b, strength]) => [phraseKey(a, b), strength]));
  }

  /** Checks what `toJSON` gave, and loads its languages. */
  static async load(json: unknown): Promise<Vocabulary> {
    const saved = checkSavedVocabulary(json);
    const languages = await loadLanguages([saved.settings.language].flat());
    return new Vocabulary(new Analyzer(saved.settings, languages, saved.stopWords), saved);
  }

  toJSON(): SavedVocabulary {
    return { ...this.#saved, exceptions: [...this.#exceptions] };
  }

  /** This vocabulary, followed by the words and tags that only `other` has, up to twice `maxWords`. */
  joinedWith(other: Vocabulary): Vocabulary {
    const { keys, tags } = this.#lookUp;
    const room = (size: number) => Math.max(2 * maxWordsOf(this.settings) - size, 0);
    const isNew = (word: number) =>
      !keys.has(other.#saved.keys[word]) && this.wordOf(other.words[word]) === undefined;
    const newWords = [...other.words.keys()].filter(isNew).slice(0, room(keys.size));
    const newTags = other.tags.filter((tag) => !tags.has(tag)).slice(0, room(tags.size));
    if (newWords.length + newTags.length === 0) return this;
    return new Vocabulary(this.#analyzer, {
      ...this.toJSON(),
      keys: [...this.#saved.keys, ...newWords.map((word) => other.#saved.keys[word])],
      words: [...this.words, ...newWords.map((word) => other.words[word])],
      tags: [...this.tags, ...newTags],
    });
  }

  /** Encodes documents as the training documents were. Unknown words and tags are dropped. */
  encode(documents: readonly DocumentObject[], run?: TextRun): Promise<Corpus> {
    return finish((meter) => this.#encode(documents, meter), documents.length, run);
  }

  /** `encode` without pauses, for a few documents. */
  encodeAtOnce(documents: readonly DocumentObject[]): Corpus {
    return finishAtOnce((meter) => this.#encode(documents, meter));
  }

  /** The known words of `text`, in the order of `encode`, with their places. */
  locate(text: string, run?: TextRun): Promise<LocatedWord[]> {
    return finish((meter) => this.#locate(text, meter), 1, run);
  }

  /** The index of the one word or phrase that `spelling` is a form of. */
  wordOf(spelling: string): number | undefined {
    const { keys, words } = this.#lookUp;
    const folded = fold(spelling).trim();
    const parts = folded.split(/[ -]/, 3).map((part) => this.#keyOf(part));
    const key = parts.includes(undefined) || parts.length > 2 ? undefined : parts.join(" ");
    return words.get(spelling) ?? words.get(folded) ?? (key ? keys.get(key) : undefined);
  }

  tagOf(spelling: string): number | undefined {
    return this.#lookUp.tags.get(fold(spelling).trim());
  }

  /** Makes `word` take `key` from now on. For training only. */
  pinKey(word: string, key: string): void {
    const { keys } = this.#lookUp;
    const guess = this.#keyOf(word);
    if (guess === key) return;
    const matters = keys.has(key) || keys.has(guess ?? "") || this.#strengths.size > 0;
    if (matters) this.#exceptions.set(word, key);
  }

  /** Built on first use, since a call that only trains never looks anything up. */
  get #lookUp() {
    const indexed = (names: readonly string[]) => new Map(names.map((name, i) => [name, i]));
    const { keys, words, tags } = this.#saved;
    return (this.#indices ??= { keys: indexed(keys), words: indexed(words), tags: indexed(tags) });
  }

  /** Of the keys that the languages give a folded word, the first that is known. */
  #keyOf(word: string): string | undefined {
    const analyzer = this.#analyzer;
    const keys = analyzer.candidates(word).map((language) => analyzer.keyOf(word, language));
    const isKnown = (key?: string) => key !== undefined && this.#lookUp.keys.has(key);
    return this.#exceptions.get(word) ?? keys.find(isKnown) ?? keys[0];
  }

  *#encode(documents: readonly DocumentObject[], meter: Meter): Steps<Corpus> {
    const words = yield* scanWords(documents, meter, this.settings);
    const { termOfForm } = yield* this.#findWords(words, meter);
    const tags = yield* scanTags(documents, meter);
    const tagOfForm = Int32Array.from(
      tags.forms.spellings,
      (tag) => this.#lookUp.tags.get(tag) ?? -1,
    );
    return {
      documents: documents.length,
      words: yield* toSequences(words, termOfForm, this.words.length, meter),
      tags: yield* toSequences(tags, tagOfForm, this.tags.length, meter),
    };
  }

  *#locate(text: string, meter: Meter): Steps<LocatedWord[]> {
    const spans = new IntList();
    const scanned = yield* scanWords([{ text }], meter, { pairs: this.settings.pairs, spans });
    const { termOfForm, firstPhrase } = yield* this.#findWords(scanned, meter);
    const located: LocatedWord[] = [];
    scanned.entries.forEach((entry, index) => {
      const word = termOfForm[formOf(entry)];
      if (word < 0) return;
      const last = formOf(entry) >= firstPhrase ? index + 1 : index;
      located.push({ start: spans.values[2 * index], end: spans.values[2 * last + 1], word });
    });
    return located;
  }

  *#findWords(scanned: Scanned, meter: Meter) {
    const { spellings, isToken } = scanned.forms;
    const keyOf = (form: number) =>
      isToken.values[form] ? spellings[form] : this.#keyOf(spellings[form]);
    const keys = yield* Keys.of(spellings.length, keyOf, meter);
    const { names } = keys;

    const firstPhrase = spellings.length;
    if (this.#strengths.size > 0) {
      const strengthOf = (a: number, b: number) =>
        this.#strengths.get(phraseKey(names[a], names[b])) ?? 0;
      yield* joinPhrases(scanned, keys, strengthOf, meter);
    }

    // The spelling is the second chance of a token under a model of text, and the other way round.
    const known = this.#lookUp;
    const termOfForm = Int32Array.from(keys.ofForm, (key, form) =>
      key < 0 ? -1 : (known.keys.get(names[key]) ?? known.words.get(spellings[form]) ?? -1),
    );
    return { termOfForm, firstPhrase };
  }
}
