import { type Column, isMissing } from "./cells.js";
import type { Row } from "./table.js";

export type Mark = "." | ",";

const SPELLINGS: Record<Mark, RegExp> = {
  ".": /^[+-]?((\d+|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i,
  ",": /^[+-]?((\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?|,\d+)(e[+-]?\d+)?$/i,
};

/** The number that the text spells under this decimal mark, or NaN. */
export function valueUnder(mark: Mark, text: string): number {
  const bare = text
    .normalize("NFKC")
    .replace(/(?<=\d)[\s'’](?=\d{3}\b)|^'/g, "")
    .replace("−", "-");
  if (!SPELLINGS[mark].test(bare)) return NaN;
  return Number(bare.replaceAll(mark === "." ? "," : ".", "").replace(",", "."));
}

/** The decimal mark of the first cell that can be read in only one way. */
function markShownBy(column: Column): Mark | undefined {
  for (const text of column.texts()) {
    const [point, comma] = [valueUnder(".", text), valueUnder(",", text)];
    if (Number.isNaN(point) !== Number.isNaN(comma)) return Number.isNaN(point) ? "," : ".";
  }
  return undefined;
}

/** Reads a column of numbers. An empty cell gives undefined. */
export function numberReader(column: Column, decimal?: Mark): (row: Row) => number | undefined {
  if (column.name === undefined) return () => undefined;
  let shown: { mark?: Mark } | undefined;

  function parse(row: Row, text: string): number {
    if (decimal) return valueUnder(decimal, text);
    if (/^\d{1,15}(\.\d\d?)?$/.test(text)) return Number(text);
    if (/^(true|false)$/i.test(text)) return Number(text.length === 4);
    const [point, comma] = [valueUnder(".", text), valueUnder(",", text)];
    if (Number.isNaN(point)) return comma;
    if (Number.isNaN(comma) || point === comma) return point;

    // Only the likes of 1.234 and 1,234 come this far.
    shown ??= { mark: markShownBy(column) };
    const usual = column.table.decimal ?? ".";
    const mark = shown.mark ?? (text.includes(usual) ? usual : undefined);
    if (mark) return mark === "." ? point : comma;
    throw column.error(
      row,
      `could be ${point} or ${comma}. Set the option "decimal" to "." or ",".`,
      "decimal",
    );
  }

  return (row) => {
    const text = column.text(row);
    if (isMissing(text)) return undefined;
    const cell = column.cell(row);
    const value = typeof cell === "number" ? cell : parse(row, text);
    if (Number.isFinite(value)) return value;
    throw column.error(
      row,
      'is not a number. Mend it, or pick another column with "columns".',
      "columns",
    );
  };
}
