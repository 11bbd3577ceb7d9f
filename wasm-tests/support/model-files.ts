import { checksumOf } from "../../web/format/checksum.js";
import { type RawFile, readSafetensors, writeSafetensors } from "../../web/format/safetensors.js";

/** A model file after `change`, with a checksum that matches. */
export function rewrite(bytes: Uint8Array, change: (file: RawFile) => void): Uint8Array {
  const file = readSafetensors(Uint8Array.from(bytes), () => {});
  change(file);
  file.metadata.checksum = checksumOf(file);
  return writeSafetensors(file);
}
