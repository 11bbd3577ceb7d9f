import { type ShelfwiseError, describe } from "../core/errors.js";
import { isId } from "../core/ids.js";
import type { Id } from "../core/types.js";
import { cellOf } from "./pick-columns.js";
import { type Row, type Table, invalidFile, isRecord, textOf } from "./table.js";

/** One column of a table, which may be absent. */
export class Column {
  readonly #cell: (cells: readonly unknown[]) => unknown;

  constructor(
    readonly table: Table,
    readonly name: string | undefined,
  ) {
    this.#cell = cellOf(table, name);
  }

  cell(row: Row): unknown {
    return this.#cell(row.cells);
  }

  text(row: Row): string {
    return textOf(this.cell(row));
  }

  /** The text of every cell, for settling what one cell leaves open. */
  *texts(): Iterable<string> {
    for (const row of this.table.rows()) yield this.text(row);
  }

  /** `problem` continues a sentence about the cell's value. */
  error(row: Row, problem: string): ShelfwiseError {
    const value = `${describe(this.cell(row) ?? "")} in the column ${describe(this.name)}`;
    return invalidFile(this.table.place(row.at), `The value ${value} ${problem}`);
  }
}

/** What spreadsheets, R, pandas and databases write for a number or date that is not there. */
export function isMissing(text: string): boolean {
  return /^(|-|na|#?n\/a|nan|nat|null|none|\\N)$/i.test(text);
}

/** Text stays text, so that "007" is not 7. Equal ids share one string, which saves memory. */
export function idReader(column: Column): (row: Row) => Id {
  const known = new Map<string, string>();
  return (row) => {
    const cell = column.cell(row);
    if (typeof cell === "number" && Math.abs(cell) > Number.MAX_SAFE_INTEGER) {
      throw column.error(row, "has more digits than a JSON number keeps. Write it in quotes.");
    }
    const id = typeof cell === "string" ? cell.trim() : cell;
    if (!isId(id) || id === "")
      throw column.error(row, "is not an id. Fill it in, or remove the row.");
    if (typeof id === "number") return id;
    const shared = known.get(id);
    if (shared === undefined) known.set(id, id);
    return shared ?? id;
  };
}

const TAG_SEPARATORS = ["|", ";", ",", "、"];

/** Reads lists, or text split at the separator that the most cells of the column have. */
export function tagsReader(column: Column): (row: Row) => string[] {
  let separator: string | undefined;
  function split(text: string): string[] {
    // A list as JSON, Python or PostgreSQL writes it.
    if (/^(\[.*\]|\{.*\})$/.test(text)) {
      const entries = text.slice(1, -1).matchAll(/"([^"]*)"|'([^']*)'|([^,\s][^,]*)/g);
      return Array.from(entries, (match) => match[1] ?? match[2] ?? match[3]);
    }
    if (/^<.*>$/.test(text)) return text.slice(1, -1).split("><");
    if (text.startsWith("#") && !/\s[^#\s]|[,;|]/.test(text)) return text.split(/(?:^|\s)#/);
    separator ??= commonestSeparator(column);
    return text.split(separator).flatMap((part) => part.split("\n"));
  }
  return (row) => {
    const cell = column.cell(row);
    const list: unknown[] = Array.isArray(cell) ? cell : split(textOf(cell));
    return list
      .map((tag) => textOf(isRecord(tag) ? (tag.name ?? tag.tag ?? tag) : tag))
      .filter(Boolean);
  };
}

function commonestSeparator(column: Column): string {
  const counts = TAG_SEPARATORS.map(() => 0);
  for (const row of column.table.rows()) {
    const cell = column.cell(row);
    if (typeof cell !== "string") continue;
    TAG_SEPARATORS.forEach((separator, i) => (counts[i] += Number(cell.includes(separator))));
  }
  return TAG_SEPARATORS[counts.indexOf(Math.max(...counts))];
}

/** A list, JSON's spelling of one, or values with spaces between them. */
export function listOf(column: Column, row: Row): unknown[] | undefined {
  const cell = column.cell(row);
  if (Array.isArray(cell)) return cell as unknown[];
  const text = textOf(cell);
  if (!text.startsWith("[")) return text ? text.split(/\s+/) : undefined;
  try {
    return JSON.parse(text) as unknown[];
  } catch {
    throw column.error(row, "is not a JSON list.");
  }
}
