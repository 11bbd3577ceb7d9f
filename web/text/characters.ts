import { isAscii } from "./accents.js";

// The classes of character, and their flags. cpp/text/characters.h describes them.
export const SEPARATOR = 0;
const LETTER = 1;
const DIGIT = 2;
const JOINER = 3;
const FULL_STOP = 4;
export const UNSPACED = 5;
/** From `classAt`, a character that may start an emoji. */
export const EMOJI_PART = 6;
export const TOKEN_PART = 7;
const UPPER = 8;
const LOWER = 16;
export const START = 32;
/** Set on every class here: it tells C++ that the byte is not ASCII. */
export const MARKED = 128;

const UNSPACED_LETTER =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー〆ｰﾞﾟ]|\u3099|\u309a/u;
const HAN = /\p{sc=Han}/u;

/** Each is 0 until it has been asked for. */
const classes = new Uint8Array(0x10000);
const astralClasses = new Map<number, number>();

/** The class and flags of a code point outside ASCII. A lone surrogate is a separator. */
export function classOf(point: number): number {
  if (point <= 0xffff) return (classes[point] ||= MARKED | classify(String.fromCharCode(point)));
  let found = astralClasses.get(point);
  if (!found) astralClasses.set(point, (found = MARKED | classify(String.fromCodePoint(point))));
  return found;
}

export function isUnspacedAt(text: string, index: number): boolean {
  return (classOf(text.codePointAt(index) ?? 0) & 7) === UNSPACED;
}

/** Whether most of some evenly spread texts have a script that is written without spaces. */
export function areMostlyUnspaced(texts: readonly string[]): boolean {
  const step = Math.ceil(texts.length / 200);
  const sample = texts.filter((text, index) => index % step === 0 && text !== "");
  return (
    2 * sample.filter((text) => UNSPACED_LETTER.test(text.slice(0, 500))).length > sample.length
  );
}

/** The one form of all the ways to write a word: NFKC, in lower case. */
export function fold(word: string): string {
  if (isAscii(word)) return word.toLowerCase();
  return word
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[’ʼ]/g, "'")
    .replace(/\u00ad|(?<=i)\u0307/g, "");
}

/** Whether a folded word can carry meaning: two characters, or one Han character. */
export function isLongEnough(word: string): boolean {
  return word.length > 2 || [...word].length === 2 || HAN.test(word);
}

function classify(character: string): number {
  // Variation selectors are marks, but follow emoji far more often than letters.
  if (/\p{Variation_Selector}|\p{Me}/u.test(character)) return SEPARATOR;
  if (HAN.test(character)) return UNSPACED | LOWER;
  if (/[\p{L}\p{M}]/u.test(character)) {
    if (UNSPACED_LETTER.test(character)) return UNSPACED | LOWER;
    return LETTER | (/\p{Lu}/u.test(character) ? UPPER : /\p{L}/u.test(character) ? LOWER : 0);
  }
  if (/\p{Nd}/u.test(character)) return DIGIT;
  if (/[\p{Extended_Pictographic}\p{Regional_Indicator}]/u.test(character)) return EMOJI_PART;
  if ("。！？".includes(character)) return FULL_STOP;
  return "’\u00ad\u200c\u200d".includes(character) ? JOINER : SEPARATOR;
}

export const endsInHangul = (word: string) => /[\uac00-\ud7a3]$/.test(word);
