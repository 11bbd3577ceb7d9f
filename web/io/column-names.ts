import type { Columns } from "./types.js";

export type Role = keyof Columns;

const words = (list: string) => list.trim().split(/\s+/);
const withIds = (list: string) => words(list).flatMap((name) => [`${name}id`, name]);

const THINGS = "item movie film product book article paper track song artist game video recipe";
const ITEM = [
  ...withIds(THINGS),
  ...words(`documentid docid postid contentid pageid isbn asin sku stockcode productcode itemcode
    productsku lineitemsku pagepath pagelocation pageurl`),
];
const RATING = words("rating bookrating stars starrating userrating overall");

/** Names that can only be those of an item's name, whatever else the table holds. */
export const ITEM_NAMES = words(`${THINGS} page post lineitem`).flatMap((thing) => [
  `${thing}title`,
  `${thing}name`,
]);

/** Prose that a user wrote about an item, which is no sign of a catalogue. */
export const REMARKS = words("review reviewtext comment message note notes summary");

/** Each role's usual column names, likeliest first, as `nameKey` spells them. */
export const USUAL_NAMES: Record<Role, readonly string[]> = {
  id: [
    ...words("id key uid uuid slug"),
    ...ITEM.filter((name) => /id$|^(item|sku|asin)$/.test(name)),
  ],
  title: [
    ...words("title headline name subject"),
    ...ITEM_NAMES,
    ...words("documenttitle displayname question"),
  ],
  text: words(`text body content contents abstract description summary overview plot synopsis
    excerpt review reviewtext comment message note notes document fulltext contenttext answer
    bodyhtml contenthtml descriptionhtml postcontent productdescription itemdescription
    shortdescription longdescription`),
  tags: words(`tags tag keywords keyword genres genre categories subjects topics labels hashtags
    authorkeywords indexkeywords keywordsplus meshterms`),
  tokens: ["tokens"],
  vector: words("vector embedding"),
  label: words("label class category"),
  url: words("url link href permalink"),
  // Google Analytics has a user_id too, which is empty for whoever has not signed in.
  user: [
    "userpseudoid",
    ...withIds("user customer reader visitor member reviewer account session"),
    ...words("username uid clientid distinctid anonymousid customeremail"),
    ...withIds("buyer shopper listener viewer subscriber"),
    "email",
  ],
  item: ITEM,
  weight: ["weight", ...RATING, ...words("score count plays playcount clicks views quantity qty")],
  rating: RATING,
  event: words("event eventname eventtype action actiontype behavior behaviortype interactiontype"),
  time: words(`time timestamp date datetime publishedat datepublished publicationdate publishdate
    pubdate postdate createdat created ratedat ts eventtimestamp eventtime eventdate invoicedate
    orderdate purchasedate transactiondate unixreviewtime`),
  group: words("group groupid itemgroupid parentsku parentasin series"),
  // A published model holds its fields, so only what a page would show is kept unasked.
  fields: words(`slug image imageurl imagelink thumbnail price saleprice regularprice currency brand
    vendor category type producttype section color colour size material instock available
    availability sale onsale year publicationyear language lang`),
};

/** Names that are ids only where every row has a value of its own. */
export const LIKELY_IDS = [...words("pmid eid utuniquewosid handle"), ...ITEM];

/** "User ID", "user_id" and "userId" are one name. */
export function nameKey(name: string): string {
  const folded = name.normalize("NFKC").toLowerCase();
  return folded.replace(/[^\p{L}\p{M}\p{N}]/gu, "") || folded.trim();
}

/** The position of the column, or -1. An exact match wins, since two columns may share a key. */
export function findColumn(columns: readonly string[], name: string): number {
  const exact = columns.indexOf(name);
  if (exact >= 0) return exact;
  const key = nameKey(name);
  return columns.findIndex((column) => nameKey(column) === key);
}

export function hasColumns({ columns }: { columns: readonly string[] }, ...names: string[]) {
  return names.every((name) => findColumn(columns, name) >= 0);
}

/** The columns whose names are among `keys`, in the order of `keys`. */
export function columnsNamed(columns: readonly string[], keys: readonly string[]): string[] {
  const own = columns.map(nameKey);
  return keys.flatMap((key) => columns[own.indexOf(key)] ?? []);
}

/** The columns that the caller named. */
export function namedColumns(columns: Columns = {}): string[] {
  return Object.values<Columns[Role]>({ ...columns }).flatMap((names) => names ?? []);
}

/** The keys of every name that marks a row as a header. */
export function headerKeys(columns: Columns | undefined): Set<string> {
  const { fields, ...roles } = USUAL_NAMES;
  return new Set([...Object.values(roles).flat(), ...namedColumns(columns).map(nameKey)]);
}
