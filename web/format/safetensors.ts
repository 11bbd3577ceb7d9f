// https://github.com/huggingface/safetensors: the header's length, a JSON header, then the data.
import * as v from "valibot";
import { ShelfwiseError, describe } from "../core/errors.js";
import { LIMITS, checkLimit } from "../core/limits.js";

export const ARRAY_TYPES = {
  F32: Float32Array,
  I32: Int32Array,
  U16: Uint16Array,
  I8: Int8Array,
  U8: Uint8Array,
};
export type DataType = keyof typeof ARRAY_TYPES;

export interface RawTensor {
  dtype: DataType;
  shape: number[];
  bytes: Uint8Array;
}

export interface RawFile {
  metadata: Record<string, string>;
  tensors: Map<string, RawTensor>;
}

const LENGTH_BYTES = 8;
/** The most that the safetensors format allows. */
const LONGEST_HEADER = 100_000_000;
const LONGEST_NAME = 256;
const OPEN_BRACE = 0x7b;

export function damaged(cause: string): ShelfwiseError {
  return new ShelfwiseError("damaged-model", `The model file is damaged: ${cause}.`);
}

export function foreign(cause: string): ShelfwiseError {
  return new ShelfwiseError(
    "foreign-model",
    `This is not a shelfwise model: ${cause}. Pass the bytes that save() returned.`,
  );
}

function truncated(size: number, needed: number): ShelfwiseError {
  return new ShelfwiseError(
    "truncated-model",
    `The model file ends after ${size} bytes and needs at least ${needed}. Download or save it again.`,
  );
}

export const encodeJson = (value: unknown) => new TextEncoder().encode(JSON.stringify(value));

const checkHeaderSize = (bytes: number) =>
  checkLimit("modelHeaderBytes", bytes, "bytes in the model file's header");

const [QUOTE, BACKSLASH, CLOSE_BRACE] = [0x22, 0x5c, 0x7d];
/** Setting this bit turns square brackets into braces. */
const BRACE_BIT = 0x20;

/** `JSON.parse` takes fifty bytes for each bracket that is left open. */
function isTooDeep(json: Uint8Array): boolean {
  for (let at = 0, depth = 0, quoted = false; at < json.length; at++) {
    if (json[at] === BACKSLASH) at++;
    else if (json[at] === QUOTE) quoted = !quoted;
    else if (quoted) continue;
    else if ((json[at] | BRACE_BIT) === CLOSE_BRACE) depth--;
    else if ((json[at] | BRACE_BIT) === OPEN_BRACE && ++depth > LIMITS.nesting) return true;
  }
  return false;
}

export function decodeJson(bytes: Uint8Array, what: string): unknown {
  if (isTooDeep(bytes)) throw damaged(`${what} nests more than ${LIMITS.nesting} deep`);
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch {
    throw damaged(`${what} is not JSON`);
  }
}

const widthOf = (dtype: DataType) => ARRAY_TYPES[dtype].BYTES_PER_ELEMENT;

function layOut({ metadata, tensors }: RawFile) {
  // Widest first, so that every tensor is aligned.
  const ordered = [...tensors].sort(([, a], [, b]) => widthOf(b.dtype) - widthOf(a.dtype));
  const entries: Record<string, unknown> = { __metadata__: metadata };
  let end = 0;
  for (const [name, { dtype, shape, bytes }] of ordered) {
    entries[name] = { dtype, shape, data_offsets: [end, (end += bytes.length)] };
  }
  const header = encodeJson(entries);
  const start = LENGTH_BYTES + Math.ceil(header.length / 8) * 8;
  return { ordered, header, start, size: start + end };
}

export const safetensorsSize = (file: RawFile) => layOut(file).size;

export function writeSafetensors(file: RawFile): Uint8Array<ArrayBuffer> {
  const { ordered, header, start, size } = layOut(file);
  checkHeaderSize(start - LENGTH_BYTES);
  const output = new Uint8Array(size).fill(" ".charCodeAt(0), LENGTH_BYTES, start);
  new DataView(output.buffer).setBigUint64(0, BigInt(start - LENGTH_BYTES), true);
  output.set(header, LENGTH_BYTES);
  let at = start;
  for (const [, { bytes }] of ordered) {
    output.set(bytes, at);
    at += bytes.length;
  }
  return output;
}

const size = v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(2 ** 31 - 1));
const metadataSchema = v.object({ __metadata__: v.record(v.string(), v.string()) });
const entrySchema = v.strictObject({
  dtype: v.picklist(Object.keys(ARRAY_TYPES) as DataType[]),
  shape: v.pipe(v.array(size), v.maxLength(2)),
  data_offsets: v.strictTuple([size, size]),
});

function readTensors(entries: [string, unknown][], file: Uint8Array, start: number) {
  const spans = entries.map(([name, entry]) => {
    if (name.length > LONGEST_NAME || !v.is(entrySchema, entry)) {
      throw damaged(`the header's entry for ${describe(name)} is malformed`);
    }
    const [begin, end] = entry.data_offsets;
    if (end - begin !== entry.shape.reduce((a, b) => a * b, widthOf(entry.dtype))) {
      throw damaged(`the shape of ${describe(name)} does not match its size`);
    }
    return { name, ...entry, begin: start + begin, end: start + end };
  });

  // With no overlap, the tensors together are no larger than the file.
  let covered = start;
  for (const { name, begin, end } of spans.sort((a, b) => a.begin - b.begin || a.end - b.end)) {
    if (begin !== covered)
      throw damaged(`${describe(name)} overlaps another tensor or leaves a gap`);
    covered = end;
  }
  if (covered > file.length) throw truncated(file.length, covered);
  if (covered < file.length) throw damaged("bytes follow the last tensor");
  return new Map(
    spans.map(({ name, dtype, shape, begin, end }) => [
      name,
      { dtype, shape, bytes: file.subarray(begin, end) },
    ]),
  );
}

/** `checkMetadata` runs first, since a later format may hold tensors that this one does not know. */
export function readSafetensors(
  file: Uint8Array,
  checkMetadata: (metadata: Record<string, string>) => void,
): RawFile {
  if (file.length === 0) throw truncated(0, LENGTH_BYTES);
  const prefix = new Uint8Array(LENGTH_BYTES);
  prefix.set(file.subarray(0, LENGTH_BYTES));
  const headerLength = Number(new DataView(prefix.buffer).getBigUint64(0, true));
  if (headerLength > LONGEST_HEADER || (file[LENGTH_BYTES] ?? OPEN_BRACE) !== OPEN_BRACE) {
    throw foreign("it does not begin as a safetensors file does");
  }
  const start = LENGTH_BYTES + headerLength;
  if (start > file.length) throw truncated(file.length, start);
  checkHeaderSize(headerLength);

  const header = decodeJson(file.subarray(LENGTH_BYTES, start), "its header");
  if (!v.is(metadataSchema, header)) throw foreign("it has no metadata");
  const { __metadata__: metadata, ...entries } = header;
  checkMetadata(metadata);
  return { metadata, tensors: readTensors(Object.entries(entries), file, start) };
}
