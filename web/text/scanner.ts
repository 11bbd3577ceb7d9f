import { ShelfwiseError } from "../core/errors.js";
import { checkLimit } from "../core/limits.js";
import type { CheckedDocument } from "../contract/documents.js";
import { DIGIT, FULL_STOP, HIGH_SURROGATE, JOINER, KINDS, LETTER, PICTURE } from "./characters.js";
import { SEPARATOR, UNSPACED, fold, kindAt, learnKind } from "./characters.js";
import { EMOJI, Forms, LONGEST_WORD, SIGNED, WORD, hashIn, hashOf } from "./forms.js";
import { IntList } from "./int-list.js";
import { Prose } from "./markup.js";
import { CAPITALISED_NAMES, endOfSignedName, kindByCase } from "./names.js";
import type { Meter, Steps } from "./steps.js";

/** The time of `Intl.Segmenter` grows with the square of its input, so it gets short runs. */
const LONGEST_RUN = 256;
/** Costs in the units of {@link Meter}. */
const SEGMENTER_WORK = 150;
const NEW_FORM_WORK = 100;
const TOKEN_WORK = 20;
const SLICE = 50_000;

/** A flag, or pictures with their joiners and skin tones. "©" and "↔" count only where they ask to be emoji. */
const EMOJI_SEQUENCE =
  /\p{RI}{2}|(?:[\p{Emoji_Presentation}\u2600-\u27bf\u{1f300}-\u{1faff}]|.(?=\ufe0f))(?:[\ufe0f\p{Emoji_Modifier}\u{e0020}-\u{e007f}]|\u200d\p{Extended_Pictographic}){0,12}/uy;

const NET = hashOf("net");
const [GO, LESS, MAKE, WILL] = CAPITALISED_NAMES.map((name) => hashOf(name.toLowerCase()));

let segmenter: Intl.Segmenter | undefined;

/** Every word or tag of some documents, before any is dropped. */
export interface Scanned {
  forms: Forms;
  /** Document `d` has the entries from `offsets[d]` up to `offsets[d + 1]`. */
  offsets: Int32Array;
  /** Four times the form, plus `LEADS` and `ATTACHED`. cpp/text/sequences.h reads them too. */
  entries: Int32Array;
  /** The documents that had markup or an address. */
  markup: number;
}

/** The word follows the one before with no punctuation between. */
export const ATTACHED = 1;
/** The word is the first of a sentence or a line. */
export const LEADS = 2;

export const formOf = (entry: number) => entry >> 2;
export const isAttached = (entry: number) => (entry & ATTACHED) !== 0;
export const entryOf = (form: number, flags = 0) => (form << 2) | flags;

export interface ScanSettings {
  pairs?: boolean;
  stripMarkup?: boolean;
  keepNames?: boolean;
  keepEmoji?: boolean;
  readTitles?: boolean;
  /** Keeps numbers, and any word with a digit. */
  verbatim?: boolean;
}

/** Reads each document's tokens, or its text if it has none. `spans` gets each word's start and end. */
export function* scanWords(
  documents: readonly CheckedDocument[],
  meter: Meter,
  settings: ScanSettings,
  spans?: IntList,
): Steps<Scanned> {
  const scanner = new Scanner(settings, spans);
  const { forms, entries } = scanner;
  const offsets = new Int32Array(documents.length + 1);
  let markup = 0;
  for (let document = 0; document < documents.length; document++) {
    const { text: written = "", tokens, isTitleOnly } = documents[document];
    if (tokens?.length) {
      for (let i = 0; i < tokens.length; i++) {
        if (tokens[i] !== "") scanner.push(forms.ofToken(tokens[i]), i > 0 ? ATTACHED : 0);
        if (meter.spend(TOKEN_WORK)) yield;
      }
    } else if (!isTitleOnly || settings.readTitles) {
      const prose = settings.stripMarkup ? new Prose(written) : undefined;
      const text = prose?.text ?? written;
      if (meter.spend(TOKEN_WORK + written.length - text.length)) yield;
      scanner.startDocument();
      for (let position = 0; position < text.length;) {
        position = scanner.scanSlice(text, position);
        if (meter.spend(scanner.work)) yield;
      }
      if (prose?.hadMarkup) {
        markup++;
        for (let at = 2 * offsets[document]; spans && at < spans.length; at++) {
          spans.values[at] = prose.origin(spans.values[at], at % 2 === 1);
        }
      }
    }
    checkLimit("tokens", entries.length, "words");
    offsets[(meter.done = document + 1)] = entries.length;
  }
  return { forms, offsets, entries: entries.view(), markup };
}

export function* scanTags(documents: readonly CheckedDocument[], meter: Meter): Steps<Scanned> {
  const forms = new Forms();
  const entries = new IntList();
  const offsets = new Int32Array(documents.length + 1);
  for (let document = 0; document < documents.length; document++) {
    for (const tag of documents[document].tags ?? []) {
      const form = forms.ofToken(tag);
      forms.uses.values[form]++;
      entries.push(entryOf(form));
      if (meter.spend(TOKEN_WORK)) yield;
    }
    checkLimit("tokens", entries.length, "tags");
    offsets[document + 1] = entries.length;
  }
  const { spellings } = forms;
  for (let form = 0; form < spellings.length; form++) {
    if (meter.spend(NEW_FORM_WORK + spellings[form].length)) yield;
    spellings[form] = fold(spellings[form]).trim();
  }
  return { forms, offsets, entries: entries.view(), markup: 0 };
}

/** Splits text into runs of letters. A run with a digit in it is no word, unless it is a name. */
class Scanner {
  readonly forms = new Forms();
  readonly entries = new IntList();
  /** What the last slice cost. */
  work = 0;
  readonly pairs: boolean;
  readonly #keepsNames: boolean;
  readonly #keepsEmoji: boolean;
  readonly #keepsNumbers: boolean;
  #previousEnd = -2;
  /** `LEADS` or 0, for the next word. */
  #leads = LEADS;

  constructor(
    { pairs = false, keepNames = false, keepEmoji = false, verbatim = false }: ScanSettings,
    readonly spans?: IntList,
  ) {
    this.pairs = pairs;
    this.#keepsNames = keepNames;
    this.#keepsEmoji = keepEmoji;
    this.#keepsNumbers = verbatim;
  }

  startDocument(): void {
    this.#previousEnd = -2;
    this.#leads = LEADS;
  }

  push(form: number, flags: number): void {
    this.forms.uses.values[form]++;
    this.entries.push(entryOf(form, flags));
  }

  /** Reads the words that start in the next stretch of `text`, and returns where it stopped. */
  scanSlice(text: string, from: number): number {
    const kinds = KINDS;
    const { word, spellings } = this.forms;
    const keepsNames = this.#keepsNames;
    const formsBefore = spellings.length;
    const length = text.length;
    const stop = Math.min(length, from + SLICE);
    let segmented = 0;
    let i = from;
    while (i < stop) {
      let unit = text.charCodeAt(i);
      let kind = kinds[unit] || learnKind(unit);
      if (kind === SEPARATOR) {
        i++;
        continue;
      }
      if (kind === HIGH_SURROGATE) kind = kindAt(text, i);
      if (kind === UNSPACED) {
        const end = this.pairs ? this.#pair(text, i) : this.#segment(text, i);
        segmented += end - i;
        i = end;
        continue;
      }
      if (kind > DIGIT) {
        if (kind === FULL_STOP) this.#leads = LEADS;
        i = kind === PICTURE && this.#keepsEmoji ? this.#emoji(text, i) : i + 1;
        continue;
      }

      const start = i;
      let hash = 0;
      let seen = 0;
      /** The bits of the ASCII letters: 0x40 if there is one, and 0x20 if one is in lower case. */
      let letters = 0;
      for (; i < length; i++) {
        unit = text.charCodeAt(i);
        if (((unit | 0x20) - 0x61) >>> 0 < 26) {
          letters |= unit;
          unit |= 0x20;
        } else {
          kind = kinds[unit] || learnKind(unit);
          if (kind === SEPARATOR && (unit & 0xfc00) !== 0xdc00) break;
          kind = kindInWord(text, i, kind);
          if (kind > DIGIT) break;
          seen |= kind;
        }
        word[(i - start) & (LONGEST_WORD - 1)] = unit;
        hash = hashIn(hash, unit);
      }
      if (i - start > LONGEST_WORD) continue;
      if (keepsNames && letters !== 0) {
        const mayBeSigned = seen !== 0 || (unit !== 0x20 && isSign(text, i, unit));
        const mayBeCased =
          i - start <= 4 &&
          ((letters & 0x20) === 0 ||
            hash === GO ||
            hash === LESS ||
            hash === MAKE ||
            hash === WILL);
        if (mayBeSigned || mayBeCased || hash === NET) {
          const end = this.#name(text, start, i, mayBeSigned, mayBeCased && seen === 0);
          if (end > 0) {
            i = end;
            continue;
          }
        }
      }
      if ((seen & DIGIT) === 0 || this.#keepsNumbers) this.#emit(text, start, i, hash, WORD);
    }
    const newForms = spellings.length - formsBefore;
    this.work =
      i - from + segmented * (this.pairs ? TOKEN_WORK : SEGMENTER_WORK) + newForms * NEW_FORM_WORK;
    return i;
  }

  /** Reads the name that starts with the word from `start` to `end`. Returns its end, or 0 if it is none. */
  #name(text: string, start: number, end: number, maySign: boolean, mayCase: boolean): number {
    const signedEnd = maySign ? endOfSignedName(text, start) : 0;
    if (signedEnd > 0) return this.#emitSlice(text, start, signedEnd, SIGNED);
    if (start > 0 && text[start - 1] === "." && /^net$/i.test(text.slice(start, end))) {
      const isAlone = start < 2 || (text[start - 2] !== "." && kindAt(text, start - 2) > DIGIT);
      if (isAlone) return this.#emitSlice(text, start - 1, end, SIGNED);
    }
    if (!mayCase || (end - start === 1 && "AI".includes(text[start]))) return 0;
    if (end - start === 4 && text.charCodeAt(end - 1) < 0x60) return 0;
    const kind = text.charCodeAt(start) < 0x60 && kindByCase(text, start, end, this.#leads !== 0);
    return kind ? this.#emitSlice(text, start, end, kind) : 0;
  }

  #emoji(text: string, start: number): number {
    EMOJI_SEQUENCE.lastIndex = start;
    if (!EMOJI_SEQUENCE.test(text)) return start + 1;
    return this.#emitSlice(text, start, EMOJI_SEQUENCE.lastIndex, EMOJI);
  }

  /** Reads the run of an unspaced script at `start`, and returns where it stopped. */
  #segment(text: string, start: number): number {
    let end = start;
    while (end - start < LONGEST_RUN && kindAt(text, end) === UNSPACED) {
      end += KINDS[text.charCodeAt(end)] === UNSPACED ? 1 : 2;
    }
    const isCut = kindAt(text, end) === UNSPACED;
    for (const { index, segment } of wordSegmenter().segment(text.slice(start, end))) {
      const from = start + index;
      // The cut may have split the last word, so the next run starts with it.
      if (isCut && index > 0 && from + segment.length === end) return from;
      if (segment.length <= LONGEST_WORD) this.#emitSlice(text, from, from + segment.length);
    }
    return end;
  }

  /** Joins the unspaced letter at `start` to the character after it, and to one before that begins no pair. */
  #pair(text: string, start: number): number {
    const widthAt = (index: number) => ((text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1);
    const isVisible = (index: number) => text.charCodeAt(index) > 0x20 && text[index] !== "\u3000";
    const next = start + widthAt(start);
    const before = start > 1 && widthAt(start - 2) === 2 ? start - 2 : start - 1;
    if (isVisible(before) && kindAt(text, before) !== UNSPACED) this.#emitSlice(text, before, next);
    this.#emitSlice(text, start, isVisible(next) ? next + widthAt(next) : next);
    return next;
  }

  #emitSlice(text: string, start: number, end: number, kind = WORD): number {
    let hash = 0;
    for (let i = start; i < end; i++) {
      hash = hashIn(hash, (this.forms.word[i - start] = text.charCodeAt(i)));
    }
    this.#emit(text, start, end, hash, kind);
    return end;
  }

  #emit(text: string, start: number, end: number, hash: number, kind: number): void {
    const gap = start - this.#previousEnd;
    const between = gap === 1 ? text.charCodeAt(start - 1) : 0;
    const attached = gap === 0 || between === 0x20 || between === 0x2d;
    this.push(this.forms.ofWord(end - start, hash, kind), this.#leads | (attached ? ATTACHED : 0));
    this.#previousEnd = end;
    this.#leads = 0;
    this.spans?.push(start);
    this.spans?.push(end);
  }
}

/** Whether `unit`, which ends a word at `index`, may carry it on as in "C#", "Node.js" or "GPT-4". */
function isSign(text: string, index: number, unit: number): boolean {
  if (unit === 0x2b || unit === 0x23) return true;
  if ((unit !== 0x2d && unit !== 0x2e) || index + 1 >= text.length) return false;
  const next = text.charCodeAt(index + 1);
  return unit === 0x2d ? next >= 0x30 && next <= 0x39 : next > 0x40;
}

/** Settles the kinds that depend on a neighbour, for a code unit after a word's first. */
function kindInWord(text: string, index: number, kind: number): number {
  if (kind === JOINER) return kindAt(text, index + 1) === LETTER ? LETTER : SEPARATOR;
  if (kind === HIGH_SURROGATE) return kindAt(text, index);
  if (kind !== SEPARATOR) return kind;
  const endsPair = KINDS[text.charCodeAt(index - 1)] === HIGH_SURROGATE;
  return endsPair ? LETTER : SEPARATOR;
}

function wordSegmenter(): Intl.Segmenter {
  if (!("Segmenter" in Intl)) {
    throw new ShelfwiseError(
      "unsupported",
      "This browser has no Intl.Segmenter to split Japanese, Chinese or Thai text. Give `tokens` instead of `text`.",
    );
  }
  // The script picks the dictionary. The locale is fixed only so that the device's cannot matter.
  return (segmenter ??= new Intl.Segmenter("en", { granularity: "word" }));
}
