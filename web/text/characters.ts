import { isAscii } from "./accents.js";

export const LETTER = 1;
export const DIGIT = 2;
/** Part of a word only between letters: an apostrophe, a soft hyphen or a zero-width joiner. */
export const JOINER = 3;
/** A letter of a script that is written without spaces. */
export const UNSPACED = 4;
export const SEPARATOR = 5;
/** The first half of a surrogate pair, whose kind depends on the second. */
export const HIGH_SURROGATE = 6;
/** A separator that ends a sentence or a line. */
export const FULL_STOP = 7;
/** The start of an emoji, or of a sign that has an emoji's form. */
export const PICTURE = 8;

const UNSPACED_LETTER =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー〆ｰﾞﾟ]|\u3099|\u309a/u;
const HAN = /\p{sc=Han}/u;

/** The kind of each UTF-16 code unit, or 0 until `learnKind` has seen it. */
export const KINDS = new Uint8Array(0x10000);

export function learnKind(unit: number): number {
  const isHigh = unit >= 0xd800 && unit < 0xdc00;
  return (KINDS[unit] = isHigh ? HIGH_SURROGATE : classify(String.fromCharCode(unit)));
}

const astralKinds = new Map<number, number>();

/** The kind of the code point at `index`. A lone surrogate is a separator. */
export function kindAt(text: string, index: number): number {
  const point = text.codePointAt(index);
  if (point === undefined) return SEPARATOR;
  if (point <= 0xffff) {
    const kind = KINDS[point] || learnKind(point);
    return kind === HIGH_SURROGATE ? SEPARATOR : kind;
  }
  let kind = astralKinds.get(point);
  if (kind === undefined) astralKinds.set(point, (kind = classify(String.fromCodePoint(point))));
  return kind;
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
  if (HAN.test(character)) return UNSPACED;
  if (/[\p{L}\p{M}]/u.test(character)) return UNSPACED_LETTER.test(character) ? UNSPACED : LETTER;
  if (/\p{Nd}/u.test(character)) return DIGIT;
  if (/[\p{Extended_Pictographic}\p{Regional_Indicator}]/u.test(character)) return PICTURE;
  if ("\n.!?|。！？".includes(character)) return FULL_STOP;
  return "'’\u00ad\u200c\u200d".includes(character) ? JOINER : SEPARATOR;
}
