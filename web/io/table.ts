import { checkSize } from "./limits.js";
import type { Omissions, Place, Reason } from "./problems.js";
import type { FileFormat, PickedColumns } from "./types.js";

export interface Row {
  cells: readonly unknown[];
  /** Where the row is, in a unit that only its table's `place` knows. */
  at: number;
}

/** What every format is turned into, so that columns are picked and cells are read in one place. */
export interface Table {
  file: string;
  format: FileFormat;
  columns: string[];
  /** May be called again, and may parse as it goes. */
  rows(): Iterable<Row>;
  place(at: number): Place;
  /** Why `rows` passes over some, by their `at`. It is complete once `rows` has run to its end. */
  passedOver?: Map<number, string>;
  /** The roles of a known layout's columns, in place of a search by name. */
  layout?: PickedColumns;
  /** The decimal mark that the file's other punctuation implies, if any. */
  decimal?: "." | ",";
  /** Its cells are plain text already, so what looks like a tag is meant as written. */
  isPlain?: boolean;
  /** For one person's export, which has no user column: whether they read or watched this row. */
  ownerUsed?(row: Row): boolean;
}

/** Finds the line of a character offset. Lines are counted only when a message needs one. */
export function placeInText(file: string, text: string): Table["place"] {
  return (offset) => {
    let line = 1;
    for (let i = text.indexOf("\n"); i >= 0 && i < offset; i = text.indexOf("\n", i + 1)) line++;
    return { file, line };
  };
}

/** Each line that is not blank, with its offset. */
export function* linesOf(text: string): Iterable<{ line: string; at: number }> {
  for (const match of text.matchAll(/[^\n]+/g)) {
    if (match[0].trim()) yield { line: match[0], at: match.index };
  }
}

export interface FieldRecord {
  fields: Record<string, unknown>;
  at: number;
}

/** A table whose columns are all the fields that any record has. */
export function tableOfRecords(
  records: readonly FieldRecord[],
  about: Omit<Table, "columns" | "rows">,
): Table {
  const indices = new Map<string, number>();
  for (const { fields } of records) {
    for (const name in fields) if (!indices.has(name)) indices.set(name, indices.size);
    checkSize("columns", indices.size, about.file);
  }
  return {
    ...about,
    columns: [...indices.keys()],
    *rows() {
      for (const { fields, at } of records) {
        const cells: unknown[] = [];
        for (const name in fields) cells[indices.get(name) ?? 0] = fields[name];
        yield { cells, at };
      }
    },
  };
}

/** The table less the rows that `reasonFor` gives a reason for. */
export function withoutRows(table: Table, reasonFor: (row: Row) => string | undefined): Table {
  const passedOver = table.passedOver ?? new Map<number, string>();
  function* rows(): Iterable<Row> {
    for (const row of table.rows()) {
      const reason = reasonFor(row);
      if (reason) passedOver.set(row.at, reason);
      else yield row;
    }
  }
  return { ...table, passedOver, rows };
}

/** Lists one row of a table. */
export function listRow(omissions: Omissions, table: Table, at: number, reason: Reason): void {
  omissions.add(table.file, reason, 1, () => table.place(at));
}

export function take<T>(values: Iterable<T>, count: number): T[] {
  const taken: T[] = [];
  for (const value of values) if (taken.push(value) >= count) break;
  return taken;
}

/** A cell as trimmed text. A list is joined, and an object gives its values. */
export function textOf(cell: unknown): string {
  if (typeof cell === "string") return cell.trim();
  if (cell instanceof Date) return cell.toJSON() ?? "";
  if (typeof cell !== "object" || cell === null) return String(cell ?? "");
  // WordPress writes { rendered, raw, protected }.
  if ("rendered" in cell && typeof cell.rendered === "string") return cell.rendered.trim();
  const leaves = Object.values(cell).flat();
  return leaves.filter((leaf) => typeof leaf !== "object").join(", ");
}

/** Lets the page paint and an abort arrive. */
export async function pause(signal: AbortSignal | undefined): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve));
  signal?.throwIfAborted();
}
