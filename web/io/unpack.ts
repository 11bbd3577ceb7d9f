import { messageOf } from "../core/errors.js";
import { checkLimit } from "../core/limits.js";
import { invalidFile } from "./problems.js";

/** Holds the files of one call to the limits on each and on all together. */
export class UnpackedBytes {
  #total = 0;

  /** Refuses a file of this size if it would not fit. */
  check(path: string, size: number): void {
    checkLimit("unpackedBytes", this.#total + size, `bytes in all once ${path} is unpacked`);
    checkLimit("fileBytes", size, `bytes in ${path} once unpacked`);
  }

  add(path: string, size: number): void {
    this.check(path, size);
    this.#total += size;
  }
}

/** Deflate grows by up to 1,032 times, so this bounds what one write can put in memory. */
const PIECE_BYTES = 16_384;
/** The output over which the rate of growth is judged. */
const STRETCH_BYTES = 32_000_000;
/** Far above the growth of real text and logs. */
const BOMB_RATIO = 50;

/**
 * A gzip file states its size only modulo 2³², and may lie. So the output is counted, and a file that
 * grows like a bomb is refused as soon as the rest, at that rate, would pass a limit.
 */
export async function gunzip(
  path: string,
  packed: Uint8Array<ArrayBuffer>,
  unpacked: UnpackedBytes,
  signal?: AbortSignal,
): Promise<Uint8Array[]> {
  const stream = new DecompressionStream("gzip");
  const reader = stream.readable.getReader();
  let read = 0;
  async function feed(): Promise<void> {
    const writer = stream.writable.getWriter();
    while (read < packed.length) await writer.write(packed.subarray(read, (read += PIECE_BYTES)));
    await writer.close();
  }
  // Whatever fails the writer fails the reader too, and is reported there.
  feed().catch(() => undefined);

  const pieces: Uint8Array[] = [];
  let size = 0;
  let stretch = { read, size };
  try {
    for (;;) {
      const { done, value } = await reader.read().catch((error: unknown) => {
        throw damagedArchive(path, error);
      });
      if (done) break;
      signal?.throwIfAborted();
      pieces.push(value);
      size += value.length;
      unpacked.check(path, size);
      if (size - stretch.size < STRETCH_BYTES) continue;
      // The writer is up to two pieces ahead, and too high a rate would refuse a file that fits.
      const ratio = (size - stretch.size) / (read - stretch.read + 2 * PIECE_BYTES);
      if (ratio > BOMB_RATIO) {
        unpacked.check(
          `${path} (judged by its start)`,
          size + Math.round(ratio * (packed.length - read)),
        );
      }
      stretch = { read, size };
    }
  } finally {
    reader.cancel().catch(() => undefined);
  }
  unpacked.add(path, size);
  return pieces;
}

export function damagedArchive(path: string, error: unknown) {
  const reason = messageOf(error) && ` (${messageOf(error)})`;
  return invalidFile(path, `The archive is damaged or cut short${reason}. Fetch it again.`, {
    cause: error,
  });
}
