// Questions about what a column holds, asked of tables that have the same columns.
import { ShelfwiseError } from "../core/errors.js";
import { cellOf } from "./cells.js";
import { type Table, textOf } from "./table.js";

const LONGEST_ID = 2000;
const SAMPLE_ROWS = 20_000;
/** A shop renames a product now and then, so its name need not be the same in every row. */
const LEAST_AGREEMENT = 0.8;

/** The named columns' text in the first `most` rows. A bad row ends them: the reader names it. */
export function* textsOf(
  tables: readonly Table[],
  names: readonly (string | undefined)[],
  most = Infinity,
): Iterable<string[]> {
  try {
    const readers = names.map((name) => cellOf(tables[0], name));
    for (const table of tables) {
      for (const { cells } of table.rows()) {
        if (most-- === 0) return;
        yield readers.map((of) => textOf(of(cells)));
      }
    }
  } catch (error) {
    if (!(error instanceof ShelfwiseError)) throw error;
  }
}

/** Whether every row has a value of its own in the column. */
export function isKeyColumn(tables: readonly Table[], name: string): boolean {
  const seen = new Set([""]);
  for (const [text] of textsOf(tables, [name])) {
    if (text.length > LONGEST_ID || seen.size === seen.add(text).size) return false;
  }
  return seen.size > 1;
}

/** Whether different users of an item have one value in the column. Undefined if no two share one. */
export function followsItem(
  tables: readonly Table[],
  { user, item }: { user?: string; item?: string },
  name: string,
): boolean | undefined {
  const first = new Map<string, string[]>();
  let [agreeing, pairs] = [0, 0];
  for (const texts of textsOf(tables, [item, user, name])) {
    if (!texts[2]) continue;
    const earlier = first.get(texts[0]);
    if (!earlier) first.set(texts[0], texts);
    if (!earlier || earlier[1] === texts[1]) continue;
    if (earlier[2] === texts[2]) agreeing++;
    if (++pairs === SAMPLE_ROWS) break;
  }
  return pairs === 0 ? undefined : agreeing >= LEAST_AGREEMENT * pairs;
}

/** How many of the logs' items each named column of a catalogue holds. */
export function sharedItems(
  logs: readonly { tables: readonly Table[]; item?: string }[],
  catalogue: readonly Table[],
  names: readonly string[],
): number[] {
  const bare = (text: string) => (text.endsWith(".0") ? text.slice(0, -2) : text);
  function countAmong(rows: number): number[] {
    const items = new Set<string>();
    for (const { tables, item } of logs) {
      for (const [text] of textsOf(tables, [item], rows)) if (text) items.add(bare(text));
    }
    const shared = names.map(() => new Set<string>());
    for (const texts of textsOf(catalogue, names)) {
      texts.forEach((text, i) => {
        if (text.length <= LONGEST_ID && items.has(bare(text))) shared[i].add(text);
      });
    }
    return shared.map(({ size }) => size);
  }
  const counts = countAmong(SAMPLE_ROWS);
  return counts.some(Boolean) ? counts : countAmong(Infinity);
}
