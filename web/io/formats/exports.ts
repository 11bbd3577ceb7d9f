import { isRecord } from "../../core/lists.js";
import { cellOf } from "../cells.js";
import { findColumn, hasColumns } from "../column-names.js";
import {
  type FieldRecord,
  type Table,
  tableOfRecords,
  take,
  textOf,
  withoutRows,
} from "../table.js";
import { isShopify, shopify } from "./shopify.js";

/** Marks a table that a known service exported, with the roles of its columns. */
export function withKnownLayout(table: Table): Table {
  if (hasColumns(table, "Key", "Item Type", "Title")) return zotero(table);
  if (hasColumns(table, "Book Id", "Title", "My Rating")) return goodreads(table);
  if (hasColumns(table, "Const", "Title")) return imdb(table);
  if (hasColumns(table, "PT", "AU", "TI")) return webOfScience(table);
  if (hasColumns(table, "abstract_inverted_index")) return openAlex(table);
  if (isShopify(table)) return shopify(table);
  if (hasColumns(table, "title", "content", "status") && isRendered(table)) return wordPress(table);
  return table;
}

/** Its tab-delimited export, in which ID is the column of Keywords Plus. */
function webOfScience(table: Table): Table {
  const layout = { id: "UT", title: "TI", text: ["AB"], tags: ["DE", "ID"], time: "PY" };
  return {
    ...mapColumns(table, { DE: atSemicolons, ID: atSemicolons }),
    format: "web-of-science",
    layout,
  };
}

/** It gives an abstract as each word's positions. */
function openAlex(table: Table): Table {
  function abstractOf(index: unknown): string {
    const words = Object.entries(isRecord(index) ? index : {}).flatMap(([word, positions]) =>
      [positions].flat().map((position) => ({ word, position: Number(position) })),
    );
    return words
      .sort((a, b) => a.position - b.position)
      .map(({ word }) => word)
      .join(" ");
  }
  const columns = table.columns.map((name) =>
    name === "abstract_inverted_index" ? "abstract" : name,
  );
  return hasColumns(table, "abstract")
    ? table
    : { ...mapColumns(table, { abstract_inverted_index: abstractOf }), columns };
}

function isRendered(table: Table): boolean {
  return take(table.rows(), 1).some(({ cells }) => isRecord(cellOf(table, "content")(cells)));
}

/** Posts from its REST API. An excerpt is the start of the content again. */
function wordPress(table: Table): Table {
  const status = cellOf(table, "status");
  const time = hasColumns(table, "date_gmt") ? "date_gmt" : "date";
  const layout = {
    id: "id",
    title: "title",
    text: ["content"],
    tags: ["tags"],
    url: "link",
    time,
    fields: ["slug"],
  };
  return withoutRows({ ...table, format: "wordpress", layout }, ({ cells }) =>
    status(cells) === "publish" ? undefined : "Left out: not published.",
  );
}

const atSemicolons = (cell: unknown) => textOf(cell).split(";");

function zotero(table: Table): Table {
  return {
    ...mapColumns(table, { "Manual Tags": atSemicolons, "Automatic Tags": atSemicolons }),
    format: "zotero",
    layout: {
      id: "Key",
      title: "Title",
      text: ["Abstract Note"],
      tags: ["Manual Tags", "Automatic Tags"],
      url: "Url",
      time: "Publication Year",
    },
  };
}

const READING_STATES = new Set(["read", "to-read", "currently-reading"]);

function goodreads(table: Table): Table {
  const [shelf, rating] = ["Exclusive Shelf", "My Rating"].map((name) => cellOf(table, name));
  return {
    ...mapColumns(table, {
      // Goodreads writes 0 for a book that has no rating.
      "My Rating": (cell) => (Number(textOf(cell)) === 0 ? "" : cell),
      Bookshelves: (cell) =>
        textOf(cell)
          .split(",")
          .filter((name) => !READING_STATES.has(name.trim())),
    }),
    format: "goodreads",
    layout: {
      id: "Book Id",
      title: "Title",
      text: ["Author", "My Review"],
      tags: ["Bookshelves"],
      item: "Book Id",
      rating: "My Rating",
      time: "Date Added",
    },
    // Readers make shelves of their own for what they gave up, under any name.
    ownerUsed: ({ cells }) =>
      rating(cells) !== "" || /^(read|currently-reading|)$/.test(textOf(shelf(cells))),
  };
}

function imdb(table: Table): Table {
  return {
    ...table,
    format: "imdb",
    layout: {
      id: "Const",
      title: "Title",
      text: ["Description", "Directors"],
      tags: ["Genres"],
      url: "URL",
      item: "Const",
      rating: "Your Rating",
      time: hasColumns(table, "Created") ? "Created" : "Date Rated",
    },
    ownerUsed: () => true,
  };
}

/** Merges ratings, a watchlist and other lists into one row for each title. */
export function joinImdb(tables: Table[]): Table[] {
  const parts = tables.filter(({ format }) => format === "imdb");
  if (parts.length < 2) return tables;
  const titles = new Map<string, FieldRecord>();
  const places: [Table, number][] = [];
  for (const table of parts) {
    const id = cellOf(table, "Const");
    for (const { cells, at } of table.rows()) {
      const key = textOf(id(cells));
      const title = titles.get(key) ?? { fields: {}, at: places.push([table, at]) - 1 };
      titles.set(key, title);
      table.columns.forEach((name, i) => (title.fields[name] ||= textOf(cells[i])));
      title.fields.Date = title.fields["Date Rated"] || title.fields.Created;
    }
  }
  const file = parts.map((table) => table.file).join(", ");
  const place = (index: number) => places[index][0].place(places[index][1]);
  const joined = imdb(tableOfRecords([...titles.values()], { file, format: "imdb", place }));
  return [
    { ...joined, layout: { ...joined.layout, time: "Date" } },
    ...tables.filter((table) => !parts.includes(table)),
  ];
}

function mapColumns(table: Table, changes: Record<string, (cell: unknown) => unknown>): Table {
  const byIndex = new Map(
    Object.entries(changes).map(([name, change]) => [findColumn(table.columns, name), change]),
  );
  return {
    ...table,
    *rows() {
      for (const { cells, at } of table.rows()) {
        yield { cells: cells.map((cell, i) => byIndex.get(i)?.(cell) ?? cell), at };
      }
    },
  };
}
