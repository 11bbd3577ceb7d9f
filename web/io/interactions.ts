import { describe } from "../core/errors.js";
import { checkLimit } from "../core/limits.js";
import type { Interaction } from "../core/types.js";
import { Column } from "./cells.js";
import type { TableSet } from "./choose-readers.js";
import { nameKey } from "./column-names.js";
import { eventReader } from "./events.js";
import { idReader, isNoId } from "./ids.js";
import { numberReader } from "./numbers.js";
import { columnsFound } from "./pick-columns.js";
import { type Omissions, type Reason, fileError, invalidFile, sentenceOf } from "./problems.js";
import { type Row, type Table, listRow, pause } from "./table.js";
import { timeReader } from "./times.js";
import type { ReadOptions } from "./types.js";

/** The user of one person's export. */
const OWNER = "me";
const ROWS_BETWEEN_PAUSES = 30_000;

/** Hands each row of the logs to `use`. */
export async function scanInteractions(
  sets: readonly TableSet[],
  options: ReadOptions,
  omissions: Omissions,
  use: (interaction: Interaction) => void,
): Promise<void> {
  const chosen = sets.filter((set) => set.interactions);
  checkColumns(sets, chosen, options);
  let [rows, isAnyKept, lastReason] = [0, false, "" as Reason];
  for (const set of chosen) {
    for (const table of set.tables) {
      const { read, unweighted } = interactionReader(table, set, options, omissions);
      let kept = 0;
      for (const row of table.rows()) {
        checkLimit("interactions", ++rows, "interactions");
        if (rows % ROWS_BETWEEN_PAUSES === 0) await pause(options.signal);
        const interaction = read(row);
        if (typeof interaction === "string" || "problem" in interaction) {
          listRow(omissions, table, row.at, (lastReason = interaction));
        } else {
          use(interaction);
          kept++;
        }
      }
      isAnyKept ||= kept > 0;
      const events = unweighted();
      if (events.length < 2) continue;
      const listed = events.slice(0, 10).map(describe).join(", ");
      omissions.add(
        table.file,
        { problem: `The events ${listed} count alike.`, option: "events" },
        kept,
      );
    }
  }
  const [{ file, ownerUsed }] = chosen[0].tables;
  if (rows === 0) throw invalidFile(file, "It has no rows.");
  // A shelf of wishes is sound, and so is a log that the caller's own options leave empty.
  if (isAnyKept || ownerUsed || options.minRating !== undefined || options.events) return;
  throw invalidFile(file, `None of its rows can be used. ${sentenceOf(lastReason)}`);
}

function checkColumns(all: readonly TableSet[], logs: readonly TableSet[], options: ReadOptions) {
  const { sentence, facts } = columnsFound(
    (logs.length > 0 ? logs : all).flatMap(({ tables }) => tables),
  );
  if (logs.length === 0) {
    throw fileError(
      "invalid-file",
      `No pair of user and item columns was found. ${sentence} Name them with the option columns: { user, item }, or add a header line if there is none.`,
      { ...facts, role: all[0].picked.user ? "item" : "user" },
    );
  }
  if (
    options.minRating !== undefined &&
    logs.every(({ picked }) => !(picked.rating ?? picked.weight))
  ) {
    throw fileError(
      "invalid-option",
      `The option "minRating" needs a column of ratings. ${sentence} Name it with the option columns: { rating }.`,
      { ...facts, role: "rating" },
    );
  }
  if (options.events && logs.every(({ picked }) => !picked.event)) {
    throw fileError(
      "invalid-option",
      `The option "events" needs a column of events. ${sentence} Name it with the option columns: { event }.`,
      { ...facts, role: "event" },
    );
  }
}

function interactionReader(
  table: Table,
  { picked, byCaller }: TableSet,
  options: ReadOptions,
  omissions: Omissions,
) {
  const [users, items, weights, ratings, events, times] = (
    ["user", "item", "weight", "rating", "event", "time"] as const
  ).map((role) => new Column(table, picked[role], role));
  const readUser = picked.user ? idReader(users) : () => OWNER;
  const readItem = idReader(items);
  const [readWeight, readRating] = [weights, ratings].map((column) =>
    numberReader(column, options.decimal),
  );
  const readEvent = picked.event ? eventReader(events, options.events) : undefined;
  const readTime = timeReader(times, options);
  const weighsByRating = picked.weight === picked.rating;
  const isQuantity = /^(quantity|qty)$/.test(nameKey(picked.weight ?? ""));
  const cutsByWeight = !picked.rating || (byCaller.has("weight") && !byCaller.has("rating"));
  // A log of plain likes may come beside one of ratings.
  const minRating = (picked.rating ?? picked.weight) ? options.minRating : undefined;

  /** The row, or why it is left out. */
  function read(row: Row): Interaction | Reason {
    if (table.ownerUsed?.(row) === false)
      return "Not in the log: only wished for, or not finished.";
    const eventWeight = readEvent?.read(row);
    if (eventWeight === 0) {
      const event = `Left out: the event ${describe(events.text(row))}`;
      return options.events
        ? `${event} has a weight of 0.`
        : { problem: `${event} is no like.`, option: "events" };
    }
    // Guests have no user, and some events no item. Otherwise an empty item is a row cut short.
    const item = items.text(row);
    if (picked.user && isNoId(users.text(row))) return "Left out: no user, or one such as NULL.";
    if (isNoId(item) && (item || readEvent)) return "Left out: no item, or one such as NULL.";

    const interaction: Interaction = { user: readUser(row), item: readItem(row) };
    let weight = readWeight(row);
    let rating = weighsByRating ? weight : readRating(row);
    if (minRating !== undefined) {
      const value = cutsByWeight ? weight : rating;
      if (value === undefined) return "Left out: no rating.";
      if (value < minRating) return `Left out: rated below ${minRating}.`;
      // With their ratings, the trainers would draw a second line among the likes.
      weight = rating = undefined;
    }
    if (weight !== undefined && weight < 0) {
      if (isQuantity) return "Left out: a negative quantity, which is a return.";
      throw weights.error(row, 'is negative. Keep only the likes with "minRating".', "minRating");
    }
    if (eventWeight !== undefined) weight = eventWeight * (weighsByRating ? 1 : (weight ?? 1));
    if (weight !== undefined) interaction.weight = weight;
    if (rating !== undefined) interaction.rating = rating;
    const time = readTime(row);
    if (time === null)
      listRow(omissions, table, row.at, "Read without its time, which is no date or number.");
    else if (time !== undefined) interaction.time = time;
    return interaction;
  }
  return { read, unweighted: () => readEvent?.unweighted() ?? [] };
}
