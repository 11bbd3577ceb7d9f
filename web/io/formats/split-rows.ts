import Papa from "papaparse";
import type { Row } from "../table.js";

export interface RawRow extends Row {
  cells: string[];
  /** A quote is out of place, so the row's end is unknown. */
  broken: boolean;
}

export const CHUNK_LENGTH = 1 << 15;

export const isFilled = (cell: string) => cell.trim() !== "";

/** The rows that have a filled cell, parsed a chunk at a time so that few are alive at once. */
export function* splitRows(text: string, delimiter: string, from: number): Iterable<RawRow> {
  let fastMode: true | undefined;
  let length = CHUNK_LENGTH;
  const lineBreaks = /\n*/y;
  while (from < text.length) {
    lineBreaks.lastIndex = from;
    const start = from + (lineBreaks.exec(text)?.[0].length ?? 0);
    const rows: RawRow[] = [];
    let at = start;
    Papa.parse<string[]>(text.slice(start, start + length), {
      delimiter,
      newline: "\n",
      fastMode,
      step({ data, errors, meta }) {
        const end = start + meta.cursor;
        const broken = errors.length > 0 || (delimiter === "\t" && joinsRows(data, text, at, end));
        rows.push({ cells: data, at, broken });
        at = end;
      },
    });
    // The chunk may end inside its last row, which is therefore read again.
    from = start + length < text.length ? (rows.pop()?.at ?? start) : text.length;
    length = from === start ? length * 2 : CHUNK_LENGTH;
    for (const row of rows) {
      if (row.broken && delimiter === "\t") {
        // Plain TSV has no quoting, so this quote is text, as are any after it.
        fastMode = true;
        from = row.at;
        break;
      }
      if (row.broken || row.cells.some(isFilled)) yield row;
    }
  }
}

/** Whether two stray quotes have made one row of lines that are each a row of TSV. */
function joinsRows(cells: readonly string[], text: string, start: number, end: number): boolean {
  if (!cells.some((cell) => cell.includes("\n") && cell.includes("\t"))) return false;
  const lines = text.slice(start, end).split("\n").filter(Boolean);
  return lines.every((line) => line.indexOf("\t") > 0);
}
