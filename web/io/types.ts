import type { DocumentObject, Id } from "../core/types.js";

/** A file, or several, such as the `FileList` of a folder. Archives are unpacked. */
export type FileInput = Blob | Iterable<Blob>;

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
  time?: string | null;
}

/** The readers and the preview share their options, so one object serves all three. */
export interface ReadOptions {
  /** Each column applies to the files that have it. The rest are found by their usual names. */
  columns?: Columns;
  /** Turns ratings into likes: keeps the rows rated this or higher, and drops their weights. */
  minRating?: number;
  /** A `TextDecoder` label, such as "windows-1252" or "utf-16le". The default is UTF-8. */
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
  | "bookmarks"
  | "goodreads"
  | "letterboxd"
  | "imdb"
  | "notes";

/** The columns that the readers will use. */
export type PickedColumns = {
  [Role in keyof Columns]?: Role extends "text" | "tags" ? string[] : string;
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
}

export interface FilePreview {
  tables: TablePreview[];
  /** Files of a folder or archive that no reader takes. */
  skipped: string[];
}

/** What `importFactors` takes: a row of factors for each item. */
export interface ItemFactors {
  items: number[];
  factors: Float32Array[];
}
