import { type ShelfwiseError, describe } from "../core/errors.js";
import { isRecord } from "../core/lists.js";
import { type Role, findColumn } from "./column-names.js";
import { invalidFile } from "./problems.js";
import { type Row, type Table, textOf } from "./table.js";
import type { FileFacts } from "./types.js";

/** Returns a function from a row's cells to the named column's cell, which is undefined without one. */
export function cellOf({ file, columns }: Table, name: string | undefined) {
  const index = name === undefined ? -1 : findColumn(columns, name);
  if (index >= 0 && columns.lastIndexOf(columns[index]) !== index) {
    const problem = `Two columns are named ${describe(name)}. Rename one of them.`;
    throw invalidFile(file, problem, { columns });
  }
  return (cells: readonly unknown[]) => (index < 0 ? undefined : cells[index]);
}

/** One column of a table, which may be absent. */
export class Column {
  readonly #cell: (cells: readonly unknown[]) => unknown;

  constructor(
    readonly table: Table,
    readonly name: string | undefined,
    readonly role?: Role,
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
  error(row: Row, problem: string, option?: FileFacts["option"]): ShelfwiseError {
    const value = `${describe(this.cell(row) ?? "")} in the column ${describe(this.name)}`;
    const facts = { role: this.role, columns: this.table.columns, option };
    return invalidFile(this.table.place(row.at), `The value ${value} ${problem}`, facts);
  }
}

/** What spreadsheets, R, pandas and databases write for a number or date that is not there. */
export function isMissing(text: string): boolean {
  return /^(|-|na|#?n\/a|nan|nat|null|none|\\N)$/i.test(text);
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
      .map((tag) => textOf(isRecord(tag) ? (tag.name ?? tag.display_name ?? tag.tag ?? tag) : tag))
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
