// From the input to tables, within the limits.
import { ShelfwiseError } from "../core/errors.js";
import { LIMITS, checkLimit } from "../core/limits.js";
import type { Counter } from "./counters.js";
import { FORMATS, decode } from "./decode.js";
import { bibtexTable } from "./formats/bibtex.js";
import { bookmarksTable } from "./formats/bookmarks.js";
import { delimitedTable } from "./formats/delimited.js";
import { joinImdb, withKnownLayout } from "./formats/exports.js";
import { feedTable } from "./formats/feeds.js";
import { findHeader } from "./formats/header.js";
import { jsonTables } from "./formats/json.js";
import { joinLetterboxd, letterboxdList } from "./formats/letterboxd.js";
import { joinMovieLens, movieLensEncoding, movieLensTable } from "./formats/movielens.js";
import type { ReadNote } from "./formats/notes.js";
import { taggedTable } from "./formats/tagged.js";
import { hasContent, pickColumns } from "./pick-columns.js";
import { type Omissions, invalidFile, reasonIn } from "./problems.js";
import { siteRules } from "./site.js";
import { type Source, openSources } from "./sources.js";
import { type Syntax, XML, counterFor, isNote, isProse, isReadable, syntaxOf } from "./syntax.js";
import type { Table } from "./table.js";
import type { ReadOptions } from "./types.js";

export async function openTables(
  input: unknown,
  options: ReadOptions,
  omissions: Omissions,
): Promise<Table[]> {
  const { sources, skipped } = await openSources(input, isReadable, options.signal);
  const paths = sources.map(({ path }) => path);
  const isAlone = sources.length === 1;
  const site = siteRules(paths, skipped);
  const totals = { documents: 0, rows: 0 };
  const parsed: Table[] = [];
  const notes: ReadNote[] = [];
  let firstProblem: ShelfwiseError | undefined;

  async function read(source: Source): Promise<void> {
    const { path } = source;
    const encoding = options.encoding ?? movieLensEncoding(source, [...paths, ...skipped]);
    const { text, syntax } = await textOf(source, { ...options, encoding }, isAlone, totals);
    if (!/\S/.test(text)) throw invalidFile(path, "It is empty, so there is nothing to read.");
    if (isNote(syntax)) {
      const note = (await import("./formats/notes.js")).readNote({ path, text, syntax });
      if (note.remark) omissions.add(path, note.remark);
      if (note.isDraft && !isAlone) omissions.add(path, "Left out: a draft.");
      else notes.push(note);
    } else if (syntax === "other-xml") {
      const kind = /<svg\s/.test(text.slice(0, 2000))
        ? "a picture (SVG)"
        : "XML, and no RSS or Atom feed";
      if (isAlone) throw invalidFile(path, `This is ${kind}. Give ${FORMATS}.`);
      skipped.push(path);
    } else {
      const tables = tablesOf(path, text, syntax, options);
      if (tables.length === 0) omissions.add(path, "Left out: it has no rows.", 0);
      for (const table of tables) parsed.push(withKnownLayout(table));
    }
  }

  for (const source of sources) {
    const { path } = source;
    const reason = isAlone ? undefined : site.reasonFor(path);
    if (reason) omissions.add(path, reason, Number(isProse(path)));
    else if (site.isPaperwork(path)) skipped.push(path);
    else {
      await read(source).catch((error: unknown) => {
        // One odd note must not stop a folder. A table that is lost would give a wrong model.
        const isMinor =
          isProse(path) || XML.test(path) || (site.hasNotes && path.endsWith(".json"));
        if (isAlone || !(error instanceof ShelfwiseError)) throw error;
        if (!isMinor && !error.message.endsWith("nothing to read.")) throw error;
        if (totals.documents > LIMITS.documents || totals.rows > LIMITS.interactions) throw error;
        firstProblem ??= error;
        omissions.add(path, `Left out. ${reasonIn(error, path)}`, Number(isProse(path)));
      });
    }
  }

  const joined = joinImdb(joinLetterboxd(joinMovieLens(parsed, skipped), skipped));
  if (notes.length > 0) joined.push((await import("./formats/notes.js")).notesTable(notes));
  for (const path of skipped) omissions.skipped.push(path);
  if (joined.length > 0) return joined;
  if (firstProblem) throw firstProblem;
  const [first] = omissions.list();
  const why = first ? `${first.file}: ${first.reason}` : `Give ${FORMATS}.`;
  if (isAlone) throw invalidFile(paths[0], "It has no rows, so there is nothing to read.");
  throw new ShelfwiseError("invalid-file", `There is nothing to read. ${why}`);
}

/** Decodes a file, and counts its rows into `totals` as it goes. */
async function textOf(
  source: Source,
  options: ReadOptions,
  isAlone: boolean,
  totals: { documents: number; rows: number },
): Promise<{ text: string; syntax: Syntax }> {
  const { path } = source;
  const before = { ...totals };
  let [head, length] = ["", 0];
  let syntax: Syntax = "text";
  let count: Counter | undefined;
  let holdsDocuments = false;
  const text = await decode(path, await source.read(), options, (piece) => {
    if (!count) {
      head = piece.replace(/\r+\n?/g, "\n");
      syntax = syntaxOf(path, head, options, isAlone);
      count = counterFor(syntax, path);
    }
    if (isNote(syntax))
      return checkLimit("documentLength", (length += piece.length), `characters in ${path}`);
    const rows = count(piece);
    // One JSON file may hold a catalogue and then a log, so each piece is judged by its own keys.
    if (
      length === 0 ||
      (syntax === "json" && before.documents + rows > LIMITS.documents && piece.length > 1000)
    ) {
      holdsDocuments = isCatalogue(syntax, syntax === "json" ? piece : head, options);
    }
    length += piece.length;
    totals.rows = before.rows + rows;
    totals.documents = before.documents + (holdsDocuments ? rows : 0);
    checkLimit("documents", totals.documents, `documents, counted so far in ${path}`);
    checkLimit("interactions", totals.rows, `rows, counted so far in ${path}`);
  });
  return { text, syntax };
}

/** Whether a sample shows rows that can only be documents, of which far fewer are allowed. */
function isCatalogue(syntax: Syntax, sample: string, options: ReadOptions): boolean {
  if (syntax !== "json" && syntax !== "delimited") return syntax !== "movielens";
  const keys = () => sample.slice(-100_000).matchAll(/"([^"\\]{1,100})"\s*:/g);
  const columns =
    syntax === "json"
      ? [...new Set(Array.from(keys(), ([, key]) => key))]
      : (findHeader(sample, options)?.names ?? []);
  const { picked } = pickColumns({ columns }, options.columns);
  return (columns.length === 0 || hasContent(picked)) && !(picked.user && picked.item);
}

function tablesOf(path: string, text: string, syntax: Syntax, options: ReadOptions): Table[] {
  switch (syntax) {
    case "movielens":
      return [movieLensTable(path, text)];
    case "json":
      return jsonTables(path, text);
    case "ris":
    case "pubmed":
    case "web-of-science":
      return [taggedTable(path, text, syntax)];
    case "bibtex":
      return [bibtexTable(path, text)];
    case "bookmarks":
      return [bookmarksTable(path, text)];
    case "feed":
      return feedTable(path, text);
    default:
      return letterboxdList(path, text) ?? delimitedTable(path, text, options);
  }
}
