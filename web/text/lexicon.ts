import { type Analyzer, unsigned } from "./analyzer.js";
import { fold } from "./characters.js";
import type { SavedVocabulary } from "./saved.js";

function indexed(names: readonly string[], indices = new Map<string, number>(), from = 0) {
  // An empty name holds the place of a word that was removed.
  for (let i = from; i < names.length; i++) if (names[i] !== "") indices.set(names[i], i);
  return indices;
}

/** In an order that tells nothing. */
export const sortedExceptions = (exceptions: Iterable<[string, string]>) =>
  [...exceptions].sort(([a], [b]) => (a < b ? -1 : 1));

/** A vocabulary's look-up tables, and the way from a word to its key once training is over. */
export class Lexicon {
  readonly keys: Map<string, number>;
  readonly tags: Map<string, number>;
  /** By bare letters: the words whose key cannot be worked out from the word alone. */
  readonly exceptions: Map<string, string>;
  readonly #names: ReadonlySet<string>;
  #words?: Map<string, number>;

  constructor(
    readonly analyzer: Analyzer,
    private saved: SavedVocabulary,
  ) {
    this.keys = indexed(saved.keys);
    this.tags = indexed(saved.tags);
    this.exceptions = new Map(saved.exceptions);
    this.#names = new Set(saved.names);
  }

  /** The words by their usual spelling. */
  get words(): Map<string, number> {
    return (this.#words ??= indexed(this.saved.words));
  }

  /** The keys that a folded word could have, the likeliest first. None if it is dropped. */
  guesses(word: string, moreExceptions?: ReadonlyMap<string, string>): string[] {
    const { analyzer } = this;
    const keysOf = (spelling: string) =>
      analyzer.candidates(spelling).flatMap((language) => analyzer.keyOf(spelling, language) ?? []);
    const keys = keysOf(word);
    if (keys.length === 0) return keys;
    const bare = analyzer.unaccented(word);
    const exception = this.exceptions.get(bare) ?? moreExceptions?.get(bare);
    if (exception !== undefined) return [exception];
    const shorter = analyzer.doubtfulKey(keys[0]);
    return [...(bare === word ? [] : keysOf(bare)), ...keys, ...(shorter ? [shorter] : [])];
  }

  /** Of the keys that a folded word could have, the first that is known. */
  readonly keyOfWord = (word: string): string | undefined => {
    const keys = this.guesses(word);
    return keys.find((key) => this.keys.has(key)) ?? keys[0];
  };

  keyOfForm(spelling: string, kind: number, keyOfWord = this.keyOfWord): string | undefined {
    return this.analyzer.keyOfForm(spelling, kind, keyOfWord, this.#names);
  }

  /** Makes `word` take `key` from now on, unless it would anyway or neither key could ever count. */
  pin(word: string, key: string): void {
    const guess = this.keyOfWord(word);
    if (guess === key || guess === undefined) return;
    if (this.keys.has(key) || this.keys.has(guess) || this.saved.phrases.length > 0) {
      this.exceptions.set(this.analyzer.unaccented(word), key);
    }
  }

  /** Takes in what `longer` has after the end of each list. */
  extend(longer: SavedVocabulary): this {
    indexed(longer.keys, this.keys, this.saved.keys.length);
    indexed(longer.tags, this.tags, this.saved.tags.length);
    if (this.#words) indexed(longer.words, this.#words, this.saved.words.length);
    for (const [word, key] of longer.exceptions) this.exceptions.set(word, key);
    this.saved = longer;
    return this;
  }

  /** The index of the one word or phrase that `spelling` is a form of. */
  wordOf(spelling: string): number | undefined {
    const { keys, words, saved } = this;
    const folded = fold(spelling).trim();
    const parts = folded.split(/[ -]/, 3).map(this.keyOfWord);
    const key = parts.includes(undefined) || parts.length > 2 ? undefined : parts.join(" ");
    const word = words.get(spelling) ?? words.get(folded) ?? (key ? keys.get(key) : undefined);
    if (word !== undefined) return word;
    // A name, whatever its case and signs: "r", "go", "COVID19".
    const name = keys.get(unsigned(folded));
    const isName = name !== undefined && unsigned(fold(saved.words[name])) === unsigned(folded);
    return isName ? name : undefined;
  }
}
