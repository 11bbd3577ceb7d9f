// Takes tags, entities and addresses out of a text. This is no HTML parser, which would swallow
// "vector<int>" and "a<b" as tags. Every search is bounded or stops at the next "<", so time is linear.

/** Replaces `text.slice(start, end)`. */
type Edit = [start: number, end: number, replacement: string];

/** Elements that need no closing tag to be known as markup. */
const ELEMENTS = new Set(
  `a article b blockquote body br center dd div dl dt em figure font h1 h2 h3 h4 h5 h6 head hr html i
  iframe img input li link meta ol p pre section small source span strong sub sup table tbody td th
  thead tr u ul wbr`.split(/\s+/),
);
/** These may stand inside a word, as a search engine's highlights do. */
const WITHIN_WORDS = /^(?:[biu]|em|mark|strong|wbr)$/;
const WITHIN_SENTENCES = /^(?:a|abbr|code|font|img|small|span|su[bp])$/;

const TAG_START = /<(?:(\/?)([a-z][\w:-]{0,40})(?=[\s/>])|!--|!\[CDATA\[|!doctype|\?xml)/gi;
const CLOSING_TAG = /<\/([a-z][\w:-]{0,40})>/gi;
const ENTITY = /&(?:#(\d{1,7}|[xX][\da-fA-F]{1,6});|([a-zA-Z][a-zA-Z\d]{1,30});|nbsp)/g;

const NAMED = new Map(
  "amp& lt< gt> quot\" apos' rsquo’ shy\u00ad zwj\u200d zwnj\u200c szligß aeligæ oeligœ oslashø ethð thornþ plus+ num# period."
    .split(" ")
    .map((entry) => [entry.slice(0, -1), entry.slice(-1)]),
);
const MARKS = new Map(
  "grave\u0300 acute\u0301 circ\u0302 tilde\u0303 uml\u0308 ring\u030a caron\u030c cedil\u0327"
    .split(" ")
    .map((entry) => [entry.slice(0, -1), entry.slice(-1)]),
);

const ADDRESS_SIGN =
  /:\/\/|@|\]\(|\.(?:(?<=\bwww\.)|(com|org|edu|gov|co\.uk|[a-z]{2,4}(?=\/\w))\b)/g;
/** Chinese, Japanese, Korean and Thai text may follow an address with no space. */
const REST_OF_LINK = /[^\s<>"\u0e00-\uffff]*/y;
const MAIL_HOST = /(?:[\w-]{1,63}\.){1,8}[a-z]{2,24}\b/iy;
const MARKDOWN_TARGET = /[^\s()]{0,300}\)/y;
const AFTER_HOST = /(?:\.[a-z]{2}\b)?(?:\/[^\s<>"\u0e00-\uffff]*)?/y;
/** "socket.io" and "ASP.NET/C#" are names, so other endings count only before a path. */
const SURE_ENDING = /^(?:com|org|edu|gov|co\.uk)$/;
const OTHER_ENDING =
  /^(?:net|info|io|ly|co|me|be|gl|gg|tv|ai|app|dev|eu|us|uk|ca|au|de|fr|es|it|nl|se|ch|br|ru|jp|cn|kr)$/;

/** A text without its markup, and the way back to places in the original. */
export class Prose {
  text: string;
  /** For each pass, four numbers for each edit: its start and end afterwards, and before. */
  readonly #passes: number[][] = [];

  constructor(text: string) {
    this.text = text;
    // Feeds escape their HTML, and often their entities twice.
    for (let round = 0; round < 2; round++) {
      if (this.text.includes("<")) this.#rewrite(TAG_START, tagReader(this.text));
      if (!this.text.includes("&") || !this.#rewrite(ENTITY, readEntity)) break;
    }
    this.#rewrite(ADDRESS_SIGN, readAddress);
  }

  get hadMarkup(): boolean {
    return this.#passes.length > 0;
  }

  /** Where a word's start, or its end, lies in the original. */
  origin(offset: number, isEnd: boolean): number {
    return this.#passes.reduceRight((at, edits) => {
      let [low, high] = [0, edits.length / 4];
      while (low < high) {
        const middle = (low + high) >> 1;
        if (isEnd ? edits[4 * middle] < at : edits[4 * middle + 1] <= at) low = middle + 1;
        else high = middle;
      }
      return low === 0 ? at : at + edits[4 * low - 1] - edits[4 * low - 3];
    }, offset);
  }

  /** Makes the edits that `read` finds at the matches of `pattern`, and says whether there were any. */
  #rewrite(pattern: RegExp, read: (match: RegExpExecArray) => Edit | undefined): boolean {
    const { text } = this;
    const edits: number[] = [];
    let result = "";
    let copied = 0;
    pattern.lastIndex = 0;
    for (let match; (match = pattern.exec(text));) {
      const edit = read(match);
      if (!edit) continue;
      const [from, end, replacement] = edit;
      const start = Math.max(from, copied);
      result += text.slice(copied, start) + replacement;
      edits.push(result.length - replacement.length, result.length, start, end);
      pattern.lastIndex = copied = end;
    }
    if (edits.length === 0) return false;
    this.text = result + text.slice(copied);
    this.#passes.push(edits);
    return true;
  }
}

function tagReader(text: string) {
  /** Where each element is last closed. */
  const closed = new Map<string, number>();
  for (const { 1: name, index } of text.matchAll(CLOSING_TAG))
    closed.set(name.toLowerCase(), index);
  let lastCommentEnd: number | undefined;

  return ({ 0: opening, 1: slash, 2: written, index }: RegExpExecArray): Edit | undefined => {
    const from = index + opening.length;
    if (opening === "<!--") {
      const isClosed = (lastCommentEnd ??= text.lastIndexOf("-->")) >= from;
      return isClosed ? [index, text.indexOf("-->", from) + 3, " "] : undefined;
    }
    if (opening.endsWith("[")) return [index, from, " "];
    const end = endOfTag(text, from);
    if (end < 0) {
      // An excerpt may be cut short in the middle of a tag.
      const isCut = end === CUT && /^\s+[\w:-]+=["']/.test(text.slice(from, from + 50));
      return isCut ? [index, text.length, " "] : undefined;
    }
    if (written === undefined) return [index, end, " "];

    const name = written.toLowerCase();
    const isClosed = (closed.get(name) ?? -1) >= end;
    if (!slash && !isTag(written, text.slice(from, Math.min(end - 1, from + 200)), isClosed)) {
      return undefined;
    }
    if (!slash && isClosed && (name === "script" || name === "style")) {
      const closing = name === "script" ? /<\/script>/gi : /<\/style>/gi;
      closing.lastIndex = end;
      closing.test(text);
      return [index, closing.lastIndex, "\n"];
    }
    return [index, end, WITHIN_WORDS.test(name) ? "" : WITHIN_SENTENCES.test(name) ? " " : "\n"];
  };
}

const CUT = -2;

/** The place after a tag's ">", or −1 if a "<" comes first, or `CUT` if the text's end does. */
function endOfTag(text: string, from: number): number {
  let quote = "";
  let firstEnd = -1;
  for (let at = from; at < text.length; at++) {
    const character = text[at];
    if (character === "<") return firstEnd;
    if (character === ">") {
      if (!quote) return at + 1;
      if (firstEnd < 0) firstEnd = at + 1;
    } else if (character === quote) quote = "";
    else if (!quote && text[at - 1] === "=" && "\"'".includes(character)) quote = character;
  }
  return firstEnd < 0 ? CUT : firstEnd;
}

function isTag(written: string, attributes: string, isClosed: boolean): boolean {
  const name = written.toLowerCase();
  // `List<Table>` names a type.
  const isKnown = ELEMENTS.has(name) && (written === name || written === name.toUpperCase());
  if (/^\s*$/.test(attributes)) return isKnown || isClosed;
  if (attributes.endsWith("/") || /[\w-]=["']/.test(attributes)) return true;
  // "a<b and c>d" has no attribute with a value.
  return (isKnown || isClosed) && (/\w=\S/.test(attributes) || (isClosed && name.length > 1));
}

function readEntity({ 0: entity, 1: number, 2: name = "", index }: RegExpExecArray): Edit {
  const point = Number(`0${number}`);
  const mark = MARKS.get(name.slice(1));
  let character = mark ? name[0] + mark : (NAMED.get(name.toLowerCase()) ?? " ");
  // Browsers read 146 as Windows does, as an apostrophe.
  if (point <= 0x10ffff) character = point === 146 ? "’" : String.fromCodePoint(point);
  return [index, index + entity.length, character];
}

function readAddress({ 0: sign, 1: ending, index, input }: RegExpExecArray): Edit | undefined {
  const from = index + sign.length;
  const endOf = (pattern: RegExp) => {
    pattern.lastIndex = from;
    return pattern.test(input) ? pattern.lastIndex : -1;
  };
  const startOf = (pattern: RegExp) => {
    let start = index;
    while (start > 0 && index - start < 100 && pattern.test(input[start - 1])) start--;
    return start;
  };

  if (sign === "](") {
    const end = endOf(MARKDOWN_TARGET);
    return end > 0 && /[/#]|\.\w/.test(input.slice(from, end)) ? [index, end, " "] : undefined;
  }
  if (sign === "@") {
    const end = endOf(MAIL_HOST);
    const start = end < 0 ? index : startOf(/[\w.+%\u00c0-\u024f-]/);
    if (start === index) return undefined;
    return [input.endsWith("mailto:", start) ? start - 7 : start, end, " "];
  }
  if (!ending) return [startOf(/[a-z]/i), endOf(REST_OF_LINK), " "];

  const isSure = SURE_ENDING.test(ending);
  if (!isSure && !OTHER_ENDING.test(ending)) return undefined;
  const start = startOf(/[\w.-]/);
  const end = endOf(AFTER_HOST);
  const host = input.slice(start, index);
  if (/^(?:|asp|vb|ado)$/i.test(host) || /^\.\w/.test(input.slice(end, end + 2))) return undefined;
  // "Amazon.com" names a firm.
  return [end === from && /^[A-Z]\w*$/.test(host) ? index : start, end, " "];
}
