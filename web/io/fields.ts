// A catalogue's `fields`: values that are kept for filters and display.
import { isRecord } from "../core/lists.js";
import type { DocumentObject } from "../core/types.js";
import { Column, isMissing } from "./cells.js";
import type { TableSet } from "./choose-readers.js";
import { findColumn, nameKey } from "./column-names.js";
import { withoutMarkup } from "./markup.js";
import { type Mark, valueUnder } from "./numbers.js";
import { textsOf } from "./survey.js";
import { type Row, type Table, textOf } from "./table.js";
import type { ReadOptions } from "./types.js";

type Fields = NonNullable<DocumentObject["fields"]>;
/** How a column's text is read: as it is, as true or false, or as numbers with this decimal mark. */
type Kind = "text" | "boolean" | Mark;

const ALWAYS_TEXT = /^(title|name|url|slug|id|sku|isbn|zip|postcode)$/;
const TRUTH = /^(true|yes)$/i;
const BOOLEAN = /^(true|false|yes|no)$/i;
const CURRENCY = /^(\p{Sc}|USD|EUR|GBP) ?| ?(\p{Sc}|USD|EUR|GBP)$/gu;

/** 007 is a code, and so is a number with more digits than can be kept. */
const numberIn = (text: string, mark: Mark) =>
  /^0\d|\d{16}/.test(text) ? NaN : valueUnder(mark, text.replace(CURRENCY, ""));

/** One kind for each whole column, so that a filter meets the same type in every item. */
function kindsOf(tables: readonly Table[], names: readonly string[], decimal?: Mark): Kind[] {
  const usual = tables[0].decimal ?? ".";
  const marks: Kind[] = decimal ? [decimal] : [usual, usual === "." ? "," : "."];
  const open = names.map((name): Kind[] =>
    ALWAYS_TEXT.test(nameKey(name)) ? [] : ["boolean", ...marks],
  );
  for (const texts of textsOf(tables, names)) {
    if (open.every(({ length }) => length === 0)) break;
    texts.forEach((text, i) => {
      if (open[i].length === 0 || isMissing(text)) return;
      open[i] = open[i].filter((kind) =>
        kind === "boolean" ? BOOLEAN.test(text) : Number.isFinite(numberIn(text, kind as Mark)),
      );
    });
  }
  return open.map(([kind = "text"]) => kind);
}

function valueOf(cell: unknown, kind: Kind, isPlain?: boolean): Fields[string] | undefined {
  if (typeof cell === "boolean" || Number.isFinite(cell)) return cell as boolean | number;
  if (Array.isArray(cell)) return cell.map(textOf).filter(Boolean);
  const text = textOf(cell);
  if (kind === "text")
    return (isPlain ? text : withoutMarkup(text, { keepsCode: true })) || undefined;
  if (isMissing(text)) return undefined;
  return kind === "boolean" ? TRUTH.test(text) : numberIn(text, kind);
}

/** Returns, for each table of the set, the reader of a row's fields. */
export function fieldsReader(
  { tables, picked, byCaller, documents }: TableSet,
  options: ReadOptions,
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
    .filter(([name]) => !ALWAYS_TEXT.test(name))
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
      const entries = readers.map(
        ({ name, column, kind }): [string, Fields[string] | undefined] => [
          name,
          ALWAYS_TEXT.test(name) && kind === "text"
            ? valueOf(column.text(row), kind, isPlain || name === "url")
            : valueOf(column.cell(row), kind, isPlain),
        ],
      );
      const nested = given.cell(row);
      for (const [name, cell] of isRecord(nested) ? Object.entries(nested) : []) {
        entries.push([name, valueOf(cell, "text", true)]);
      }
      const filled = entries.filter(([, value]) => value !== undefined);
      return filled.length > 0 ? (Object.fromEntries(filled) as Fields) : undefined;
    };
  };
}
