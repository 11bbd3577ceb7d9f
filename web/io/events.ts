// A log's column of events: views, purchases, refunds and the like.
import { describe } from "../core/errors.js";
import type { Column } from "./cells.js";
import { columnsNamed, nameKey } from "./column-names.js";
import { textsOf } from "./survey.js";
import type { Row, Table } from "./table.js";
import type { ReadOptions } from "./types.js";

const LIKING = /^(page)?(view|click|purchase|buy|order|like|play|addtocart|cart)/;
const AGAINST =
  /refund|return(s|ed)?$|^return(?!ing)|cancel|remove|delete|chargeback|dislike|unlike|thumbs?down|downvote|unsubscribe|unfollow|unsave|unfavou?rite|^skip|^hide|notinterested/;
const SAMPLE_ROWS = 20_000;
/** More values than this are no list of events. */
const MOST_VALUES = 200;

/** A column with a vague name holds events only if its values say so. */
export function likelyEventColumn(tables: readonly Table[], events: ReadOptions["events"] = {}) {
  const listed = Object.keys(events).map(nameKey);
  const vague = ["type", "kind", "activity", "interaction", "status", "orderstatus"];
  return columnsNamed(tables[0].columns, vague).find((name) => {
    const values = new Set(Array.from(textsOf(tables, [name], SAMPLE_ROWS), ([text]) => text));
    const keys = Array.from(values, nameKey);
    return keys.some((key) => listed.includes(key) || LIKING.test(key) || AGAINST.test(key));
  });
}

/** Each value with its number of rows, the commonest first. */
export function eventsIn(table: Table, name: string): Record<string, number> {
  const counts = new Map<string, number>();
  for (const [text] of textsOf([table], [name])) {
    if (counts.size < MOST_VALUES || counts.has(text))
      counts.set(text, (counts.get(text) ?? 0) + 1);
  }
  return Object.fromEntries([...counts].sort(([a, m], [b, n]) => n - m || (a < b ? -1 : 1)));
}

/** Gives each row's weight by its event. With no `events`, that is 0 for a refund and else none. */
export function eventReader(column: Column, events: ReadOptions["events"]) {
  const given = Object.entries(events ?? {});
  const weights = new Map<string, number | undefined>(given);
  const seen = new Set<string>();

  function weightOf(row: Row, value: string): number | undefined {
    const key = nameKey(value);
    if (!events) return AGAINST.test(key) ? 0 : undefined;
    const found = given.find(([name]) => nameKey(name) === key);
    if (found) return found[1];
    const values = Object.keys(eventsIn(column.table, column.name ?? "")).slice(0, 20);
    throw column.error(
      row,
      `has no weight in the option "events". Give it one, or 0 to drop its rows. The values found are ${values.map(describe).join(", ")}.`,
      "events",
    );
  }

  return {
    read(row: Row): number | undefined {
      const value = column.text(row);
      if (!weights.has(value)) weights.set(value, weightOf(row, value));
      const weight = weights.get(value);
      if (weight === undefined && seen.size < MOST_VALUES) seen.add(value);
      return weight;
    },
    /** The values so far that no weight tells apart. */
    unweighted: () => [...seen].sort(),
  };
}
