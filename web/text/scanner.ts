import { ShelfwiseError } from "../core/errors.js";
import { checkLimit } from "../core/limits.js";
import type { DocumentObject } from "../core/types.js";
import {
  DIGIT,
  HIGH_SURROGATE,
  JOINER,
  KINDS,
  LETTER,
  SEPARATOR,
  UNSPACED,
  fold,
  kindAt,
  learnKind,
} from "./characters.js";
import { Forms, LONGEST_WORD, hashIn } from "./forms.js";
import { IntList } from "./int-list.js";
import type { Meter, Steps } from "./steps.js";

/** The time of `Intl.Segmenter` grows with the square of its input, so it gets short runs. */
const LONGEST_RUN = 256;
/** Costs in the units of {@link Meter}. */
const SEGMENTER_WORK = 150;
const NEW_FORM_WORK = 100;
const TOKEN_WORK = 20;
const SLICE = 50_000;

let segmenter: Intl.Segmenter | undefined;

/** Every word or tag of some documents, before any is dropped. */
export interface Scanned {
  forms: Forms;
  /** Document `d` has the entries from `offsets[d]` up to `offsets[d + 1]`. */
  offsets: Int32Array;
  /** Twice the form, plus one if it follows the entry before with no punctuation between. */
  entries: Int32Array;
}

export const formOf = (entry: number) => entry >> 1;
export const isAttached = (entry: number) => (entry & 1) === 1;
export const entryOf = (form: number, attached = false) => form * 2 + Number(attached);

/** Reads each document's tokens, or its text if it has none. `spans` gets each word's start and end. */
export function* scanWords(
  documents: readonly DocumentObject[],
  meter: Meter,
  { pairs = false, spans }: { pairs?: boolean; spans?: IntList },
): Steps<Scanned> {
  const scanner = new Scanner(pairs, spans);
  const { forms, entries } = scanner;
  const offsets = new Int32Array(documents.length + 1);
  for (let document = 0; document < documents.length; document++) {
    const { text = "", tokens } = documents[document];
    if (tokens?.length) {
      for (let i = 0; i < tokens.length; i++) {
        if (tokens[i] !== "") entries.push(entryOf(forms.ofToken(tokens[i]), i > 0));
        if (meter.spend(TOKEN_WORK)) yield;
      }
    } else {
      scanner.startDocument();
      for (let position = 0; position < text.length;) {
        position = scanner.scanSlice(text, position);
        if (meter.spend(scanner.work)) yield;
      }
    }
    checkLimit("tokens", entries.length, "words");
    offsets[(meter.done = document + 1)] = entries.length;
  }
  return { forms, offsets, entries: entries.view() };
}

export function* scanTags(documents: readonly DocumentObject[], meter: Meter): Steps<Scanned> {
  const forms = new Forms();
  const entries = new IntList();
  const offsets = new Int32Array(documents.length + 1);
  for (let document = 0; document < documents.length; document++) {
    for (const tag of documents[document].tags ?? []) {
      entries.push(entryOf(forms.ofToken(tag)));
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
  return { forms, offsets, entries: entries.view() };
}

/** Splits text into runs of letters. A run with a digit in it is no word. */
class Scanner {
  readonly forms = new Forms();
  readonly entries = new IntList();
  /** What the last slice cost. */
  work = 0;
  #previousEnd = -2;

  constructor(
    readonly pairs: boolean,
    readonly spans?: IntList,
  ) {}

  startDocument(): void {
    this.#previousEnd = -2;
  }

  /** Reads the words that start in the next stretch of `text`, and returns where it stopped. */
  scanSlice(text: string, from: number): number {
    const kinds = KINDS;
    const { word, spellings } = this.forms;
    const formsBefore = spellings.length;
    const length = text.length;
    const stop = Math.min(length, from + SLICE);
    let segmented = 0;
    let i = from;
    while (i < stop) {
      let unit = text.charCodeAt(i);
      let kind = kinds[unit] || learnKind(unit);
      if (kind === HIGH_SURROGATE) kind = kindAt(text, i);
      if (kind === UNSPACED) {
        const end = this.pairs ? this.#pair(text, i) : this.#segment(text, i);
        segmented += end - i;
        i = end;
        continue;
      }
      if (kind > DIGIT) {
        i++;
        continue;
      }

      const start = i;
      let hash = 0;
      let seen = 0;
      for (; i < length; i++) {
        unit = text.charCodeAt(i);
        if (((unit | 0x20) - 0x61) >>> 0 < 26) {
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
      if ((seen & DIGIT) === 0 && i - start <= LONGEST_WORD) this.#emit(text, start, i, hash);
    }
    const newForms = spellings.length - formsBefore;
    this.work =
      i - from + segmented * (this.pairs ? TOKEN_WORK : SEGMENTER_WORK) + newForms * NEW_FORM_WORK;
    return i;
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

  #emitSlice(text: string, start: number, end: number): void {
    let hash = 0;
    for (let i = start; i < end; i++) {
      hash = hashIn(hash, (this.forms.word[i - start] = text.charCodeAt(i)));
    }
    this.#emit(text, start, end, hash);
  }

  #emit(text: string, start: number, end: number, hash: number): void {
    const gap = start - this.#previousEnd;
    const between = gap === 1 ? text.charCodeAt(start - 1) : 0;
    const attached = gap === 0 || between === 0x20 || between === 0x2d;
    this.entries.push(this.forms.ofWord(end - start, hash) * 2 + (attached ? 1 : 0));
    this.#previousEnd = end;
    this.spans?.push(start);
    this.spans?.push(end);
  }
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
