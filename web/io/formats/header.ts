// Finds the delimiter and the header of a CSV or TSV file.
import { headerKeys, nameKey, namedColumns } from "../column-names.js";
import { take } from "../table.js";
import type { ReadOptions } from "../types.js";
import { type RawRow, isFilled, splitRows } from "./split-rows.js";

export interface Header {
  delimiter: string;
  /** The table's first row: its header, or its first row of data if it has none. */
  row: RawRow;
  /** The rows above it, such as a title. */
  above: RawRow[];
  /** The header's cells, or "column 1" and so on. */
  names: string[];
  isData: boolean;
  /** How many of its cells are known column names. */
  known: number;
  /** How well the rows below it fit, from 0 to 1. */
  fit: number;
  /** How many rows that is judged by. */
  rows: number;
}

const DELIMITERS = [",", "\t", ";", "|"];
const SAMPLE_LENGTH = 1 << 20;
const SAMPLE_ROWS = 40;

const isNumber = (cell: string) => /^[\s\p{Sc}+-]*\d[\d\s.,:/-]*$/u.test(cell);
const widthOf = ({ cells }: RawRow) => cells.findLastIndex(isFilled) + 1;

/** Tries each delimiter, and prefers the one that shows the most known names, then the best fit. */
export function findHeader(text: string, options: ReadOptions, from = 0): Header | undefined {
  const keys = headerKeys(options.columns);
  const given = namedColumns(options.columns).map(nameKey);
  const isKnown = (cell: string) => cell.length < 200 && keys.has(nameKey(cell));
  const start = from + Math.max(0, text.slice(from).search(/[^\n]/));
  const sample = text.slice(0, start + SAMPLE_LENGTH);
  const headers = DELIMITERS.flatMap((delimiter): Header[] => {
    const rows = take(splitRows(sample, delimiter, start), SAMPLE_ROWS);
    if (rows.length === 0) return [];
    const known = rows.map(({ cells }) => cells.slice(0, 1000).filter(isKnown).length);
    const index = options.header === undefined ? headerIndex(sample, rows, known) : 0;
    const [row, next] = rows.slice(index);
    const isNamed =
      known[index] >= 2 ||
      isKnown(row.cells[0]) ||
      row.cells.some((cell) => given.includes(nameKey(cell)));
    const isData =
      options.header === undefined ? !isNamed && isLikeData(row, next) : !options.header;
    const width = row.cells.length;
    const fitting = rows
      .slice(index)
      .filter(({ cells, broken }) => cells.length === width && !broken);
    // A delimiter that never occurs fits perfectly, so one column counts for less.
    const fit = (fitting.length / (rows.length - index)) * (width > 1 ? 1 : 0.5);
    const names = row.cells.map((cell, i) => (isData ? "" : cell.trim()) || `column ${i + 1}`);
    const above = rows.slice(0, index);
    return [
      {
        delimiter,
        row,
        above,
        names,
        isData,
        known: isData ? 0 : known[index],
        fit,
        rows: fitting.length,
      },
    ];
  });
  return headers.sort((a, b) => b.known - a.known || b.fit - a.fit)[0];
}

/** Whether a file that could be a note is a table. */
export function looksDelimited(text: string, options: ReadOptions): boolean {
  const header = findHeader(text, options);
  if (!header || header.fit <= 0.9) return false;
  const isTabbed = header.delimiter === "\t" && header.rows > 2 && header.above.length === 0;
  return header.known >= 2 || (isTabbed && header.row.cells.every(isFilled));
}

/** Whether a row has a number, or an id such as u17, where the next row has one too. */
function isLikeData({ cells }: RawRow, next: RawRow | undefined): boolean {
  const shape = (cell = "") => cell.trim().replace(/\d+/g, "0");
  // pandas heads its index with nothing, and unnamed columns with 0, 1, 2.
  if (!isFilled(cells[0])) return false;
  return cells.some((cell, i) => {
    const below = next?.cells[i];
    return isNumber(cell)
      ? isNumber(below ?? "0")
      : /\d/.test(cell) && shape(cell) === shape(below);
  });
}

/** The first wide row, unless one with more known names has only a title or remarks above it. */
function headerIndex(text: string, rows: readonly RawRow[], known: readonly number[]): number {
  const filled = rows.map(({ cells }) => cells.filter(isFilled).length);
  const isComment = (i: number) => rows[i].cells[0].startsWith("#") && filled[i] !== filled[i + 1];
  const widest = Math.max(...filled);
  const first = Math.max(
    filled.findIndex((count, i) => count * 2 > widest && !isComment(i)),
    0,
  );

  const followsGap = (i: number) =>
    i < rows.length && /\n[ \t,;|]*\n$/.test(text.slice(Math.max(0, rows[i].at - 500), rows[i].at));
  function isPreamble(i: number, header: number): boolean {
    const { cells } = rows[i];
    if (isComment(i) || widthOf(rows[i]) < widthOf(rows[header])) return true;
    if (known[i] > 0) return false;
    const isSentence =
      cells.length > 1
        ? cells.slice(1).every((cell) => /^ |^$/.test(cell))
        : cells[0].includes(" ");
    return (isSentence && header <= 3) || (followsGap(header) && !followsGap(header + 1));
  }
  // A value such as the label "review" is a known name too, so the rows above must be no table.
  const mayBeHeader = (i: number) =>
    i <= first ||
    (!rows[i].cells.some(isNumber) &&
      rows.slice(first, i).every((_, j) => isPreamble(first + j, i)));

  let best = first;
  let isNamed = false;
  for (const [i, count] of known.entries()) {
    if ((count < 2 && count < filled[i]) || !mayBeHeader(i)) continue;
    if (count > known[best] || (count === known[best] && !isNamed && i <= best)) {
      best = i;
      isNamed = true;
    }
  }
  return best;
}
