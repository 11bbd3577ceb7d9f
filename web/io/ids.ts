import { isId } from "../core/ids.js";
import type { Id } from "../core/types.js";
import type { Column } from "./cells.js";
import type { Row } from "./table.js";

/** What databases and analytics tools write for an id that is not there. "Nan" may be a name. */
const NO_ID = new Set(
  ",-,NULL,null,NA,N/A,n/a,#N/A,NaN,nan,None,<NA>,undefined,\\N,(not set)".split(","),
);
const EXPONENT_FORM = /^\d(?:[.,]\d+)?e\+(\d+)$/i;
/** A spreadsheet rounds a number of twelve digits or more. R writes 100000 as 1e+05, exactly. */
const LEAST_ROUNDED_EXPONENT = 11;

export const isNoId = (text: string) => NO_ID.has(text);

/** A column of whole numbers that has a gap is written by pandas as 101.0, 102.0 and so on. */
function holdsWholeNumbers(column: Column): boolean {
  for (const text of column.texts()) if (!/^\d+(\.0)?$/.test(text) && !isNoId(text)) return false;
  return true;
}

/** Text stays text, so that "007" is not 7. Equal ids share one string, which saves memory. */
export function idReader(column: Column): (row: Row) => Id {
  const known = new Map<string, string>();
  let isWhole: boolean | undefined;

  function restored(row: Row, text: string): string {
    if (/^\d+\.0$/.test(text) && (isWhole ??= holdsWholeNumbers(column))) return text.slice(0, -2);
    const exponent = EXPONENT_FORM.exec(text)?.[1];
    if (exponent === undefined) return text;
    if (Number(exponent) < LEAST_ROUNDED_EXPONENT) return String(Number(text.replace(",", ".")));
    throw column.error(
      row,
      "is a long number that a spreadsheet has rounded, so different ids would merge. Export it again, with the column formatted as text.",
    );
  }

  return (row) => {
    const cell = column.cell(row);
    if (typeof cell === "number" && Math.abs(cell) > Number.MAX_SAFE_INTEGER) {
      throw column.error(row, "has more digits than a JSON number keeps. Write it in quotes.");
    }
    const given = typeof cell === "string" ? cell.trim() : cell;
    if (!isId(given) || given === "") {
      throw column.error(row, "is not an id. Fill it in, or remove the row.");
    }
    if (typeof given === "number") return given;
    let id = known.get(given);
    if (id === undefined) known.set(given, (id = restored(row, given)));
    return id;
  };
}
