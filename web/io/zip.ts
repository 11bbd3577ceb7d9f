import { Uint8ArrayReader, ZipReader } from "@zip.js/zip.js/lib/zip-core-custom.js";
import type { InputFile } from "./input-file.js";
import { invalidFile } from "./problems.js";
import { damagedArchive } from "./unpack.js";

const OFFICE_PART = /^(\[Content_Types\]\.xml|META-INF\/manifest\.xml)$/;

/** Each size is what the archive states. Reading stops with an error if it is exceeded. */
export async function listZip(
  path: string,
  bytes: Uint8Array,
  signal?: AbortSignal,
): Promise<InputFile[]> {
  const fail = (error: unknown): never => {
    signal?.throwIfAborted();
    throw damagedArchive(path, error);
  };
  const reader = new ZipReader(new Uint8ArrayReader(bytes), {
    useWebWorkers: false,
    checkSignature: true,
    signal,
  });
  const entries = await reader.getEntries().catch(fail);
  if (entries.some(({ filename }) => OFFICE_PART.test(filename))) {
    throw invalidFile(path, "This is a spreadsheet or office file. Save it as CSV or text.");
  }
  return entries
    .filter((entry) => !entry.directory)
    .map((entry) => ({
      path: entry.filename.replaceAll("\\", "/"),
      size: entry.uncompressedSize,
      async read() {
        if (entry.encrypted) throw invalidFile(path, "It needs a password. Unpack it first.");
        return new Uint8Array(await entry.arrayBuffer().catch(fail));
      },
    }));
}
