// Tells a file's syntax from its name and its start.
import { type Counter, delimitedCounter, jsonCounter, markCounter } from "./counters.js";
import { looksDelimited } from "./formats/header.js";
import { isMovieLensFile } from "./formats/movielens.js";
import type { Note } from "./formats/notes.js";
import type { TaggedFormat } from "./formats/tagged.js";
import type { ReadOptions } from "./types.js";

export type Syntax =
  | "delimited"
  | "movielens"
  | "json"
  | "bibtex"
  | "bookmarks"
  | "feed"
  | "other-xml"
  | TaggedFormat
  | Note["syntax"];

const BY_EXTENSION: [RegExp, Syntax][] = [
  [/\.(csv|tsv|tab)$/i, "delimited"],
  [/\.(json|jsonl|ndjson)$/i, "json"],
  [/\.ris$/i, "ris"],
  [/\.(nbib|medline)$/i, "pubmed"],
  [/\.ciw$/i, "web-of-science"],
  [/\.(bib|bibtex)$/i, "bibtex"],
  [/\.(rss|atom)$/i, "feed"],
  [/\.(md|markdown|mdx)$/i, "markdown"],
];
const TEXT = /\.(txt|text)$/i;
const HTML = /\.html?$/i;
export const XML = /\.(xml|rdf)$/i;

/** Starts that no note has, so that they decide among other files too. */
const SIGNATURES: [RegExp, Syntax][] = [
  [/<!DOCTYPE NETSCAPE-Bookmark-file/i, "bookmarks"],
  [/^PMID\s?[-–]\s\d/, "pubmed"],
  [/^(FN .*\nVR \d|PT [A-Z]\n[A-Z]{2} )/, "web-of-science"],
  [/^PT\t[A-Z]{2}\t/, "delimited"],
  [/^TY\s{1,2}[-–]\s/, "ris"],
  [/^@[a-z]+ ?\{ ?[^\s,]*,\n/i, "bibtex"],
];
const BY_CONTENT: [RegExp, Syntax][] = [
  [/^TY {1,2}- /m, "ris"],
  [/^@[a-z]+ ?[{(] ?[^\s,]*,/im, "bibtex"],
  [/^(\{\s*["}]|\[\s*[[{"\]])/, "json"],
];

const find = (rules: [RegExp, Syntax][], text: string) =>
  rules.find(([pattern]) => pattern.test(text))?.[1];

export function isProse(path: string): boolean {
  return TEXT.test(path) || HTML.test(path) || find(BY_EXTENSION, path) === "markdown";
}

export function isReadable(path: string): boolean {
  return isProse(path) || XML.test(path) || isMovieLensFile(path) || !!find(BY_EXTENSION, path);
}

export function isNote(syntax: Syntax): syntax is Note["syntax"] {
  return syntax === "markdown" || syntax === "html" || syntax === "text";
}

export function syntaxOf(
  path: string,
  head: string,
  options: ReadOptions,
  isAlone: boolean,
): Syntax {
  const byName = isMovieLensFile(path) ? "movielens" : find(BY_EXTENSION, path);
  if (byName) return byName;
  const start = head.trimStart().slice(0, 8000);
  const signed = find(SIGNATURES, start);
  if (HTML.test(path)) return signed === "bookmarks" ? signed : "html";
  if (signed) return signed;
  if (start.startsWith("<") && /<(rss|feed|rdf:RDF)[\s>]/.test(start)) return "feed";
  if (XML.test(path) || /^<(\?xml|svg)\s/.test(start)) return "other-xml";
  const byContent = find(BY_CONTENT, start);
  if (TEXT.test(path)) {
    // Spreadsheets and libraries export under this name too. Among other files, a note may quote them.
    if (isAlone && byContent) return byContent;
    return looksDelimited(head, options) ? "delimited" : "text";
  }
  if (/^<(!doctype html|html)\b/i.test(start)) return "html";
  return byContent ?? (/^(---|\+\+\+)\n/.test(start) ? "markdown" : "delimited");
}

const ENTRY_MARKS: Partial<Record<Syntax, RegExp>> = {
  movielens: /^\S/gm,
  ris: /^TY\s/gm,
  pubmed: /^PMID/gm,
  "web-of-science": /^PT /gm,
  bibtex: /@(?!string|comment)[a-z]+\s?[{(]/gi,
  bookmarks: /<a\s/gi,
  feed: /<(item|entry)[\s>/]/g,
};

export function counterFor(syntax: Syntax, file: string): Counter {
  if (syntax === "delimited") return delimitedCounter(file);
  if (syntax === "json") return jsonCounter(file);
  const mark = ENTRY_MARKS[syntax];
  return mark ? markCounter(mark) : () => 0;
}
