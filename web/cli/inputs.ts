import { openAsBlob } from "node:fs";
import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { type FileDocument, type LeftOut, readAll } from "shelfwise/io";
import { SIGNATURE, isPublished } from "../format/published-layout.js";
import { listPaths } from "../io/folders.js";
import { RATING_FLAGS, type Values, inFlags, readOptions, refuseFlags } from "./flags.js";
import { isOwnOutput } from "./own-output.js";
import { someOf, tell } from "./terminal.js";

export async function modelFile(path: string): Promise<Blob> {
  // stat names the path and the fault, which openAsBlob does not.
  if (!(await stat(path)).isFile()) throw new Error(`${path} is not a file.`);
  return openAsBlob(path);
}

/** Whether a file is from `save` or from `publish`, by its first bytes. */
export async function kindOfFile(file: Blob): Promise<"saved" | "published" | undefined> {
  const start = Buffer.from(await file.slice(0, 9).arrayBuffer());
  if (isPublished(start) && start.length >= SIGNATURE.length) return "published";
  return /^[^]{4}\0{4}\{/.test(start.toString("latin1")) ? "saved" : undefined;
}

/** The files that are named, and those in the folders but for what the command wrote there before. */
export async function inputFiles(paths: string[]) {
  const named = new Set(paths.map((path) => resolve(path)));
  const [files, earlier] = [await listPaths(paths), new Set<unknown>()];
  for (const file of files) {
    const { origin = "", read } = file;
    const isCandidate = read && !named.has(origin) && !/\.(md|mdx|html?)$/i.test(origin);
    if (isCandidate && (await isOwnOutput(origin))) earlier.add(file);
  }
  return {
    files: files.filter((file) => !earlier.has(file)),
    earlier: files.filter((file) => earlier.has(file)),
  };
}

/** One line for each reason, however many files share it. */
function tellLeftOut(leftOut: readonly LeftOut[], skipped: readonly string[]): void {
  const byReason = new Map<string, { files: string[]; rows: number }>();
  for (const { file, reason, rows } of leftOut) {
    const entry = byReason.get(reason) ?? { files: [], rows: 0 };
    entry.files.push(file);
    entry.rows += rows;
    byReason.set(reason, entry);
  }
  for (const [reason, { files, rows }] of byReason) {
    const count = rows > files.length ? ` (${rows.toLocaleString("en")} rows)` : "";
    tell(`${someOf(files)}${count}: ${inFlags(reason)}`);
  }
  if (skipped.length > 0) tell(`Not read: ${someOf(skipped)}.`);
}

async function read(
  groups: { paths?: string[]; use?: "log" | "catalogue" }[],
  values: Values,
  wanted: "documents" | "both",
) {
  const inputs = [];
  for (const { paths = [], use } of groups) {
    if (paths.length === 0) continue;
    const { files, earlier } = await inputFiles(paths);
    const names = earlier.map(({ path }) => path);
    if (names.length > 0) tell(`Not read, as the command's own output: ${someOf(names)}.`);
    if (files.length === 0) throw new Error(`There is no file to read in ${someOf(paths)}.`);
    inputs.push({ files, use });
  }
  if (inputs.length === 0)
    throw new Error("Name a file or a folder, or give --interactions or --items.");
  const { data, leftOut, skipped } = await readAll(inputs, readOptions(values), wanted);
  tellLeftOut(leftOut, skipped);
  return data;
}

export async function documentsIn(paths: string[], values: Values): Promise<FileDocument[]> {
  return (await read([{ paths }], values, "documents")).items ?? [];
}

/** What `--interactions` and `--items` name, and whatever the other files hold. */
export async function dataIn(paths: string[], values: Values) {
  const [logs, catalogues] = [values.interactions, values.items] as (string[] | undefined)[];
  const data = await read(
    [{ paths }, { paths: logs, use: "log" }, { paths: catalogues, use: "catalogue" }],
    values,
    "both",
  );
  if (!data.interactions) refuseFlags(values, RATING_FLAGS, "without a log");
  return data;
}
