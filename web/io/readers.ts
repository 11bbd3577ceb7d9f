import { ShelfwiseError } from "../core/errors.js";
import type { Interaction } from "../core/types.js";
import { type TableSet, type Use, chooseReaders } from "./choose-readers.js";
import { documentsOf, unjoined } from "./documents.js";
import { eventsIn } from "./events.js";
import { scanInteractions } from "./interactions.js";
import { parseReadOptions } from "./options.js";
import { Omissions, reasonIn } from "./problems.js";
import { textsOf } from "./survey.js";
import { listRow, take, textOf } from "./table.js";
import { openTables } from "./tables.js";
import type { FileDocument, FileFacts, FileInput, FilePreview, ReadOptions } from "./types.js";

const PREVIEW_ROWS = 10;

async function open(
  inputs: readonly { files: unknown; use?: Use }[],
  options: ReadOptions,
  readsRemarks?: boolean,
) {
  const omissions = new Omissions();
  const tables = [];
  for (const { files, use } of inputs) {
    for (const table of await openTables(files, options, omissions)) tables.push({ table, use });
  }
  return { sets: chooseReaders(tables, options, readsRemarks), omissions };
}

async function interactionsOf(sets: TableSet[], options: ReadOptions, omissions: Omissions) {
  const interactions: Interaction[] = [];
  await scanInteractions(sets, options, omissions, (row) => interactions.push(row));
  return interactions;
}

/** All that was left out, once the tables have been read. */
function summary(sets: readonly TableSet[], omissions: Omissions) {
  for (const { tables, documents, interactions, whyUnread, isUnjoined } of sets) {
    for (const table of tables) {
      const reason =
        whyUnread ??
        "No column of text, and no pair of user and item columns, is known by its name.";
      if (isUnjoined || (!documents && !interactions)) {
        const said = isUnjoined ? "None of its ids is an item of the log." : `Left out. ${reason}`;
        omissions.add(table.file, said, Array.from(textsOf([table], []), () => 0).length);
      }
      for (const [at, why] of table.passedOver ?? []) listRow(omissions, table, at, why);
    }
  }
  return { skipped: omissions.skipped.sort(), leftOut: omissions.list() };
}

/**
 * Reads documents or catalogue items from a file, an archive or a folder. Of a log it gives only the
 * names of the items, once each. `previewFiles` lists what is left out.
 *
 * @example
 * const documents = await readDocuments(input.files, { columns: { text: "Abstract" } });
 */
export async function readDocuments(
  files: FileInput,
  options?: ReadOptions,
): Promise<FileDocument[]> {
  const settings = parseReadOptions(options, "readDocuments");
  const { sets, omissions } = await open([{ files }], settings);
  return documentsOf(sets, settings, omissions);
}

/**
 * Reads a log of who liked what. A rating is also the row's weight, unless `minRating` turns ratings
 * into likes. In one person's export, such as that of Goodreads, the user is `"me"`. `previewFiles`
 * lists what is left out.
 *
 * @example
 * const interactions = await readInteractions(input.files, { minRating: 4 });
 */
export async function readInteractions(
  files: FileInput,
  options?: ReadOptions,
): Promise<Interaction[]> {
  const settings = parseReadOptions(options, "readInteractions");
  const { sets, omissions } = await open([{ files }], settings);
  return interactionsOf(sets, settings, omissions);
}

/**
 * Shows what the readers would find: each table's columns, first rows and picks, and all that they
 * would leave out. It resolves even when no column is recognised, so that a person can choose them.
 * Pass the choice back as `columns`.
 */
export async function previewFiles(files: FileInput, options?: ReadOptions): Promise<FilePreview> {
  const settings = parseReadOptions(options, "previewFiles");
  const { sets, omissions } = await open([{ files }], settings);
  const tables = sets.flatMap(({ tables, picked, documents, interactions }) =>
    tables.map((table) => ({
      file: table.file,
      format: table.format,
      columns: [...table.columns],
      rows: take(table.rows(), PREVIEW_ROWS).map(({ cells }) =>
        table.columns.map((_, i) => textOf(cells[i])),
      ),
      picked: structuredClone(picked),
      documents: documents !== undefined,
      interactions,
      ...(interactions && picked.event && { events: eventsIn(table, picked.event) }),
    })),
  );

  // What stops a reader must not stop the preview, from which the mending options are chosen.
  function list(error: unknown): void {
    const { file } = error as FileFacts;
    if (!(error instanceof ShelfwiseError) || error.code === "too-large" || !file) throw error;
    omissions.add(file, `Reading would fail. ${reasonIn(error, file)}`, 0);
  }
  if (tables.some((table) => table.documents))
    await documentsOf(sets, settings, omissions).catch(list);
  if (tables.some((table) => table.interactions)) {
    await scanInteractions(sets, settings, omissions, () => undefined).catch(list);
  }
  return { tables, ...summary(sets, omissions) };
}

/**
 * For the command: reads each file once, and gives all that it holds. `wanted` is "documents" where
 * nothing will be recommended, so that a log's reviews can be read.
 *
 * @internal
 */
export async function readAll(
  inputs: readonly { files: unknown; use?: Use }[],
  options: ReadOptions,
  wanted: "documents" | "both",
) {
  const settings = parseReadOptions(options, "the command");
  const { sets, omissions } = await open(inputs, settings, wanted === "documents");
  const uses = inputs.map(({ use }) => use);
  const data: { interactions?: Interaction[]; items?: FileDocument[] } = {};
  const hasLog =
    wanted === "both" && (uses.includes("log") || sets.some((set) => set.interactions));
  for (const set of sets) {
    const isRowPerUse =
      set.documents === "rows" && set.picked.user && set.picked.item && set.interactions;
    if (hasLog && isRowPerUse) {
      const problem =
        "This is a log, and the text that is named differs among the users of an item. A model would publish it. Give a catalogue beside the log.";
      throw new ShelfwiseError("invalid-option", `${set.tables[0].file}: ${problem}`);
    }
    if (hasLog && set.isUnjoined) throw unjoined(set);
    if (wanted === "documents" && set.interactions && !set.documents) {
      set.interactions = false;
      set.whyUnread = "It is a log.";
    }
  }
  if (hasLog) data.interactions = await interactionsOf(sets, settings, omissions);
  // With nothing recognised, the reader's own error says which columns it found.
  if (!hasLog || uses.includes("catalogue") || sets.some((set) => set.documents)) {
    data.items = await documentsOf(sets, settings, omissions);
  }
  return { data, ...summary(sets, omissions) };
}
