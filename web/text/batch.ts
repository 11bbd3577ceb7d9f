import { ShelfwiseError } from "../core/errors.js";
import { EMOJI_PART, MARKED, SEPARATOR, START, TOKEN_PART, UNSPACED } from "./characters.js";
import { classOf, isUnspacedAt } from "./characters.js";
import type { Meter, Steps } from "./steps.js";

/** The time of `Intl.Segmenter` grows with the square of its input, so it gets short runs. */
const LONGEST_RUN = 256;
/** In the units of {@link Meter}. */
const SEGMENTER_WORK = 150;
/** C++ reads whole blocks, and so this far past the end. */
const MARGIN = 16;
const SLICE = 20_000;

/** A flag, or pictures with their joiners and skin tones. "©" and "↔" count only where they ask to be emoji. */
const EMOJI =
  /\p{RI}{2}|(?:[\p{Emoji_Presentation}\u2600-\u27bf\u{1f300}-\u{1faff}]|.(?=\ufe0f))(?:[\ufe0f\p{Emoji_Modifier}\u{e0020}-\u{e007f}]|\u200d\p{Extended_Pictographic}){0,12}/uy;

const encoder = new TextEncoder();
let segmenter: Intl.Segmenter | undefined;

/**
 * Documents as the bytes that cpp/text/scanner.h reads. All that takes Unicode's tables is settled
 * here: each character's class, where emoji lie, and where unspaced scripts are split.
 */
export class Batch {
  /** Where each document ends. */
  ends: number[] = [];
  length = 0;
  #bytes = new Uint8Array(0);
  #segmented = 0;

  constructor(
    readonly pairs: boolean,
    readonly keepsEmoji: boolean,
  ) {}

  /** The bytes, four to a number. */
  get text(): Int32Array {
    this.#reserve(MARGIN);
    return new Int32Array(this.#bytes.buffer, 0, Math.ceil((this.length + MARGIN) / 4));
  }

  clear(): void {
    this.ends = [];
    this.length = 0;
  }

  /** Adds a text if it is all ASCII, which is many times faster, and says whether it was. */
  addAscii(text: string): boolean {
    this.#reserve(text.length);
    const room = this.#bytes.subarray(this.length, this.length + text.length);
    if (encoder.encodeInto(text, room).read !== text.length) return false;
    this.length += text.length;
    return true;
  }

  *addText(text: string, meter: Meter): Steps {
    for (let at = 0; at < text.length;) {
      const from = at;
      this.#segmented = 0;
      at = this.#addSlice(text, from);
      if (meter.spend(2 * (at - from) + SEGMENTER_WORK * this.#segmented)) yield;
    }
  }

  addToken(token: string): void {
    this.#reserve(3 * token.length);
    this.#addPart(token, 0, token.length, MARKED | TOKEN_PART);
  }

  #addSlice(text: string, from: number): number {
    const stop = Math.min(text.length, from + SLICE);
    this.#reserve(3 * (stop - from + LONGEST_RUN + 2));
    const bytes = this.#bytes;
    let at = from;
    while (at < stop) {
      const unit = text.charCodeAt(at);
      if (unit < 128) {
        bytes[this.length++] = unit;
        at++;
        continue;
      }
      const point = text.codePointAt(at) ?? unit;
      let type = classOf(point);
      let end = at + (point > 0xffff ? 2 : 1);
      if ((type & 7) === UNSPACED && !this.pairs) {
        at = this.#addRun(text, at, type);
        continue;
      }
      if ((type & 7) === EMOJI_PART) {
        EMOJI.lastIndex = at;
        if (this.keepsEmoji && EMOJI.test(text)) end = EMOJI.lastIndex;
        else type = MARKED | SEPARATOR;
      }
      this.#addPart(text, at, end, type);
      at = end;
    }
    return at;
  }

  /** Adds the words of the run of an unspaced script at `start`, and returns where it stopped. */
  #addRun(text: string, start: number, type: number): number {
    let end = start;
    while (end - start < LONGEST_RUN && isUnspacedAt(text, end)) {
      end += (text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1;
    }
    this.#segmented += end - start;
    const isCut = isUnspacedAt(text, end);
    for (const { index, segment } of wordSegmenter().segment(text.slice(start, end))) {
      const from = start + index;
      // The cut may have split the last word, so the next run starts with it.
      if (isCut && index > 0 && from + segment.length === end) return from;
      this.#addPart(text, from, from + segment.length, type);
    }
    return end;
  }

  #addPart(text: string, start: number, end: number, type: number): void {
    const bytes = this.#bytes;
    for (let at = start; at < end; at++, this.length += 3) {
      const unit = text.charCodeAt(at);
      bytes[this.length] = at === start ? type | START : type;
      bytes[this.length + 1] = unit >> 8;
      bytes[this.length + 2] = unit;
    }
  }

  #reserve(more: number): void {
    if (this.length + more <= this.#bytes.length) return;
    const larger = new Uint8Array(4 * Math.ceil((2 * this.length + more) / 4));
    larger.set(this.#bytes.subarray(0, this.length));
    this.#bytes = larger;
  }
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
