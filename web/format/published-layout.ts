// What the writer and the reader of a published file agree on. docs/publishing.md has the layout.
import type { Fields, Id } from "../core/types.js";

export const SIGNATURE = "SHELFPUB";
export const PUBLISHED_VERSION = 1;
/** The signature, the version, the file's length and the checksum of all that follows. */
export const PREFIX_BYTES = 20;
/** Of the catalogue's JSON, once it is inflated. */
export const LARGEST_CATALOGUE = 100_000_000;
/** An item's prior is stored as this many times its square root. */
export const PRIOR_STEPS = 10_000;
/** Exponents are stored in thousandths. */
export const EXPONENT_STEPS = 1000;

/** Every list has an entry for each item. */
export interface PublishedCatalogue {
  method: string;
  privacy?: { epsilon: number; delta: number };
  /** The training log's median weight. */
  usualWeight: number;
  /** Whether very similar items share their content, and so are variants of one thing. */
  readsContent: boolean;
  ids: Id[];
  prior: number[];
  /** Numbered from 1, with 0 for none. */
  groups: number[];
  /** 0 for none. */
  fields: (Fields | 0)[];
}

export const isPublished = (bytes: Uint8Array) =>
  bytes.length > 0 && SIGNATURE.startsWith(String.fromCharCode(...bytes.subarray(0, 8)));

/** FNV-1a. It notices any change of one byte, and needs no table. */
export function checksumOf(bytes: Uint8Array): number {
  let hash = 0x811c9dc5;
  for (let at = PREFIX_BYTES; at < bytes.length; at++)
    hash = Math.imul(hash ^ bytes[at], 0x1000193);
  return hash >>> 0;
}
