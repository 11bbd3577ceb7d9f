import { ShelfwiseError, describe } from "../core/errors.js";
import { type Role, USUAL_NAMES, findColumn, nameKey, namedColumns } from "./column-names.js";
import { type Table, invalidFile, textOf } from "./table.js";
import type { Columns, PickedColumns } from "./types.js";

export interface PickedTable {
  table: Table;
  picked: PickedColumns;
  documents: boolean;
  interactions: boolean;
}

const ROLES = Object.keys(USUAL_NAMES) as Role[];
const MOST_LISTED = 30;

/** Gives each table's columns their roles, and each table its readers. */
export function pickColumns(tables: readonly Table[], named: Columns = {}): PickedTable[] {
  for (const name of namedColumns(named)) {
    if (tables.some(({ columns }) => findColumn(columns, name) >= 0)) continue;
    throw new ShelfwiseError(
      "invalid-option",
      `The option "columns" names ${describe(name)}, which is not there. ${columnsFound(tables)}`,
    );
  }
  const all = tables.map((table) => pickFor(table, named));
  // A log's reviews are documents only when no catalogue comes with it.
  const isLog = ({ picked }: PickedTable) => picked.user !== undefined && picked.item !== undefined;
  const hasCatalogue = all.some((entry) => entry.documents && !isLog(entry));
  return all.map((entry) =>
    hasCatalogue && isLog(entry) ? { ...entry, documents: false } : entry,
  );
}

export function columnsFound(tables: readonly Table[]): string {
  const sentences = tables.slice(0, 5).map(({ file, columns }) => {
    const more = columns.length > MOST_LISTED ? ` and ${columns.length - MOST_LISTED} more` : "";
    const listed = columns.slice(0, MOST_LISTED).map(describe).join(", ");
    return `The columns found in ${file} are ${listed}${more}.`;
  });
  return sentences.join(" ");
}

/** Returns a function from a row's cells to the named column's cell, which is undefined without one. */
export function cellOf(table: Table, name: string | undefined) {
  const index = name === undefined ? -1 : findColumn(table.columns, name);
  if (index >= 0 && table.columns.lastIndexOf(table.columns[index]) !== index) {
    throw invalidFile(table.file, `Two columns are named ${describe(name)}. Rename one of them.`);
  }
  return (cells: readonly unknown[]) => (index < 0 ? undefined : cells[index]);
}

/** Whether every row has a value of its own in the column. */
export function isKeyColumn(table: Table, name: string): boolean {
  const cell = cellOf(table, name);
  const seen = new Set([""]);
  for (const { cells } of table.rows()) {
    if (seen.size === seen.add(textOf(cell(cells))).size) return false;
  }
  return true;
}

function pickFor(table: Table, named: Columns): PickedTable {
  const present = (names: string | readonly string[]) =>
    [names].flat().flatMap((name) => table.columns[findColumn(table.columns, name)] ?? []);
  const keys = table.columns.map(nameKey);

  const chosen = new Map<Role, string[]>();
  const byCaller = new Set<Role>();
  for (const role of ROLES) {
    const given = named[role];
    const found = present(given ?? []);
    if (given === null || given?.length === 0 || found.length > 0) {
      byCaller.add(role);
      chosen.set(role, found);
    } else if (table.layout) {
      chosen.set(role, present(table.layout[role] ?? []));
    } else {
      chosen.set(
        role,
        USUAL_NAMES[role].flatMap((key) => table.columns[keys.indexOf(key)] ?? []),
      );
    }
  }

  const picked: PickedColumns = {};
  for (const [role, names] of chosen) {
    if (role === "text" || role === "tags") picked[role] = names;
    else if (names.length > 0) picked[role] = names[0];
  }
  if (!byCaller.has("text") && picked.title) {
    picked.text = [...new Set([picked.title, ...(picked.text ?? [])])];
  }
  if (!picked.text?.length) delete picked.text;
  if (!picked.tags?.length) delete picked.tags;

  const documents = Boolean(picked.text ?? picked.tags ?? picked.tokens ?? picked.vector);
  const interactions = Boolean(picked.item && (picked.user ?? table.ownerUsed));
  if (picked.user && picked.item && picked.id && !byCaller.has("id")) {
    // In a log the item repeats, so it cannot name the rows.
    if (!documents || !isKeyColumn(table, picked.id)) delete picked.id;
  }
  if (!picked.user && !table.ownerUsed && !byCaller.has("item")) delete picked.item;
  return { table, picked, documents, interactions };
}
