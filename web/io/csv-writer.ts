import Papa from "papaparse";
import { ShelfwiseError, describe } from "../core/errors.js";
import { isRecord } from "../core/lists.js";

/** What a spreadsheet may run, after any blanks that it strips, in full-width forms too. */
const FORMULA = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;

/** The same after a character at which a spreadsheet with another separator starts a cell. */
const INNER_FORMULA = /([;\t\r\n])(?=[^\S\t\r\n]*"*[=+\-@＝＋－＠])/g;

/**
 * Rows as CSV text, with a column for every field. Text that a spreadsheet would run as a formula gets
 * a leading apostrophe, after a semicolon or a line break too; numbers stay numbers. A list is joined with "; ".
 */
export function toCsv(rows: Iterable<object>): string {
  if (typeof rows !== "object" || !rows?.[Symbol.iterator]) {
    throw new ShelfwiseError("invalid-input", `toCsv takes a list of rows, not ${describe(rows)}.`);
  }
  const records = Array.from(rows, (row, i) => {
    if (isRecord(row)) return new Map(Object.entries(row));
    throw new ShelfwiseError(
      "invalid-input",
      `rows[${i}] must be an object, not ${describe(row)}.`,
    );
  });
  const columns = [...new Set(records.flatMap((record) => [...record.keys()]))];
  if (columns.length === 0) return "";
  const lines = [
    columns,
    ...records.map((record) => columns.map((name) => cellFor(record.get(name)))),
  ].map((cells) =>
    cells.map((cell) => (typeof cell === "string" ? cell.replace(INNER_FORMULA, "$1'") : cell)),
  );
  const quotes = (cell: unknown) => typeof cell === "string" && /[;\t]/.test(cell);
  return `${Papa.unparse(lines, { escapeFormulae: FORMULA, quotes })}\r\n`;
}

function cellFor(value: unknown): unknown {
  if (typeof value !== "object" || value === null || value instanceof Date) return value;
  if (!(Symbol.iterator in value)) return JSON.stringify(value);
  return Array.from(value as Iterable<unknown>, (entry) =>
    isRecord(entry) ? JSON.stringify(entry) : entry,
  ).join("; ");
}
