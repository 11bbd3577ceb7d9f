import { ShelfwiseError, describe, messageOf } from "../core/errors.js";
import { checkLimit } from "../core/limits.js";
import { invalidFile, placeInText } from "./table.js";
import type { FileInput } from "./types.js";
import { UnpackedBytes, gunzip } from "./unpack.js";

/** An unpacked file. */
export interface Source {
  /** Its path within the folder or archive. */
  path: string;
  bytes: Uint8Array;
}

export const UNNAMED = "The file";

/** Hidden files, and the folders that tools leave beside people's own. */
const CLUTTER = /(^|\/)(\.[^./]|__MACOSX\/|node_modules\/)/;

const ARCHIVE = /\.(zip|gz)$/i;
/** Enough for a gzipped file in a zip, and an end to an archive that holds itself. */
const DEEPEST_ARCHIVE = 3;

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/**
 * Reads and unpacks the input, in order of path. Of a folder or zip, only the files that `isWanted`
 * accepts are read, and the others are listed in `skipped`. A lone file is read whatever its name.
 */
export async function openSources(
  input: FileInput,
  isWanted: (path: string) => boolean,
  signal?: AbortSignal,
): Promise<{ sources: Source[]; skipped: string[] }> {
  const sources: Source[] = [];
  const skipped: string[] = [];
  const unpacked = new UnpackedBytes();

  function keep<File extends { path: string }>(files: File[]): File[] {
    if (files.length === 1) return files;
    const visible = files.filter(({ path }) => !CLUTTER.test(path));
    if (visible.length === 1) return visible;
    const wanted = ({ path }: File) => path === UNNAMED || ARCHIVE.test(path) || isWanted(path);
    for (const file of visible) if (!wanted(file)) skipped.push(file.path);
    return visible.filter(wanted);
  }

  async function add(path: string, bytes: Uint8Array<ArrayBuffer>, depth: number): Promise<void> {
    signal?.throwIfAborted();
    const isGzip = bytes[0] === 0x1f && bytes[1] === 0x8b;
    const isZip = bytes[0] === 0x50 && bytes[1] === 0x4b && bytes[2] < 8;
    if (!isGzip && !isZip) return void sources.push({ path: path.replace(/\.gz$/i, ""), bytes });
    if (depth === DEEPEST_ARCHIVE) {
      throw invalidFile(path, "This archive is inside too many others. Unpack them first.");
    }
    if (isGzip) return add(path, await gunzip(path, bytes, unpacked, signal), depth + 1);

    const { listZip } = await import("./zip.js");
    const entries = keep(await listZip(path, bytes, signal));
    for (const entry of entries) unpacked.add(entry.path, entry.size);
    for (const entry of entries) await add(entry.path, await entry.read(), depth + 1);
  }

  const files = keep(blobsOf(input).map((blob) => ({ path: pathOf(blob), blob })));
  for (const { path, blob } of files) {
    checkLimit("fileBytes", blob.size, `bytes in ${path}`);
    unpacked.add(path, blob.size);
  }
  for (const { path, blob } of files) {
    const buffer = await blob.arrayBuffer().catch((error: unknown) => {
      throw invalidFile(path, `It could not be read (${messageOf(error)}). Open it again.`, error);
    });
    await add(path, new Uint8Array(buffer), 0);
  }
  sources.sort((a, b) => Number(a.path > b.path) - Number(a.path < b.path));
  return { sources, skipped };
}

/** The text, with one kind of line break and no byte-order mark. */
export function decode({ path, bytes }: Source, encoding = "utf-8"): string {
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (error) {
    throw invalidFile(
      path,
      `It is not ${encoding.toUpperCase()} text. Save it as UTF-8, or give the "encoding" option, such as "windows-1252", "utf-16le" or "shift_jis".`,
      error,
    );
  }
  if (text.includes("\0")) {
    throw invalidFile(
      placeInText(path, text)(text.indexOf("\0")),
      'A NUL character is no part of text. Remove it, or if the file is UTF-16, set the "encoding" option to "utf-16le".',
    );
  }
  return text.replace(/\r+\n?/g, "\n").replaceAll("\uFEFF", "");
}

function blobsOf(input: unknown): Blob[] {
  const isList = typeof input === "object" && input !== null && Symbol.iterator in input;
  const values = isList && !ArrayBuffer.isView(input) ? [...(input as Iterable<unknown>)] : [input];
  if (values.length === 0) throw new ShelfwiseError("invalid-input", "No file was given.");
  return values.map((value) => {
    // A file dropped on another frame is no instance of this frame's Blob.
    if (typeof (value as Blob | undefined)?.stream === "function") return value as Blob;
    throw new ShelfwiseError(
      "invalid-input",
      `Expected a File or Blob, or a list of them, not ${describe(value)}. For text or bytes, pass new Blob([data]); in Node, new File([await readFile(path)], path).`,
    );
  });
}

function pathOf({ name, webkitRelativePath }: Partial<File>): string {
  // The first part of a picked folder's paths is its own name, which should not be in any id.
  return webkitRelativePath?.replace(/^[^/]*\//, "") || name || UNNAMED;
}
