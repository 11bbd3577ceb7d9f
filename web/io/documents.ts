import { ShelfwiseError, describe } from "../core/errors.js";
import { checkLimit } from "../core/limits.js";
import { Column, idReader, listOf, tagsReader } from "./cells.js";
import { parseReadOptions } from "./options.js";
import { type PickedTable, columnsFound } from "./pick-columns.js";
import { type Row, invalidFile, pause, textOf } from "./table.js";
import { openTables } from "./tables.js";
import type { FileDocument, FileInput, ReadOptions } from "./types.js";

const LONGEST_TITLE = 80;
const ROWS_BETWEEN_PAUSES = 10_000;

/**
 * Reads documents or catalogue items from a file, an archive or a folder's files.
 *
 * @example
 * const documents = await readDocuments(input.files, { columns: { text: "Abstract" } });
 */
export async function readDocuments(
  files: FileInput,
  options?: ReadOptions,
): Promise<FileDocument[]> {
  const settings = parseReadOptions(options, "readDocuments");
  const { tables } = await openTables(files, settings);
  const chosen = tables.filter((entry) => entry.documents);
  if (chosen.length === 0) {
    throw new ShelfwiseError(
      "invalid-file",
      `No column of text or tags was found. ${columnsFound(tables.map(({ table }) => table))} Name one with the option columns: { text }, or add a header line if there is none.`,
    );
  }

  const documents: FileDocument[] = [];
  const seen = new Map<string, () => string>();
  for (const entry of chosen) {
    const { table } = entry;
    const read = documentReader(entry);
    for (const row of table.rows()) {
      const { at } = row;
      const document = read(row, documents.length);
      const first = seen.get(String(document.id));
      if (first) {
        throw invalidFile(
          table.place(at),
          `The id ${describe(document.id)} is also that of ${first()}. Remove one, or number the rows with the option columns: { id: null }.`,
        );
      }
      seen.set(String(document.id), () => table.place(at));
      checkLimit("documents", documents.push(document), "documents");
      if (documents.length % ROWS_BETWEEN_PAUSES === 0) await pause(settings.signal);
    }
  }
  if (documents.length === 0) throw invalidFile(chosen[0].table.file, "It has no rows.");
  return documents;
}

function documentReader({ table, picked }: PickedTable) {
  const column = (name: string | undefined) => new Column(table, name);
  const readId = picked.id === undefined ? undefined : idReader(column(picked.id));
  const texts = picked.text?.map(column);
  const tags = picked.tags?.map((name) => tagsReader(column(name)));
  const [title, tokens, vector, label, url] = (
    ["title", "tokens", "vector", "label", "url"] as const
  ).map((role) => column(picked[role]));

  return (row: Row, index: number): FileDocument => {
    const document: FileDocument = { id: readId?.(row) ?? index, title: title.text(row) };
    if (texts)
      document.text = texts
        .map((text) => text.text(row))
        .filter(Boolean)
        .join("\n");
    if (tags) document.tags = tags.flatMap((read) => read(row));
    const tokenList = listOf(tokens, row);
    if (tokenList) document.tokens = tokenList.map(textOf);
    const numbers = listOf(vector, row)?.map((value) => Number(textOf(value) || NaN));
    if (numbers?.some((value) => !Number.isFinite(value))) {
      throw vector.error(row, "is not a list of numbers.");
    }
    if (numbers) document.vector = numbers;
    if (label.text(row)) document.label = label.text(row);
    if (url.text(row)) document.url = url.text(row);
    document.title ||= startOf(document.text || document.tokens?.join(" ") || String(document.id));
    return document;
  };
}

function startOf(text: string): string {
  const start = text.slice(0, LONGEST_TITLE).replace(/\s+/g, " ");
  // A cut must not leave half of a surrogate pair.
  return text.length > LONGEST_TITLE ? `${start.replace(/\p{Surrogate}$/u, "").trim()}…` : start;
}
