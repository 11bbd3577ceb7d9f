// Names that the plain rules would lose: those with digits or signs, and those that only their case
// tells from a stop word or a stray letter.
import { LEADING, NAME, WORD } from "./forms.js";

const SIGNED_NAME = new RegExp(
  [
    String.raw`(?![ij]\+)[A-Za-z]{1,20}\+\+(?![A-Za-z+])`,
    String.raw`(?:[A-Z]\.){2,4}(?![A-Za-z])`,
    `(?:${[
      "[A-Za-z]#",
      String.raw`[A-Za-z]{1,20}\.NET`,
      String.raw`(?:[Aa]sp|ASP|[Vv]b|VB|[Aa]do|ADO)\.[Nn]et`,
      String.raw`[A-Za-z][A-Za-z\d]{0,20}\.(?:[Jj]s|JS)`,
      String.raw`(?:[A-Za-z]{2,12}|[A-Z])-\d{1,3}(?:\.\d)?[a-rt-z]?(?![-/:.,]\d)`,
      String.raw`[A-Za-z]{1,12}\d{1,4}[A-Za-z]{0,3}`,
      String.raw`\d[A-Za-z]{1,3}`,
      String.raw`\d{3,4}p`,
    ].join("|")})(?![A-Za-z\\d\u00c0-\u024f])`,
  ].join("|"),
  "y",
);

/** Dates, ordinals and amounts. */
const NUMBER =
  /^(?:\d(?:st|nd|rd|th|er?|re|[aoxhlsmp]|[ap]m|[kcm]m|[km]g|[kmgt]b|[cdm]l|lbs?|oz|ft|in|p[xt]|r?em|ms|min|sec|hrs?|yrs?|bn)$|(?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?-?\d)/i;

/** Stop words that are put in capitals for emphasis. */
const STRESSED = new Set(
  `ALL AN AND ANY ARE AS AT BE BUT BY DID DO EG ETC FEW FOR GOT HAD HAS HE HER HIM HIS HOW IE IF IN IS
  ITS ME MR MRS MY NO NOR NOT NOW OF OFF ON ONE OR OUR OUT OWN RE SHE SO THE TO TOO TWO UP VS WAS WE
  WHY YES YET YOU`.split(/\s+/),
);

/** Stop words that are names with one capital. */
export const CAPITALISED_NAMES = ["Go", "Less", "Make", "Will"];

/** How far around a word its sentence is read. */
const REACH = 48;

/** The end of a name such as "C++", "Node.js" or "GPT-4" that starts at `start`, or 0. */
export function endOfSignedName(text: string, start: number): number {
  SIGNED_NAME.lastIndex = start;
  if (!SIGNED_NAME.test(text)) return 0;
  const end = SIGNED_NAME.lastIndex;
  // Encoded data has such runs between its signs, and "1.5x" has one after its point.
  const isApart = start === 0 || !/[!#$%&)+.;<=>?@\\\]^{}~]/.test(text[start - 1]);
  const name = text.slice(start, end);
  return (isApart && !NUMBER.test(name)) || !/\d/.test(name) ? end : 0;
}

/**
 * What the capitals of a short word show: a `NAME`, nothing because the word is `LEADING` its
 * sentence, or a plain `WORD`.
 */
export function kindByCase(text: string, start: number, end: number, leads: boolean): number {
  const word = text.slice(start, end);
  const isCapitalised = CAPITALISED_NAMES.includes(word);
  if (STRESSED.has(word) || (!isCapitalised && word !== word.toUpperCase())) return WORD;
  const before = leads ? "" : lastSentence(text.slice(Math.max(start - REACH, 0), start));
  const following = text.slice(end, end + REACH);
  const after = following.split(/[\n!?]|\.\s/, 1)[0];
  const others = `${before} ${after}`;

  if (isCapitalised) {
    if (/^ (?:is|has|vs)\b/.test(after)) return NAME;
    if (leads) return LEADING;
    if (/[:"“(-]\s?$/.test(before)) return WORD;
    // Title Case leaves only short words in lower case.
    if (/\s\p{Ll}{4}/u.test(others)) return NAME;
    if (/\s\p{Lu}\p{L}/u.test(others)) return WORD;
    return /\s\p{Ll}/u.test(others) ? NAME : LEADING;
  }
  if (!/[\p{Ll}\p{Lo}]/u.test(others) && /\p{Lu}/u.test(others)) return WORD;
  if (word.length > 1) {
    const isShouted = /\b[A-Z]{2,} $/.test(before) || /^ [A-Z]{2,}\b/.test(after);
    return isShouted || (word === "AM" && /\d ?$/.test(before)) ? WORD : NAME;
  }

  // Not "T-shirt", "I/O", ":-D", "Q:", "B)" or the initial in "John F. Kennedy".
  if (start > 0 && !/[\s("“,/\u0e00-\uffff]/.test(text[start - 1])) return WORD;
  if (/^(?:[-&.'’=]\w|:[^ ]|\/\w\b(?![+#]))/.test(following) || /\b\w\/$/.test(before)) return WORD;
  if (leads) return /^[.:)]/.test(following) ? WORD : LEADING;
  const isInitial = /^\. \p{Lu}/u.test(following) && /\p{Lu}\p{L}{0,20} $/u.test(before);
  return isInitial ? WORD : NAME;
}

function lastSentence(text: string): string {
  return text.slice(Math.max(text.lastIndexOf("\n"), text.lastIndexOf(". ")) + 1);
}
