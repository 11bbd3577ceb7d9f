import { filetypeinfo } from "magic-bytes.js";
import { TextDecoder, getBOMEncoding } from "./host-node.js";
import { invalidFile } from "./problems.js";
import { pause, placeInText } from "./table.js";

const PIECE_BYTES = 1 << 20;
const PIECES_BETWEEN_PAUSES = 16;

export const FORMATS =
  "CSV, TSV, JSON, JSON Lines, RIS, BibTeX, a feed, bookmarks, Markdown, HTML or text";

/** The bytes in pieces of about one size. `pieces` is emptied, so that what was read can be freed. */
function* evenPieces(pieces: Uint8Array[]): Iterable<Uint8Array[]> {
  let [batch, size]: [Uint8Array[], number] = [[], 0];
  pieces.reverse();
  for (let piece; (piece = pieces.pop());) {
    for (let at = 0; at < piece.length; at += PIECE_BYTES) {
      batch.push(piece.subarray(at, at + PIECE_BYTES));
      size += batch[batch.length - 1].length;
      if (size < PIECE_BYTES) continue;
      yield batch;
      [batch, size] = [[], 0];
    }
  }
  yield batch;
}

/**
 * The text, with one kind of line break and no byte-order mark. `watch` sees it piece by piece, and
 * may throw to stop the work.
 */
export async function decode(
  path: string,
  pieces: Uint8Array[],
  { encoding = "utf-8", signal }: { encoding?: string; signal?: AbortSignal },
  watch: (piece: string) => void,
): Promise<string> {
  const start = Uint8Array.from(pieces[0]?.subarray(0, 1024) ?? []);
  const decoder = new TextDecoder(getBOMEncoding(start) ?? encoding, { fatal: true });
  const parts: string[] = [];
  for (const batch of evenPieces(pieces)) {
    const isLast = batch.reduce((size, { length }) => size + length, 0) < PIECE_BYTES;
    let part: string;
    try {
      part = batch.map((bytes) => decoder.decode(bytes, { stream: true })).join("");
      if (isLast) part += decoder.decode();
    } catch (cause) {
      refuseIfBinary(path, start);
      throw invalidFile(
        path,
        `It is not ${decoder.encoding.toUpperCase()} text. Save it as UTF-8, or give the "encoding" option, such as "windows-1252", "utf-16le" or "shift_jis".`,
        { option: "encoding", cause },
      );
    }
    if (parts.push(part) === 1 && part.startsWith("%PDF-")) refuseIfBinary(path, start);
    if (part.includes("\0")) {
      refuseIfBinary(path, start);
      const text = parts.join("");
      throw invalidFile(
        placeInText(path, text)(text.indexOf("\0")),
        'A NUL character is no part of text. Remove it, or if the file is UTF-16, set the "encoding" option to "utf-16le".',
        { option: "encoding" },
      );
    }
    watch(part);
    if (parts.length % PIECES_BETWEEN_PAUSES === 0) await pause(signal);
  }
  const text = parts.splice(0).join("");
  return text.replace(/\r+\n?/g, "\n").replaceAll("\uFEFF", "");
}

const KINDS: Record<string, string> = {
  image: "a picture",
  audio: "a recording",
  video: "a video",
};

/** Names a file that no encoding would make text of. */
function refuseIfBinary(path: string, start: Uint8Array): void {
  // A safetensors file starts with its header's length in eight bytes, and then the header's brace.
  if (start[8] === 0x7b && start[9] === 0x22 && start.subarray(4, 8).every((byte) => byte === 0)) {
    throw invalidFile(path, "This is a saved model, not data. Open it with loadModel.");
  }
  // Some signatures are two plain letters, with which a text may start as well.
  const hasControls = start.some((byte) => byte < 9 || byte === 0x1a);
  const found = filetypeinfo(start).find(
    ({ mime = "" }) =>
      !/^text|json|xml/.test(mime) && (hasControls || start[0] > 0x7f || mime.endsWith("pdf")),
  );
  if (!found || getBOMEncoding(start)) return;
  const kind = KINDS[found.mime?.split("/")[0] ?? ""] ?? "a binary file";
  throw invalidFile(path, `This is ${kind} (${found.typename.toUpperCase()}). Give ${FORMATS}.`);
}
