import { ShelfwiseError, messageOf } from "../core/errors.js";
import { checkLimit } from "../core/limits.js";
import { invalidFile } from "./problems.js";
import { type Source, joined, openSources } from "./sources.js";
import type { FileInput, ItemFactors } from "./types.js";

const PARQUET = /\.parquet$/i;
const inFolder = (folder: string, path: string) => `/${path}`.includes(`/${folder}/`);

/**
 * Reads the item factors of an ALS model that Spark saved, for `importFactors`. Give it the model's
 * folder or files, a zip of them, or only those in `itemFactors`. The users' factors are never opened.
 *
 * @example
 * const recommender = await importFactors(await readSparkModel(files), { regParam: 0.1, alpha: 1 });
 */
export async function readSparkModel(files: FileInput): Promise<ItemFactors> {
  const isItems = (path: string) => PARQUET.test(path) && !inFolder("userFactors", path);
  const { sources } = await openSources(files, isItems);
  const parts = sources.filter(({ path }) => !inFolder("userFactors", path));
  if (parts.length === 0) {
    throw new ShelfwiseError(
      "invalid-file",
      "There is no Parquet file of item factors. Give the files of the folder that ALSModel.save wrote, each named by its path within it.",
    );
  }

  const factors = new Map<number, Float32Array>();
  let rank: number | undefined;
  for (const part of parts) {
    for (const { id, features } of await rowsOf(part)) {
      if (typeof id !== "number" || !Array.isArray(features) || !features.every(Number.isFinite)) {
        throw invalidFile(part.path, 'Each row must have an integer "id" and finite "features".');
      }
      rank ??= features.length;
      if (features.length !== rank) {
        throw invalidFile(
          part.path,
          `Item ${id} has ${features.length} factors, and others have ${rank}.`,
        );
      }
      if (factors.has(id)) {
        throw invalidFile(
          part.path,
          `Item ${id} occurs twice. Give only the files in "itemFactors", or name each file by its path.`,
        );
      }
      checkLimit("items", factors.set(id, Float32Array.from(features)).size, "items");
    }
  }
  if (factors.size === 0) throw invalidFile(parts[0].path, "It has no rows.");
  // Spark's order follows its partitions, and the order of the catalogue breaks ties.
  const rows = [...factors].sort(([a], [b]) => a - b);
  return { items: rows.map(([id]) => id), factors: rows.map(([, row]) => row) };
}

async function rowsOf({ path, read }: Source): Promise<Record<string, unknown>[]> {
  const { parquetMetadata, parquetReadObjects } = await import("hyparquet");
  const file = new Uint8Array(await joined(await read())).buffer;
  try {
    const metadata = parquetMetadata(file);
    checkLimit("items", Number(metadata.num_rows), "items");
    const chunks = metadata.row_groups.flatMap((group) => group.columns.map((c) => c.meta_data));
    const size = chunks.reduce(
      (sum, chunk) => sum + Number(chunk?.total_uncompressed_size ?? 0),
      0,
    );
    checkLimit("unpackedBytes", size, `bytes in ${path} once unpacked`);
    return await parquetReadObjects({ file, metadata, columns: ["id", "features"] });
  } catch (error) {
    if (error instanceof ShelfwiseError) throw error;
    throw invalidFile(
      path,
      `It cannot be read as Spark's factors (${messageOf(error)}). Save the model with Spark's default compression, snappy.`,
      { cause: error },
    );
  }
}
