import { accentRemover } from "./accents.js";
import { endsInHangul, fold, isLongEnough } from "./characters.js";
import { EMOJI, LEADING, SIGNED, TOKEN, WORD } from "./forms.js";
import type { Language } from "./language.js";
import { isNoName } from "./names.js";
import type { TextSettings } from "./options.js";

/** A sign inside a name, a skin tone, or the request to be drawn as an emoji. */
const SIGN_OR_STYLE = /(?!^)[.-]|\ufe0f|\ud83c[\udffb-\udfff]/g;

/** Stop words, and a word's key: the string that all of its forms share. */
export class Analyzer {
  /** A folded word with bare letters, where the settings fold accents. */
  readonly unaccented: (word: string) => string;
  readonly #stem: boolean;
  readonly #stopWords: Set<string>;
  /** The caller's stop words by key, or a banned word would come back in another form. */
  readonly #banned = new Set<string>();
  readonly #scripts: RegExp[];
  readonly #withoutParticles: Language["withoutParticles"];
  readonly #functionWords: ((word: string) => boolean)[];

  /** A saved model gives the `stopWords` that it was trained with. If `verbatim`, no word is dropped. */
  constructor(
    settings: TextSettings,
    readonly languages: readonly Language[],
    readonly stopWords = standardStopWords(settings, languages),
    readonly verbatim = false,
  ) {
    this.#stem = settings.stem;
    this.unaccented = settings.foldAccents
      ? accentRemover(languages.flatMap(({ ownLetters }) => ownLetters ?? []))
      : (word) => word;
    this.#stopWords = new Set([...stopWords, ...stopWords.map(this.unaccented)]);
    this.#scripts = languages.map(({ script = "Latin" }) => new RegExp(`^\\p{sc=${script}}`, "u"));
    const grammars = settings.dropParticles ? languages : [];
    this.#withoutParticles = grammars.find((each) => each.withoutParticles)?.withoutParticles;
    // Pairs of characters are no words, and their endings tell kinds of text apart.
    this.#functionWords =
      stopWords.length > 0 && !settings.pairs
        ? grammars.flatMap(({ isFunctionWord }) => isFunctionWord ?? [])
        : [];

    const own = settings.stopWords;
    if (typeof own === "boolean" || verbatim) return;
    for (const entry of Array.isArray(own) ? own : own.only) {
      const folded = fold(entry).trim();
      const spellings = settings.keepNames ? [folded, unsigned(folded)] : [folded];
      if (settings.foldAccents) spellings.push(this.unaccented(folded));
      for (const words of spellings.map((spelling) => spelling.split(/\s+/))) {
        for (const language of languages.keys()) {
          const keys = words.map((word) => this.#stemIn(language, this.bare(word, language)));
          this.#banned.add(keys.join(" "));
        }
      }
    }
  }

  /** The languages that could have this word, in the caller's order. There is at least one. */
  candidates(word: string): readonly number[] {
    if (this.languages.length === 1) return FIRST;
    const found = [...this.languages.keys()].filter((index) => {
      const { stem, clitics } = this.languages[index];
      return (stem ?? clitics) !== undefined && this.#scripts[index].test(word);
    });
    return found.length > 0 ? found : FIRST;
  }

  /** The folded word without what an apostrophe attaches to it, and without a sure particle. */
  bare(word: string, language: number): string {
    const { clitics } = this.languages[language];
    const bare = clitics && word.includes("'") ? word.replace(clitics, "") : word;
    return this.#withoutParticles?.(bare, "sure") ?? bare;
  }

  /** The key of a folded word, or nothing if the word is dropped. */
  keyOf(word: string, language: number): string | undefined {
    if (this.verbatim) return this.#stemIn(language, this.bare(word, language) || word);
    if (this.isStopWord(word)) return undefined;
    const bare = this.bare(word, language);
    if (!isLongEnough(bare) && !(this.#withoutParticles && endsInHangul(bare))) return undefined;
    if (bare !== word && this.isStopWord(bare)) return undefined;
    return this.#allowed(this.#stemIn(language, bare));
  }

  /**
   * The key of a form of any kind. `keyOfWord` gives a folded word's, and `names` are the stop words
   * that are names at the start of a sentence too.
   */
  keyOfForm(
    spelling: string,
    kind: number,
    keyOfWord: (word: string) => string | undefined,
    names: ReadonlySet<string>,
  ): string | undefined {
    if (kind === WORD) return keyOfWord(spelling);
    if (kind === TOKEN) return spelling;
    if (kind === EMOJI) return this.#allowed(unsigned(spelling) || undefined);
    const word = unsigned(spelling.toLowerCase());
    const isLetters = kind !== SIGNED || !/[^a-z]/.test(word);
    const key = isLetters ? keyOfWord(word) : undefined;
    if (key !== undefined) return key;
    if (isNoName(word) && !this.verbatim) return undefined;
    if (kind === LEADING && this.isStopWord(word) && !names.has(word)) return undefined;
    return this.isBanned(word) || (isLetters && this.isBanned(this.#stemIn(0, word)))
      ? undefined
      : word;
  }

  /** How a form that has a key is shown. A name that only its case tells from a stop word keeps it. */
  shown(spelling: string, kind: number, language: number): string {
    if (kind === WORD) return this.bare(spelling, language);
    if (kind === TOKEN || kind === EMOJI) return spelling;
    const word = spelling.toLowerCase();
    const bare = unsigned(word);
    return bare.length === 1 || (this.isStopWord(bare) && !isNoName(bare)) ? spelling : word;
  }

  /** What a key would be if its end were a particle, which only other words of the text can show. */
  doubtfulKey(key: string): string | undefined {
    const shorter = this.#withoutParticles?.(key, "doubtful");
    return shorter === key ? undefined : shorter;
  }

  /** Whether a folded word has a particle, or is one that no list of stop words holds. */
  hasParticle(word: string): boolean {
    const stripped = this.#withoutParticles?.(word, "likely") ?? word;
    return stripped !== word || (!this.#stopWords.has(word) && this.isStopWord(word));
  }

  get readsParticles(): boolean {
    return this.#withoutParticles !== undefined || this.#functionWords.length > 0;
  }

  isStopWord(word: string): boolean {
    if (this.#stopWords.has(word)) return true;
    for (const isFunctionWord of this.#functionWords) if (isFunctionWord(word)) return true;
    return false;
  }

  isBanned(key: string): boolean {
    return this.#banned.size > 0 && this.#banned.has(key);
  }

  #allowed(key: string | undefined): string | undefined {
    return key === undefined || this.isBanned(key) ? undefined : key;
  }

  #stemIn(language: number, word: string): string {
    const whole = this.#withoutParticles?.(word, "likely") ?? word;
    return this.unaccented((this.#stem && this.languages[language].stem?.(whole)) || whole);
  }
}

const FIRST = [0];

/** One spelling for "COVID-19" and "COVID19", and for all the styles of an emoji. */
export function unsigned(name: string): string {
  return name.replace(SIGN_OR_STYLE, "");
}

export function standardStopWords(
  { stopWords }: TextSettings,
  languages: readonly Language[],
): string[] {
  if (stopWords !== true && !Array.isArray(stopWords)) return [];
  return [...new Set(languages.flatMap((language) => language.stopWords.map(fold)))];
}
