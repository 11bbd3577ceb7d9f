import crc32 from "crc-32";
import { type RawFile, encodeJson } from "./safetensors.js";

const byName = ([a]: [string, unknown], [b]: [string, unknown]) => (a < b ? -1 : 1);

/** CRC-32 of the contents in order of name, so that it survives another tool laying them out anew. */
export function checksumOf({ metadata, tensors }: RawFile): string {
  const { checksum, ...covered } = metadata;
  let crc = crc32.buf(encodeJson(Object.entries(covered).sort(byName)));
  for (const [name, { dtype, shape, bytes }] of [...tensors].sort(byName)) {
    crc = crc32.buf(bytes, crc32.buf(encodeJson([name, dtype, shape]), crc));
  }
  return (crc >>> 0).toString(16).padStart(8, "0");
}
