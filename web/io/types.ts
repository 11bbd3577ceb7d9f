import type { DocumentObject, Id } from "../core/types.js";

/**
 * A file, or several, such as the `FileList` of a folder. In Node, Deno and Bun, also the path of a
 * file or folder. Archives are unpacked.
 */
export type FileInput = Blob | string | URL | Iterable<Blob | string | URL>;

/** Which column holds what, in any letter case. `null` turns a role off. */
export interface Columns {
  id?: string | null;
  title?: string | null;
  /** Several columns are joined. The default is the title and every column of prose. */
  text?: string | readonly string[] | null;
  tags?: string | readonly string[] | null;
  tokens?: string | null;
  vector?: string | null;
  /** A known class, to score clusters against. */
  label?: string | null;
  url?: string | null;
  user?: string | null;
  item?: string | null;
  /** A rating or a count. */
  weight?: string | null;
  /** Gives each row its `rating`, and its weight too where no other column does. */
  rating?: string | null;
  /** What the user did, such as "view" or "purchase". The option `events` weighs it. */
  event?: string | null;
  time?: string | null;
  /** What the sizes and colours of one product share. */
  group?: string | null;
  /** Kept for filters and display. The default is the title, the address and the likes of a price. */
  fields?: string | readonly string[] | null;
}

/** The readers and the preview share their options, so one object serves all three. */
export interface ReadOptions {
  /** Each column applies to the files that have it. The rest are found by their usual names. */
  columns?: Columns;
  /** Whether the first row of a CSV or TSV file names its columns. If not, they are "column 1" and so on. */
  header?: boolean;
  /** The weight of each value of the event column. 0 drops the row, and an unlisted value is an error. */
  events?: Record<string, number>;
  /** Turns ratings into likes: keeps the rows rated this or higher, and drops their ratings. */
  minRating?: number;
  /** A `TextDecoder` label, such as "windows-1252". A byte-order mark overrides it, and the default is UTF-8. */
  encoding?: string;
  /** The decimal mark, for a file that does not show whether 1,234 is above a thousand. */
  decimal?: "." | ",";
  /** For a file that does not show whether 01/02/2024 is in January. */
  dateOrder?: "day-first" | "month-first";
  signal?: AbortSignal;
}

/** A document as the trainers take it, with what a page needs to show it. */
export interface FileDocument extends DocumentObject {
  /** Its index in the list, when the file has no ids. */
  id: Id;
  /** The start of the text, when the file has no titles. */
  title: string;
  label?: string;
  /** As the file gives it: check its scheme before making it a link. */
  url?: string;
}

export type FileFormat =
  | "csv"
  | "tsv"
  | "json"
  | "json-lines"
  | "movielens"
  | "zotero"
  | "ris"
  | "bibtex"
  | "pubmed"
  | "web-of-science"
  | "feed"
  | "wordpress"
  | "shopify"
  | "bookmarks"
  | "goodreads"
  | "letterboxd"
  | "imdb"
  | "notes";

/** The columns that the readers will use. */
export type PickedColumns = {
  [Role in keyof Columns]?: Role extends "text" | "tags" | "fields" ? string[] : string;
};

/** One file, or a group that is read as one, such as a folder of notes. */
export interface TablePreview {
  file: string;
  format: FileFormat;
  columns: string[];
  /** The first ten rows, with a cell for each column. */
  rows: string[][];
  picked: PickedColumns;
  /** Whether `readDocuments` takes rows from it. */
  documents: boolean;
  /** Whether `readInteractions` takes rows from it. */
  interactions: boolean;
  /** The values of a log's event column, each with its number of rows. */
  events?: Record<string, number>;
}

/** Rows or values that the readers do not use, or read in a way that may surprise. */
export interface LeftOut {
  file: string;
  reason: string;
  /** How many rows it concerns. A note is one, and a file that was not opened has 0. */
  rows: number;
  /** The option that would change it, where `reason` names one. */
  option?: keyof ReadOptions;
  /** With `option`: the reason without a word of it, so that a page can name its own control. */
  problem?: string;
}

/** The fields of a reader's `ShelfwiseError`, so that a page can word it for its own controls. */
export interface FileFacts {
  file?: string;
  line?: number;
  /** In a JSON list, counted from 1. */
  entry?: number;
  /** What the column at fault holds, or the role for which none was found. */
  role?: keyof Columns;
  /** The columns found in the file. */
  columns?: string[];
  /** The option that would mend it. */
  option?: keyof ReadOptions;
}

export interface FilePreview {
  tables: TablePreview[];
  /** Files of a folder or archive that no reader takes. */
  skipped: string[];
  leftOut: LeftOut[];
}

/** What `importFactors` takes: a row of factors for each item. */
export interface ItemFactors {
  items: number[];
  factors: Float32Array[];
}
