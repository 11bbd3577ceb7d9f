// A catalogue's `fields`: values that are kept for filters and display.
import { describe } from "../core/errors.js";
import { isRecord } from "../core/lists.js";
import type { DocumentObject } from "../core/types.js";
import { Column, isMissing } from "./cells.js";
import type { TableSet } from "./choose-readers.js";
import { findColumn, nameKey } from "./column-names.js";
import { withoutMarkup } from "./markup.js";
import { type Mark, valueUnder } from "./numbers.js";
import type { Omissions } from "./problems.js";
import { textsOf } from "./survey.js";
import { type Row, type Table, listRow, textOf } from "./table.js";
import type { ReadOptions } from "./types.js";

type Fields = NonNullable<DocumentObject["fields"]>;
/** How a column's text is read: as it is, as true or false, or as numbers with this decimal mark. */
type Kind = "text" | "boolean" | Mark;

const ALWAYS_TEXT = /^(title|name|url|slug|id|sku|isbn|zip|postcode)$/;
const AMOUNT = /price|cost|year/;
const TRUTH = /^(true|yes)$/i;
const BOOLEAN = /^(true|false|yes|no)$/i;
const CURRENCY = /^(\p{Sc}|USD|EUR|GBP) ?| ?(\p{Sc}|USD|EUR|GBP)$/gu;

/** 007 is a code, and so is a number with more digits than can be kept. */
const numberIn = (text: string, mark: Mark) =>
  /^0\d|^\d{16}/.test(text) ? NaN : valueUnder(mark, text.replace(CURRENCY, ""));

/** One kind for each whole column, so that a filter meets the same type in every item. */
function kindsOf(tables: readonly Table[], names: readonly string[], decimal?: Mark): Kind[] {
  const usual = tables[0].decimal ?? ".";
  const kinds: Kind[] = [
    "boolean",
    ...(decimal ? [decimal] : ([usual, usual === "." ? "," : "."] as const)),
  ];
  const tallies = names.map((name) => ({
    // "On request" among prices must not turn every price into text.
    isAmount: AMOUNT.test(nameKey(name)),
    cells: 0,
    fits: kinds.map(() => 0),
  }));
  for (const texts of textsOf(tables, names)) {
    tallies.forEach((tally, i) => {
      const isText = !tally.isAmount && tally.fits.every((count) => count < tally.cells);
      if (isText || isMissing(texts[i])) return;
      tally.cells++;
      kinds.forEach((kind, k) => (tally.fits[k] += Number(valueOf(texts[i], kind) !== null)));
    });
  }
  return tallies.map(({ isAmount, cells, fits }) => {
    const most = Math.max(...fits);
    return most === cells || (isAmount && most * 2 >= cells) ? kinds[fits.indexOf(most)] : "text";
  });
}

/** Undefined for an empty cell, and null for one of another kind. */
function valueOf(cell: unknown, kind: Kind): Fields[string] | null | undefined {
  if (Array.isArray(cell)) return cell.map(textOf).filter(Boolean);
  const text = textOf(cell);
  if (kind === "text") return text || undefined;
  if (isMissing(text)) return undefined;
  if (kind === "boolean") return BOOLEAN.test(text) ? TRUTH.test(text) : null;
  const number = typeof cell === "number" ? cell : numberIn(text, kind);
  return Number.isFinite(number) ? number : null;
}

/** Returns, for each table of the set, the reader of a row's fields. */
export function fieldsReader(
  { tables, picked, byCaller, documents }: TableSet,
  options: ReadOptions,
  omissions: Omissions,
) {
  const { columns, ownerUsed, isPlain } = tables[0];
  const isLog = documents === "items" || ownerUsed !== undefined;
  /** Each field's name, with its column. */
  const sources = new Map<string, string>();
  if (byCaller.has("fields")) {
    for (const name of [options.columns?.fields ?? []].flat()) {
      const column = columns[findColumn(columns, name)];
      if (documents === "items" ? column === picked.title : picked.fields?.includes(column))
        sources.set(name, column);
    }
  } else {
    if (picked.title) sources.set("title", picked.title);
    if (picked.url) sources.set("url", picked.url);
    for (const name of isLog ? [] : (picked.fields ?? [])) {
      if (columns.indexOf(name) !== columns.lastIndexOf(name)) continue;
      sources.set(nameKey(name) === "slug" ? "slug" : name, name);
    }
  }
  const typed = [...sources]
    .filter(([name]) => !ALWAYS_TEXT.test(nameKey(name)))
    .map(([, column]) => column);
  const kinds = typed.length > 0 ? kindsOf(tables, typed, options.decimal) : [];
  // JSON may hold documents as the library spells them.
  const own =
    !isLog && !byCaller.has("fields") && columns.includes("fields") ? "fields" : undefined;

  return (table: Table) => {
    const given = new Column(table, own);
    const readers = Array.from(sources, ([name, column]) => ({
      name,
      column: new Column(table, column, "fields"),
      kind: kinds[typed.indexOf(column)] ?? "text",
    }));
    return (row: Row): Fields | undefined => {
      const entries = readers.map(({ name, column, kind }): [string, unknown] => {
        const value = valueOf(name === "title" ? column.text(row) : column.cell(row), kind);
        if (value === null)
          listRow(
            omissions,
            table,
            row.at,
            `Read without its ${describe(name)}, which is no number.`,
          );
        const hasMarkup = typeof value === "string" && !isPlain && name !== "url";
        return [name, hasMarkup ? withoutMarkup(value, { keepsCode: true }) : value];
      });
      const nested = given.cell(row);
      for (const [name, cell] of isRecord(nested) ? Object.entries(nested) : []) {
        entries.push([name, typeof cell === "object" ? valueOf(cell, "text") : cell]);
      }
      const filled = entries.filter(([, value]) => value != null);
      return filled.length > 0 ? (Object.fromEntries(filled) as Fields) : undefined;
    };
  };
}
