// Settles whether each table is a log or a catalogue, and by which column the two are joined.
import { describe } from "../core/errors.js";
import {
  ITEM_NAMES,
  LIKELY_IDS,
  REMARKS,
  type Role,
  USUAL_NAMES,
  columnsNamed,
  hasColumns,
  nameKey,
  namedColumns,
} from "./column-names.js";
import { likelyEventColumn } from "./events.js";
import { baseName } from "./input-file.js";
import { type Picks, columnsFound, hasContent, pickColumns } from "./pick-columns.js";
import { fileError } from "./problems.js";
import { followsItem, isKeyColumn, sharedItems } from "./survey.js";
import type { Table } from "./table.js";
import type { PickedColumns, ReadOptions } from "./types.js";

export type Use = "log" | "catalogue";

/** Tables with the same columns, such as the months of one log, which are judged as one. */
export interface TableSet extends Picks {
  tables: Table[];
  /** What the caller says that they are. */
  use?: Use;
  interactions: boolean;
  /** A document for each row, or one for each item of a log. */
  documents?: "rows" | "items";
  /** Why no reader takes them, where that is not for want of known columns. */
  whyUnread?: string;
  /** A catalogue that holds none of the items of the log beside it. */
  isUnjoined?: boolean;
}

const LOG_ROLES: Role[] = ["user", "item", "weight", "rating", "event"];
const CONTENT_ROLES: Role[] = ["title", "text", "tags", "tokens", "vector"];
const PEOPLE =
  /(^|[-_ (])(users|authors|customers|members|readers|visitors|accounts|people)(\.\w+|\))$/i;

/** With `readsRemarks`, a lone log's reviews are documents, as if the caller had named them. */
export function chooseReaders(
  tables: readonly { table: Table; use?: Use }[],
  options: ReadOptions,
  readsRemarks = false,
): TableSet[] {
  checkNamed(
    tables.map(({ table }) => table),
    options,
  );
  const bySignature = new Map<string, TableSet>();
  for (const { table, use } of tables) {
    const signature = JSON.stringify([table.format, table.columns, use, describesPeople(table)]);
    if (bySignature.get(signature)?.tables.push(table)) continue;
    const picks = pickColumns(table, options.columns);
    bySignature.set(signature, { ...picks, tables: [table], use, interactions: false });
  }
  const sets = [...bySignature.values()];

  for (const set of sets) pickItemByName(set);
  const paired = sets.filter(({ picked }) => picked.user && picked.item);
  const repeating = paired.filter((set) => set.use === "log" || !hasRowPerItem(set));
  const logs = paired.filter(
    (set) => repeating.includes(set) || !looksLikeCatalogue(set, repeating.length > 0),
  );
  const others = sets.filter((set) => !logs.includes(set));
  for (const set of others) asCatalogue(set);
  if (logs.length > 0)
    joinToLogs(
      others.filter((set) => set.documents && !set.interactions),
      logs,
    );
  // An export may list its authors beside its posts.
  const people = others.filter(
    ({ tables, documents, use }) => documents && !use && describesPeople(tables[0]),
  );
  for (const set of others.some((set) => set.documents && !people.includes(set)) ? people : []) {
    set.documents = undefined;
    set.whyUnread = "It describes people, beside a table of documents.";
  }
  const hasCatalogue = others.some(({ documents }) => documents);
  for (const set of logs) asLog(set, options, hasCatalogue, readsRemarks);
  return sets;
}

function checkNamed(tables: readonly Table[], { columns }: ReadOptions): void {
  for (const [role, names] of Object.entries(columns ?? {})) {
    const missing = namedColumns({ text: names as string }).find(
      (name) => !tables.some((table) => hasColumns(table, name)),
    );
    if (missing === undefined) continue;
    const { sentence, facts } = columnsFound(tables);
    const message = `The option "columns" names ${describe(missing)}, which is not there. ${sentence}`;
    throw fileError("invalid-option", message, { ...facts, role: role as Role });
  }
}

const describesPeople = ({ file }: Table) => PEOPLE.test(baseName(file));
const isAmong = (keys: readonly string[], name = "") => keys.includes(nameKey(name));

function keepRoles(set: TableSet, keep: (role: Role) => boolean): void {
  set.picked = Object.fromEntries(
    Object.entries(set.picked).filter(([role]) => keep(role as Role)),
  );
}

/** A log may have its items' names and no ids. Each of its rows must not become a document. */
function pickItemByName({ tables, picked, byCaller }: TableSet): void {
  if (!picked.user || !picked.title || picked.item || byCaller.has("item")) return;
  if (byCaller.has("text") || isDescribed(picked) || tables[0].layout) return;
  const [name] = columnsNamed(tables[0].columns, [...ITEM_NAMES, "title"]);
  const isLogLike = isAmong(ITEM_NAMES, name) || picked.text?.length === 1;
  if (name && isLogLike && !isKeyColumn(tables, name)) picked.item = name;
}

/** Whether there is content other than a title and users' remarks. */
function isDescribed({ title, text = [], tags, tokens, vector }: PickedColumns): boolean {
  return (
    Boolean(tags ?? tokens ?? vector) ||
    text.some((name) => name !== title && !isAmong(REMARKS, name))
  );
}

function hasRowPerItem({ tables, picked }: TableSet): boolean {
  return hasContent(picked) && isKeyColumn(tables, picked.item ?? "");
}

/** For a table with a row for each item and a user column, which may be the author's. */
function looksLikeCatalogue({ tables, picked, byCaller, use }: TableSet, hasLog: boolean): boolean {
  if (use === "catalogue") return true;
  if (picked.event ?? (picked.time && isAmong(["quantity", "qty"], picked.weight))) return false;
  if (!hasLog && byCaller.has("user")) return false;
  if (isDescribed(picked)) return true;
  const [user, item] = [picked.user, picked.item].map((name) =>
    tables[0].columns.indexOf(name ?? ""),
  );
  return Boolean(picked.title) && !picked.rating && (hasLog || item < user);
}

function asCatalogue(set: TableSet): void {
  const { tables, picked, byCaller, use } = set;
  const isOwn = tables[0].ownerUsed !== undefined;
  set.interactions = isOwn && picked.item !== undefined && use !== "catalogue";
  if (!hasContent(picked) || use === "log") return;
  set.documents = "rows";
  if (isOwn) return;
  if (!byCaller.has("id") && !tables[0].layout) {
    picked.id ??= columnsNamed(tables[0].columns, LIKELY_IDS).find(
      (name) => !picked.text?.includes(name) && isKeyColumn(tables, name),
    );
  }
  keepRoles(
    set,
    (role) => picked[role] !== undefined && (!LOG_ROLES.includes(role) || byCaller.has(role)),
  );
}

function joinToLogs(catalogues: TableSet[], logSets: readonly TableSet[]): void {
  const logs = logSets.map(({ tables, picked }) => ({ tables, item: picked.item }));
  const itemKeys = logs.map(({ item = "" }) => nameKey(item));
  const userKeys = [
    ...USUAL_NAMES.user,
    ...logSets.map(({ picked }) => nameKey(picked.user ?? "")),
  ];
  for (const set of catalogues) {
    const { tables, picked, byCaller } = set;
    if (byCaller.has("id") && set.use) continue;
    const { columns } = tables[0];
    const names = columns.filter(
      (name, i) =>
        (name === picked.id || !isAmong(userKeys, name)) &&
        columns.indexOf(name) === i &&
        columns.lastIndexOf(name) === i,
    );
    const counts = byCaller.has("id") ? [] : sharedItems(logs, tables, names);
    const most = counts.reduce((a, b) => Math.max(a, b), 0);
    // Row numbers and counts match numeric ids by chance, so a name that fits decides first.
    const rank = (name: string) => (isAmong(itemKeys, name) ? 0 : name === picked.id ? 1 : 2);
    const isAboutUsers = names.length < columns.length && !picked.id;
    const id = names
      .filter((name, i) => counts[i] > 0 && (rank(name) === 0 || counts[i] * 2 >= most))
      .sort((a, b) => rank(a) - rank(b) || counts[names.indexOf(b)] - counts[names.indexOf(a)])
      .find((name) => name === picked.id || isKeyColumn(tables, name));

    const isPeople =
      describesPeople(tables[0]) ||
      (isAboutUsers && columnsNamed(columns, userKeys).some((name) => isKeyColumn(tables, name))) ||
      (hasColumns(tables[0], "email") && picked.text?.length === 1);
    if (isPeople && !set.use && !isAmong([...itemKeys, ...USUAL_NAMES.item], id)) {
      set.documents = undefined;
      set.whyUnread = "It describes the log's users, not its items.";
    } else if (id) picked.id = id;
    else set.isUnjoined = !byCaller.has("id");
  }

  if (catalogues.every((set) => set.isUnjoined || !set.documents)) return;
  for (const set of catalogues.filter(({ isUnjoined }) => isUnjoined)) {
    // Beside a catalogue that does match, one with ids holds items that nobody has had yet.
    set.isUnjoined = false;
    if (set.picked.id) continue;
    set.documents = undefined;
    set.whyUnread = "None of its columns holds the log's items.";
  }
}

function asLog(set: TableSet, options: ReadOptions, hasCatalogue: boolean, readsRemarks: boolean) {
  const { tables, picked, byCaller, use } = set;
  set.interactions = use !== "catalogue";
  if (!picked.event && !byCaller.has("event")) {
    const event = likelyEventColumn(tables, options.events);
    if (event) picked.event = event;
  }
  const keepOnly = (...roles: Role[]) =>
    keepRoles(set, (role) => [...LOG_ROLES, "time", ...roles].includes(role));
  if (hasCatalogue || use === "log") return keepOnly();

  const named = CONTENT_ROLES.filter((role) => byCaller.has(role) && picked[role]);
  const prose = picked.text?.filter((name) => name !== picked.title) ?? [];
  const follows = (name: string) => followsItem(tables, picked, name);
  const asked = named.filter((role) => role !== "title").flatMap((role) => picked[role] ?? []);
  if ([...asked, ...(readsRemarks ? prose : [])].some((name) => !follows(name))) {
    set.documents = "rows";
    if (picked.id && !byCaller.has("id") && !isKeyColumn(tables, picked.id)) delete picked.id;
    // A column called "name" would be the customer's.
    if (!byCaller.has("title") && isAmong(["name", "displayname"], picked.title)) {
      if (!byCaller.has("text")) picked.text = prose;
      delete picked.title;
    }
    return keepOnly("id", "label", ...CONTENT_ROLES);
  }

  const { columns } = tables[0];
  const title = byCaller.has("title")
    ? picked.title
    : (columnsNamed(columns, ITEM_NAMES).find((name) => follows(name) !== false) ??
      columnsNamed(columns, ["title", "name", "description"]).find(follows));
  keepOnly(...named);
  if (title) set.picked.title = title;
  if (title && !byCaller.has("text")) set.picked.text = [title];
  if (hasContent(set.picked)) {
    set.documents = "items";
    set.picked.id = picked.item;
  }
}
