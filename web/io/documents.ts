import { ShelfwiseError, describe } from "../core/errors.js";
import { checkLimit } from "../core/limits.js";
import { Column, listOf, tagsReader } from "./cells.js";
import type { TableSet } from "./choose-readers.js";
import type { Role } from "./column-names.js";
import { fieldsReader } from "./fields.js";
import { idReader, isNoId } from "./ids.js";
import { withoutMarkup } from "./markup.js";
import { columnsFound } from "./pick-columns.js";
import { type Omissions, type Reason, fileError, invalidFile, nameOf } from "./problems.js";
import { type Row, type Table, listRow, pause, textOf } from "./table.js";
import { timeReader } from "./times.js";
import type { FileDocument, FileFacts, ReadOptions } from "./types.js";

const LONGEST_TITLE = 80;
const ROWS_BETWEEN_PAUSES = 10_000;

export async function documentsOf(
  sets: readonly TableSet[],
  options: ReadOptions,
  omissions: Omissions,
): Promise<FileDocument[]> {
  const chosen = sets.filter((set) => set.documents);
  if (chosen.length === 0) throw noDocuments(sets);
  for (const set of chosen) if (set.isUnjoined && !set.picked.id) throw unjoined(set);
  const ofRows = chosen.filter((set) => set.documents === "rows");
  const documents = await (ofRows.length > 0
    ? rowsOf(ofRows, options, omissions)
    : itemsOf(chosen, options, omissions));
  if (documents.length === 0) {
    const [{ file, passedOver }] = chosen[0].tables;
    throw invalidFile(file, ["It has no rows.", ...new Set(passedOver?.values())].join(" "));
  }
  return documents;
}

function noDocuments(sets: readonly TableSet[]): ShelfwiseError {
  const { sentence, facts } = columnsFound(sets.flatMap(({ tables }) => tables));
  const message = sets.some(({ picked }) => picked.user && picked.item)
    ? `This is a log of users and items, and no column of it names the items. ${sentence} To read each row as a document, name its text with the option columns: { text }.`
    : `No column of text or tags was found. ${sentence} Name one with the option columns: { text }, or add a header line if there is none.`;
  return fileError("invalid-file", message, { ...facts, role: "text" });
}

export function unjoined({ tables }: TableSet): ShelfwiseError {
  const { sentence, facts } = columnsFound(tables.slice(0, 1));
  return invalidFile(
    tables[0].file,
    `None of its columns holds the log's items. ${sentence} Name its ids with the option columns: { id }, or number its rows from 0 with columns: { id: null }.`,
    { ...facts, role: "id" },
  );
}

async function rowsOf(sets: readonly TableSet[], options: ReadOptions, omissions: Omissions) {
  const documents: FileDocument[] = [];
  const indices = new Map<string, number>();
  const [tables, offsets]: [Table[], number[]] = [[], []];
  let rows = 0;
  for (const set of sets) {
    const readerFor = documentReader(set, options, omissions);
    for (const table of set.tables) {
      const read = readerFor(table);
      for (const row of table.rows()) {
        if (++rows % ROWS_BETWEEN_PAUSES === 0) await pause(options.signal);
        const document = read(row, documents.length);
        const first = indices.get(String(document.id));
        if (first === undefined) {
          indices.set(String(document.id), documents.length);
          tables.push(table);
          offsets.push(row.at);
          checkLimit("documents", documents.push(document), "documents");
        } else if (
          tables[first] !== table &&
          document.text &&
          document.text === documents[first].text
        ) {
          listRow(omissions, table, row.at, "Left out: another file has the same id and text.");
        } else {
          throw invalidFile(
            table.place(row.at),
            `The id ${describe(document.id)} is also that of ${nameOf(tables[first].place(offsets[first]))}. Remove one, or number the rows with the option columns: { id: null }.`,
            { role: "id", columns: table.columns, option: "columns" },
          );
        }
      }
    }
  }
  return documents;
}

/** A log's items, each with its commonest description. Neither that nor their order follows the rows. */
async function itemsOf(sets: readonly TableSet[], options: ReadOptions, omissions: Omissions) {
  const items = new Map<string, Map<string, { document: FileDocument; rows: number }>>();
  let rows = 0;
  for (const set of sets) {
    const readerFor = documentReader(set, options, omissions);
    const { id, title, text, tags, tokens, vector } = set.picked;
    for (const table of set.tables) {
      const read = readerFor(table);
      const item = new Column(table, id, "item");
      const readId = idReader(item);
      const content = [title, text, tags, tokens, vector]
        .flat()
        .filter(Boolean)
        .map((name) => new Column(table, name));
      for (const row of table.rows()) {
        if (++rows % ROWS_BETWEEN_PAUSES === 0) await pause(options.signal);
        const key = content.map((column) => column.text(row)).join("\n");
        if (isNoId(item.text(row)) || !key.trim()) continue;
        const name = String(readId(row));
        const versions = items.get(name) ?? new Map<string, never>();
        checkLimit("items", items.set(name, versions).size, "items");
        const version = versions.get(key) ?? { document: read(row, 0), rows: 0 };
        version.rows++;
        items.get(name)?.set(key, version);
      }
    }
  }
  const byKey = ([a]: [string, unknown], [b]: [string, unknown]) => (a < b ? -1 : 1);
  return [...items]
    .sort(byKey)
    .map(
      ([, versions]) =>
        [...versions].sort((a, b) => b[1].rows - a[1].rows || byKey(a, b))[0][1].document,
    );
}

/** Returns, for each table of the set, the reader of a row. */
function documentReader(set: TableSet, options: ReadOptions, omissions: Omissions) {
  const { picked } = set;
  const isLog = set.interactions || Boolean(picked.user && picked.item);
  // Of a log, only an item's name may be kept for display: a model that holds it is published.
  const fieldsFor =
    isLog && set.documents === "rows" && !set.tables[0].ownerUsed
      ? undefined
      : fieldsReader(set, options, omissions);

  return (table: Table) => {
    const column = (role: Role, name = picked[role] as string | undefined) =>
      new Column(table, name, role);
    const plain = (text: string, keepsCode: boolean) =>
      table.isPlain ? text : withoutMarkup(text, { keepsCode });
    const readId = picked.id === undefined ? undefined : idReader(column("id"));
    const texts = picked.text?.map((name) => column("text", name));
    const tags = picked.tags?.map((name) => tagsReader(column("tags", name)));
    const [title, tokens, vector, label, url, group] = (
      ["title", "tokens", "vector", "label", "url", "group"] as const
    ).map((role) => column(role));
    const readTime = isLog ? undefined : timeReader(column("time"), options);
    const readFields = fieldsFor?.(table);

    /** A document is whole without its time, so a doubtful one is listed and is no error. */
    function timeOf(row: Row): FileDocument["time"] {
      let reason: Reason = "Read without its time, which is no date or number.";
      try {
        const time = readTime?.(row);
        if (time !== null) return time;
      } catch (error) {
        const { option } = error as FileFacts;
        if (!(error instanceof ShelfwiseError)) throw error;
        if (option && option !== "columns")
          reason = { problem: "Read without its time, which can be read in two ways.", option };
      }
      listRow(omissions, table, row.at, reason);
      return undefined;
    }

    return (row: Row, index: number): FileDocument => {
      const document: FileDocument = {
        id: readId?.(row) ?? index,
        title: plain(title.text(row), true),
      };
      if (texts) {
        const parts = texts.map((text) =>
          text.name === title.name ? document.title : plain(text.text(row), false),
        );
        document.text = parts.filter(Boolean).join("\n");
      }
      if (tags) document.tags = tags.flatMap((read) => read(row)).map((tag) => plain(tag, true));
      const tokenList = listOf(tokens, row);
      if (tokenList) document.tokens = tokenList.map(textOf);
      const numbers = listOf(vector, row)?.map((value) => Number(textOf(value) || NaN));
      if (numbers?.some((value) => !Number.isFinite(value))) {
        throw vector.error(row, "is not a list of numbers.");
      }
      if (numbers) document.vector = numbers;
      if (label.text(row)) document.label = label.text(row);
      if (url.text(row)) document.url = url.text(row);
      if (!isNoId(group.text(row))) document.group = group.text(row);
      const [time, fields] = [timeOf(row), readFields?.(row)];
      if (time !== undefined) document.time = time;
      if (fields) document.fields = fields;
      document.title ||= startOf(
        document.text || document.tokens?.join(" ") || String(document.id),
      );
      return document;
    };
  };
}

function startOf(text: string): string {
  const start = text.slice(0, LONGEST_TITLE).replace(/\s+/g, " ");
  // A cut must not leave half of a surrogate pair.
  return text.length > LONGEST_TITLE ? `${start.replace(/\p{Surrogate}$/u, "").trim()}…` : start;
}
