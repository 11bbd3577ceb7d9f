import { filetypeinfo } from "magic-bytes.js";
import { TextDecoder, getBOMEncoding } from "./host-node.js";
import { invalidFile } from "./problems.js";
import { pause, placeInText } from "./table.js";

const PART_LENGTH = 1 << 20;
const PARTS_BETWEEN_PAUSES = 16;

export const FORMATS =
  "CSV, TSV, JSON, JSON Lines, RIS, BibTeX, a feed, bookmarks, Markdown, HTML or text";

/** The text in parts of about one size. */
function* partsOf(pieces: readonly Uint8Array[], encoding: string): Iterable<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  let part = "";
  for (const piece of pieces) {
    for (let at = 0; at < piece.length; at += PART_LENGTH) {
      part += decoder.decode(piece.subarray(at, at + PART_LENGTH), { stream: true });
      if (part.length < PART_LENGTH) continue;
      yield part;
      part = "";
    }
  }
  yield part + decoder.decode();
}

/**
 * The text, with one kind of line break and no byte-order mark. `watch` first sees it part by part,
 * with none kept, and may throw: a refusal then takes no more memory than the bytes do.
 */
export async function decode(
  path: string,
  pieces: Uint8Array[],
  options: { encoding?: string; signal?: AbortSignal },
  watch: (part: string) => void,
): Promise<string> {
  const start = Uint8Array.from(pieces[0]?.subarray(0, 1024) ?? []);
  const encoding = getBOMEncoding(start) ?? options.encoding ?? "utf-8";
  let count = 0;
  try {
    for (const part of partsOf(pieces, encoding)) {
      if (count === 0 && part.startsWith("%PDF-")) refuseIfBinary(path, start);
      if (part.includes("\0")) {
        refuseIfBinary(path, start);
        throw invalidFile(
          count === 0 ? placeInText(path, part)(part.indexOf("\0")) : path,
          'A NUL character is no part of text. Remove it, or if the file is UTF-16, set the "encoding" option to "utf-16le".',
          { option: "encoding" },
        );
      }
      watch(part);
      if (++count % PARTS_BETWEEN_PAUSES === 0) await pause(options.signal);
    }
  } catch (cause) {
    if (!(cause instanceof TypeError) || options.signal?.aborted) throw cause;
    refuseIfBinary(path, start);
    throw invalidFile(
      path,
      `It is not ${encoding.toUpperCase()} text. Save it as UTF-8, or give the "encoding" option, such as "windows-1252", "utf-16le" or "shift_jis".`,
      { option: "encoding", cause },
    );
  }
  const text = [...partsOf(pieces.splice(0), encoding)].join("");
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
