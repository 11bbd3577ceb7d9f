import { checkSize } from "../limits.js";
import { invalidFile } from "../problems.js";
import { type Row, type Table, placeInText } from "../table.js";
import type { ReadOptions } from "../types.js";
import { findHeader } from "./header.js";
import { CHUNK_LENGTH, isFilled, splitRows } from "./split-rows.js";

/** A CSV or TSV file from the offset `from` on, as a table, or as none if every cell is empty. */
export function delimitedTable(
  file: string,
  text: string,
  options: ReadOptions,
  from = 0,
): Table[] {
  const header = findHeader(text, options, from);
  if (!header) return [];
  const { delimiter, row: first, names: columns, isData } = header;
  checkSize("columns", columns.length, file);
  const place = placeInText(file, text);
  const heads = first.cells.map((cell) => cell.trim());
  const titles = header.above.filter(({ cells }) => !/^(sep=|```)/.test(cells[0]));
  const passedOver = new Map(titles.map(({ at }) => [at, "Left out: a line above the header."]));

  function* rows(): Iterable<Row> {
    for (const row of splitRows(text, delimiter, first.at)) {
      const { cells, at } = row;
      if (row.broken) {
        throw invalidFile(
          place(at),
          'A quoted cell is not closed, or text follows its closing quote. Write a quote inside a cell as "".',
        );
      }
      if (cells.length > columns.length && cells.slice(columns.length).some(isFilled)) {
        throw invalidFile(
          place(at),
          `The row has ${cells.length} cells and the ${isData ? "first" : "header"} has ${columns.length}. Put quotes around any cell that holds ${JSON.stringify(delimiter)}.`,
          { columns },
        );
      }
      // A table copied from Markdown ends with the fence, as it starts with one above its header.
      if (cells.length === 1 && cells[0] === "```") continue;
      if (isTotal(cells) && !/\n.*[\p{L}\p{N}]/u.test(text.slice(at, at + CHUNK_LENGTH))) {
        passedOver.set(at, "Left out: a row of totals.");
        continue;
      }
      // Files joined end to end repeat their header.
      const isHeader = !isData && heads.every((name, i) => name === (cells[i] ?? "").trim());
      if (!isHeader || (heads.length === 1 && at > first.at)) yield row;
    }
  }
  const format = delimiter === "\t" ? "tsv" : "csv";
  const decimal = delimiter === ";" ? "," : ".";
  return [{ file, format, columns, rows, place, decimal, passedOver }];
}

/** A spreadsheet's row of sums, which is left out when it is the last. */
function isTotal(cells: readonly string[]): boolean {
  return (
    /^(grand )?totals?:?$/i.test(cells[0]) &&
    !cells.every(isFilled) &&
    cells.slice(1).every((cell) => /^[\d\s.,-]*$/.test(cell))
  );
}
