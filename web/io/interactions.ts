import { ShelfwiseError } from "../core/errors.js";
import { checkLimit } from "../core/limits.js";
import type { Interaction } from "../core/types.js";
import { Column, idReader } from "./cells.js";
import { numberReader } from "./numbers.js";
import { parseReadOptions } from "./options.js";
import { type PickedTable, columnsFound } from "./pick-columns.js";
import { type Row, invalidFile, pause } from "./table.js";
import { openTables } from "./tables.js";
import { timeReader } from "./times.js";
import type { FileInput, ReadOptions } from "./types.js";

/** The user of one person's export. */
const OWNER = "me";
const ROWS_BETWEEN_PAUSES = 30_000;

/**
 * Reads a log of who liked what. A rating becomes the row's weight, unless `minRating` turns ratings
 * into likes. In one person's export, such as that of Goodreads, the user is `"me"`.
 *
 * @example
 * const interactions = await readInteractions(input.files, { minRating: 4 });
 */
export async function readInteractions(
  files: FileInput,
  options?: ReadOptions,
): Promise<Interaction[]> {
  const settings = parseReadOptions(options, "readInteractions");
  const { tables } = await openTables(files, settings);
  const chosen = tables.filter((entry) => entry.interactions);
  const found = columnsFound(tables.map(({ table }) => table));
  if (chosen.length === 0) {
    throw new ShelfwiseError(
      "invalid-file",
      `No pair of user and item columns was found. ${found} Name them with the option columns: { user, item }, or add a header line if there is none.`,
    );
  }
  if (settings.minRating !== undefined && chosen.every(({ picked }) => !picked.weight)) {
    throw new ShelfwiseError(
      "invalid-option",
      `The option "minRating" needs a column of ratings. ${found} Name it with the option columns: { weight }.`,
    );
  }

  const interactions: Interaction[] = [];
  let rows = 0;
  for (const entry of chosen) {
    const read = interactionReader(entry, settings);
    for (const row of entry.table.rows()) {
      const interaction = read(row);
      if (interaction) checkLimit("interactions", interactions.push(interaction), "interactions");
      if (++rows % ROWS_BETWEEN_PAUSES === 0) await pause(settings.signal);
    }
  }
  if (rows === 0) throw invalidFile(chosen[0].table.file, "It has no rows.");
  return interactions;
}

function interactionReader({ table, picked }: PickedTable, options: ReadOptions) {
  const readUser = picked.user ? idReader(new Column(table, picked.user)) : () => OWNER;
  const readItem = idReader(new Column(table, picked.item));
  const weights = new Column(table, picked.weight);
  const readWeight = numberReader(weights, options.decimal);
  const readTime = timeReader(new Column(table, picked.time), options);
  // A log of plain likes may come beside one of ratings.
  const minRating = picked.weight ? options.minRating : undefined;

  return (row: Row): Interaction | undefined => {
    if (table.ownerUsed?.(row) === false) return undefined;
    const interaction: Interaction = { user: readUser(row), item: readItem(row) };
    const weight = readWeight(row);
    if (minRating !== undefined) {
      if (weight === undefined || weight < minRating) return undefined;
    } else if (weight !== undefined) {
      if (weight < 0)
        throw weights.error(row, 'is negative. Keep only the likes with "minRating".');
      interaction.weight = weight;
    }
    const time = readTime(row);
    if (time !== undefined) interaction.time = time;
    return interaction;
  };
}
