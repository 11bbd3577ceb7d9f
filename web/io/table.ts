import { ShelfwiseError } from "../core/errors.js";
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
  /** Names a row for a message, as in "films.csv, line 3". */
  place(at: number): string;
  /** The roles of a known layout's columns, in place of a search by name. */
  layout?: PickedColumns;
  /** The decimal mark that the file's other punctuation implies, if any. */
  decimal?: "." | ",";
  /** For one person's export, which has no user column: whether they read or watched this row. */
  ownerUsed?(row: Row): boolean;
}

export function invalidFile(place: string, problem: string, cause?: unknown): ShelfwiseError {
  return new ShelfwiseError("invalid-file", `${place}: ${problem}`, cause ? { cause } : undefined);
}

/** Names the line of a character offset. Lines are counted only when a message needs one. */
export function placeInText(file: string, text: string): (offset: number) => string {
  return (offset) => {
    let line = 1;
    for (let i = text.indexOf("\n"); i >= 0 && i < offset; i = text.indexOf("\n", i + 1)) line++;
    return `${file}, line ${line}`;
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

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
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
  const leaves = Object.values(cell).flat();
  return leaves.filter((leaf) => typeof leaf !== "object").join(", ");
}

/** Lets the page paint and an abort arrive. */
export async function pause(signal: AbortSignal | undefined): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve));
  signal?.throwIfAborted();
}
