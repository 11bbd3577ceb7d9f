import { cellOf } from "../cells.js";
import { findColumn, hasColumns } from "../column-names.js";
import { type Row, type Table, textOf, withoutRows } from "../table.js";

/** Shopify's older names for what a page shows, each with the name that it gets here. */
const FIELDS = {
  slug: ["Handle", "URL handle"],
  vendor: ["Vendor"],
  type: ["Type"],
  category: ["Product Category"],
  price: ["Variant Price", "Price"],
  image: ["Image Src", "Product image URL"],
};

export function isShopify(table: Table): boolean {
  const has = (...names: string[]) => names.some((name) => hasColumns(table, name));
  return has("Title") && has(...FIELDS.slug) && has("Body (HTML)", "Option1 Value", "Vendor");
}

/** A product's first row describes it, and the further rows of its handle are variants and pictures. */
export function shopify(table: Table): Table {
  const firstOf = (...names: string[]) => names.find((name) => hasColumns(table, name));
  const handle = firstOf(...FIELDS.slug);
  const [handleOf, status, published] = [
    handle,
    "Status",
    firstOf("Published", "Published on online store"),
  ].map((name) => cellOf(table, name));
  const added = Object.entries(FIELDS).flatMap(([name, usual]) => {
    const column = firstOf(...usual);
    return column ? { name, index: findColumn(table.columns, column) } : [];
  });

  function* rows(): Iterable<Row> {
    const seen = new Set<string>();
    for (const { cells, at } of table.rows()) {
      if (seen.size === seen.add(textOf(handleOf(cells))).size) continue;
      const own = table.columns.map((_, i) => cells[i]);
      yield { cells: [...own, ...added.map(({ index }) => cells[index])], at };
    }
  }
  const products: Table = {
    ...table,
    format: "shopify",
    // In JSON a column may have its plain name already.
    columns: [
      ...table.columns.map((name) => (name in FIELDS ? `${name} (as given)` : name)),
      ...added.map(({ name }) => name),
    ],
    rows,
    layout: {
      id: handle,
      title: "Title",
      text: ["Body (HTML)", "Description"],
      tags: ["Tags"],
      fields: added.map(({ name }) => name),
    },
  };
  return withoutRows(products, ({ cells }) => {
    const isHidden =
      /^(draft|archived)$/i.test(textOf(status(cells))) ||
      /^false$/i.test(textOf(published(cells)));
    return isHidden ? "Left out: not published." : undefined;
  });
}
