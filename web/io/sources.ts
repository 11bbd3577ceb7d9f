import { ShelfwiseError, describe, messageOf } from "../core/errors.js";
import { checkLimit } from "../core/limits.js";
import { listPaths } from "./host-node.js";
import { type InputFile, isHidden } from "./input-file.js";
import { invalidFile } from "./problems.js";
import { UnpackedBytes, gunzip } from "./unpack.js";

/** A file outside any zip. It is read only when its turn comes, so that few are in memory at once. */
export interface Source extends Pick<InputFile, "path" | "origin"> {
  /** Its unpacked bytes, in pieces. */
  read(): Promise<Uint8Array[]>;
}

export const UNNAMED = "The file";

/** What an operating system adds to a folder, which nobody would miss. */
const SYSTEM_FILE = /(^|\/)(__MACOSX(\/|$)|\.DS_Store$|\._|Thumbs\.db$|desktop\.ini$)/;
const ARCHIVE = /\.(zip|gz)$/i;
/** Enough for a gzipped file in a zip, and an end to an archive that holds itself. */
const DEEPEST_ARCHIVE = 3;

/**
 * Lists the input, in order of path. Of a folder or zip, only the files that `isWanted` accepts are
 * kept, and the others are named in `skipped`. A lone file is kept whatever its name.
 */
export async function openSources(
  input: unknown,
  isWanted: (path: string) => boolean,
  signal?: AbortSignal,
): Promise<{ sources: Source[]; skipped: string[] }> {
  const sources: Source[] = [];
  const skipped = new Set<string>();
  const unpacked = new UnpackedBytes();

  function keep(files: InputFile[]): InputFile[] {
    if (files.length === 1 && files[0].read) return files;
    const visible = files.filter(({ path, read }) => {
      if (SYSTEM_FILE.test(path)) return false;
      const names = path.split("/");
      const hidden = names.findIndex(isHidden);
      if (hidden >= 0 || !read) skipped.add(read ? names.slice(0, hidden + 1).join("/") : path);
      return hidden < 0 && read;
    });
    if (visible.length === 1) return visible;
    const wanted = ({ path }: InputFile) =>
      path === UNNAMED || ARCHIVE.test(path) || isWanted(path);
    for (const file of visible) if (!wanted(file)) skipped.add(file.path);
    return visible.filter(wanted);
  }

  async function gunzipped({ path, read }: InputFile, depth: number): Promise<Uint8Array[]> {
    signal?.throwIfAborted();
    const bytes = await read?.().catch((error: unknown) => {
      signal?.throwIfAborted();
      throw error instanceof ShelfwiseError ? error : unreadable(path, error);
    });
    let pieces = [bytes ?? new Uint8Array()];
    while (pieces[0]?.[0] === 0x1f && pieces[0][1] === 0x8b) {
      checkDepth(path, depth++);
      pieces = await gunzip(path, await joined(pieces), unpacked, signal);
    }
    return pieces;
  }

  async function add(all: InputFile[], depth: number): Promise<void> {
    const files = keep(all);
    for (const { path, size } of files) {
      checkLimit("fileBytes", size, `bytes in ${path}`);
      unpacked.add(path, size);
    }
    for (const file of files) {
      const source = { path: file.path.replace(/\.gz$/i, ""), origin: file.origin };
      if (files.length > 1 && source.path !== UNNAMED && !ARCHIVE.test(source.path)) {
        sources.push({ ...source, read: () => gunzipped(file, depth) });
        continue;
      }
      const pieces = await gunzipped(file, depth);
      const [first, second, third] = pieces[0] ?? [];
      if (first === 0x50 && second === 0x4b && third < 8) {
        checkDepth(file.path, depth);
        const { listZip } = await import("./zip.js");
        await add(await listZip(file.path, await joined(pieces), signal), depth + 1);
      } else {
        sources.push({ ...source, read: () => Promise.resolve(pieces) });
      }
    }
  }

  await add(await filesOf(input), 0);
  sources.sort((a, b) => Number(a.path > b.path) - Number(a.path < b.path));
  return { sources, skipped: [...skipped] };
}

export async function joined(pieces: Uint8Array[]): Promise<Uint8Array<ArrayBuffer>> {
  const parts = pieces as Uint8Array<ArrayBuffer>[];
  return parts.length === 1 ? parts[0] : new Uint8Array(await new Blob(parts).arrayBuffer());
}

function checkDepth(path: string, depth: number): void {
  if (depth < DEEPEST_ARCHIVE) return;
  throw invalidFile(path, "This archive is inside too many others. Unpack them first.");
}

function unreadable(path: string, cause: unknown): ShelfwiseError {
  return invalidFile(path, `It could not be read (${messageOf(cause)}).`, { cause });
}

async function filesOf(input: unknown): Promise<InputFile[]> {
  const isList = typeof input === "object" && input !== null && Symbol.iterator in input;
  const values = isList && !ArrayBuffer.isView(input) ? [...(input as Iterable<unknown>)] : [input];
  if (values.length === 0) throw new ShelfwiseError("invalid-input", "No file was given.");
  const isPath = (value: unknown) => typeof value === "string" || value instanceof URL;
  const files = values.filter((value) => !isPath(value)).map(fileOf);
  const paths = values.filter(isPath);
  if (paths.length === 0) return files;
  if (paths.some((path) => /^$|\n/.test(String(path)))) {
    throw new ShelfwiseError(
      "invalid-input",
      "A string is taken for a path, and this is none. For a file's text, pass new Blob([text]).",
    );
  }
  const listed = await listPaths(paths).catch((error: { path?: string }) => {
    throw unreadable(error.path ?? String(paths[0]), error);
  });
  return [...files, ...listed];
}

function fileOf(value: unknown): InputFile {
  const file = value as (File & InputFile) | undefined;
  // A file dropped on another frame is no instance of this frame's Blob.
  if (typeof file?.stream === "function") {
    // The first part of a picked folder's paths is its own name, which should not be in any id.
    const path = file.webkitRelativePath?.replace(/^[^/]*\//, "") || file.name || UNNAMED;
    const read = async () => new Uint8Array(await file.arrayBuffer());
    return { path, origin: file.webkitRelativePath, size: file.size, read };
  }
  // The command lists its folders itself.
  if (typeof file?.origin === "string" && typeof file.path === "string") return file;
  throw new ShelfwiseError(
    "invalid-input",
    `Expected a File or Blob, a path, or a list of them, not ${describe(value)}. For bytes, pass new Blob([bytes]).`,
  );
}
