import { ShelfwiseError } from "../core/errors.js";
import { bibtexTable } from "./formats/bibtex.js";
import { delimitedTable, hasKnownHeader } from "./formats/delimited.js";
import { withKnownLayout } from "./formats/exports.js";
import { jsonTables } from "./formats/json.js";
import { joinLetterboxd } from "./formats/letterboxd.js";
import { isMovieLensFile, joinMovieLens, movieLensTable } from "./formats/movielens.js";
import type { Note } from "./formats/notes.js";
import { risTable } from "./formats/ris.js";
import { type PickedTable, pickColumns } from "./pick-columns.js";
import { type Source, baseName, decode, openSources } from "./sources.js";
import { type Table, invalidFile } from "./table.js";
import type { FileInput, ReadOptions } from "./types.js";

type Syntax = "delimited" | "json" | "ris" | "bibtex" | "bookmarks" | Note["syntax"];

const BY_EXTENSION: [RegExp, Syntax][] = [
  [/\.(csv|tsv|tab)$/i, "delimited"],
  [/\.(json|jsonl|ndjson)$/i, "json"],
  [/\.ris$/i, "ris"],
  [/\.(bib|bibtex)$/i, "bibtex"],
  [/\.(md|markdown|mdx)$/i, "markdown"],
];
const TEXT = /\.(txt|text)$/i;
const HTML = /\.html?$/i;

const BY_CONTENT: [RegExp, Syntax][] = [
  [/<!DOCTYPE NETSCAPE-Bookmark-file/i, "bookmarks"],
  [/^TY {1,2}- /m, "ris"],
  [/^@[a-z]+ ?[{(][^\s,]*,/im, "bibtex"],
  [/^(\{\s*["}]|\[\s*[[{"\]])/, "json"],
];

/** What comes with a data set and is no part of it. */
const PAPERWORK = /^(readme|licen[cs]e|changelog)\b/i;

/** Turns the input into tables, and picks their columns. */
export async function openTables(
  input: FileInput,
  options: ReadOptions,
): Promise<{ tables: PickedTable[]; skipped: string[] }> {
  const { sources, skipped } = await openSources(input, isReadable, options.signal);
  const parsed: Table[] = [];
  const notes: Note[] = [];
  const hasData = sources.some(({ path }) => !isProse(path));
  for (const source of sources) {
    const { path } = source;
    if (hasData && isProse(path) && PAPERWORK.test(baseName(path))) {
      skipped.push(path);
    } else if (isMovieLensFile(path)) {
      parsed.push(movieLensTable(source, options.encoding));
    } else {
      const read = await readSource(source, options, sources.length === 1);
      if (!Array.isArray(read)) notes.push(read);
      else if (read.length > 0) parsed.push(...read);
      else skipped.push(path);
    }
  }

  const joined = joinLetterboxd(joinMovieLens(parsed.map(withKnownLayout), skipped), skipped);
  if (notes.length > 0) joined.push((await import("./formats/notes.js")).notesTable(notes));
  if (joined.length === 0) throw nothingToRead(sources);
  return { tables: pickColumns(joined, options.columns), skipped: skipped.sort() };
}

function isProse(path: string): boolean {
  return TEXT.test(path) || HTML.test(path) || syntaxByName(path) === "markdown";
}

function isReadable(path: string): boolean {
  return isProse(path) || isMovieLensFile(path) || syntaxByName(path) !== undefined;
}

function syntaxByName(path: string): Syntax | undefined {
  return BY_EXTENSION.find(([pattern]) => pattern.test(path))?.[1];
}

function syntaxOf(path: string, text: string, options: ReadOptions, isAlone: boolean): Syntax {
  const byName = syntaxByName(path);
  if (byName) return byName;
  const start = text.slice(0, 2000).trimStart();
  const byContent = BY_CONTENT.find(([pattern]) => pattern.test(start))?.[1];
  if (byContent === "bookmarks") return byContent;
  if (HTML.test(path)) return "html";
  if (TEXT.test(path)) {
    // Spreadsheets and libraries export under this name too, but among other files it is a note.
    if (!isAlone) return "text";
    return byContent ?? (hasKnownHeader(text, options.columns) ? "delimited" : "text");
  }
  return byContent ?? (/^(---|\+\+\+)\n/.test(start) ? "markdown" : "delimited");
}

async function readSource(
  source: Source,
  options: ReadOptions,
  isAlone: boolean,
): Promise<Table[] | Note> {
  const { path } = source;
  if (/\.(xls|pdf|doc|parquet|tar|tgz|sqlite|db)$/i.test(path)) throw nothingToRead([source]);
  const text = decode(source, options.encoding);
  const syntax = syntaxOf(path, text, options, isAlone);
  if (!isProse(path) && !/\S/.test(text)) return [];
  switch (syntax) {
    case "delimited":
      return delimitedTable(path, text, options.columns);
    case "json":
      return jsonTables(path, text);
    case "ris":
      return [risTable(path, text)];
    case "bibtex":
      return [bibtexTable(path, text)];
    case "bookmarks":
      return [(await import("./formats/bookmarks.js")).bookmarksTable(path, text)];
    default:
      return { path, text, syntax };
  }
}

function nothingToRead(sources: readonly Source[]): ShelfwiseError {
  const formats = "CSV, TSV, JSON, JSON Lines, RIS, BibTeX, bookmarks, Markdown, HTML or text";
  const problem = `There is nothing to read. Give a file with rows or text in it: ${formats}.`;
  if (sources.length === 1) return invalidFile(sources[0].path, problem);
  return new ShelfwiseError("invalid-file", problem);
}
