// Gives columns their roles by name. choose-readers.ts then looks at what they hold.
import { describe } from "../core/errors.js";
import { type Role, USUAL_NAMES, columnsNamed, findColumn } from "./column-names.js";
import type { Table } from "./table.js";
import type { Columns, FileFacts, PickedColumns } from "./types.js";

const ROLES = Object.keys(USUAL_NAMES) as Role[];
const MOST_LISTED = 30;

export interface Picks {
  picked: PickedColumns;
  /** The roles that the caller filled or turned off. */
  byCaller: Set<Role>;
}

export function pickColumns(table: Pick<Table, "columns" | "layout">, named: Columns = {}): Picks {
  const { columns, layout } = table;
  const present = (names: string | readonly string[]) =>
    [names].flat().flatMap((name) => columns[findColumn(columns, name)] ?? []);

  const picked: PickedColumns = {};
  const byCaller = new Set<Role>();
  for (const role of ROLES) {
    const given = named[role];
    let names = present(given ?? []);
    if (given === null || given?.length === 0 || names.length > 0) byCaller.add(role);
    else if (layout && (role !== "fields" || layout.fields)) names = present(layout[role] ?? []);
    else names = columnsNamed(columns, USUAL_NAMES[role]);
    if (names.length === 0) continue;
    if (role === "text" || role === "tags" || role === "fields") picked[role] = names;
    else picked[role] = names[0];
  }

  if (!byCaller.has("text") && picked.title) {
    picked.text = [...new Set([picked.title, ...(picked.text ?? [])])];
  }
  // Whoever turns one of these off wants plain likes, not the same column under the other role.
  if (named.weight === null && !byCaller.has("rating")) delete picked.rating;
  if (named.rating === null && !byCaller.has("weight")) {
    if (columnsNamed([picked.weight ?? ""], USUAL_NAMES.rating).length > 0) delete picked.weight;
  }
  if (picked.rating && !picked.weight && named.weight !== null) picked.weight = picked.rating;
  return { picked, byCaller };
}

export function hasContent({ text, tags, tokens, vector }: PickedColumns): boolean {
  return Boolean(text ?? tags ?? tokens ?? vector);
}

/** The columns of the first few tables, as a sentence and as an error's fields. */
export function columnsFound(tables: readonly Table[]): { sentence: string; facts: FileFacts } {
  const sentences = tables.slice(0, 5).map(({ file, columns }) => {
    const more = columns.length > MOST_LISTED ? ` and ${columns.length - MOST_LISTED} more` : "";
    const listed = columns.slice(0, MOST_LISTED).map(describe).join(", ");
    return `The columns found in ${file} are ${listed}${more}.`;
  });
  const [{ file, columns }] = tables;
  return { sentence: sentences.join(" "), facts: { file, columns, option: "columns" } };
}
