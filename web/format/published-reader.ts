// Unpacks a published file, and trusts nothing in it. It is part of shelfwise/rank, so it imports no library.
import { ShelfwiseError } from "../core/errors.js";
import { isRecord } from "../core/lists.js";
import {
  EXPONENT_STEPS,
  LARGEST_CATALOGUE,
  PREFIX_BYTES,
  PRIOR_STEPS,
  PUBLISHED_VERSION,
  type PublishedCatalogue,
  checksumOf,
  isPublished,
} from "./published-layout.js";

/** Row a has the entries from starts[a] up to starts[a + 1], largest first. */
export interface Table {
  starts: Int32Array;
  items: Int32Array;
  weights: Float32Array;
}

/** Item `core[p]` has the p-th of each of these. */
export interface LowRank {
  rank: number;
  core: number[];
  sources: number[];
  targets: number[];
  vectors: Float32Array;
}

/** cpp/recommenders/publish/publish.h has the equations. A table that the file lacks is absent. */
export interface Published extends Omit<PublishedCatalogue, "prior">, LowRank {
  prior: Float32Array;
  indices: Map<string, number>;
  decay: number;
  biasGrowth: number;
  bias?: Float32Array;
  similar?: Table;
  next?: Table;
  sets?: Table;
}

type ReadBits = (width: number) => number;

const LEVEL_BITS = 10;
const LARGEST_RANK = 256;
/** Keeps the order of a row among weights that were rounded to one size. */
const TIE_STEP = 1 - 2e-7;

function check(holds: unknown, part: string): asserts holds {
  if (!holds) throw new ShelfwiseError("damaged-model", `The file is damaged: ${part} is wrong.`);
}

const sizeAt = (level: number) => level && 2 ** (level / 16 - 32);

/** Reads up to 24 bits at a time, lowest first. */
function bitReader(view: DataView, start: number, end: number): ReadBits {
  let at = 8 * start;
  return (width) => {
    check(at + width <= 8 * end, "its length");
    const bits = view.getUint32(at >>> 3, true) >>> (at & 7);
    at += width;
    return bits & ((1 << width) - 1);
  };
}

function readTable(read: ReadBits, size: number, layout: number[]): Table | undefined {
  const [entries, countBits, signBits, stride] = layout;
  if (!entries) return;
  check(countBits <= 8 && signBits <= 1, "a table");
  const indexBits = 32 - Math.clz32(size - 1);
  const step = 2 ** (-stride / 16);
  const starts = new Int32Array(size + 1);
  const items = new Int32Array(entries);
  const weights = new Float32Array(entries);
  let at = 0;
  for (let row = 0; row < size; starts[++row] = at) {
    const end = at + read(countBits);
    for (let weight = end > at ? sizeAt(read(LEVEL_BITS)) : 0; at < end; at++) {
      while (read(1)) weight *= step;
      check((items[at] = read(indexBits)) < size, "a table");
      weights[at] = read(signBits) ? -weight : weight;
      weight *= TIE_STEP;
    }
  }
  check(at === entries, "a table");
  return { starts, items, weights };
}

function readLowRank(read: ReadBits, size: number, rank: number): LowRank {
  const [core, sources, targets, values]: number[][] = [[], [], [], []];
  for (let item = 0; rank && item < size; item++) {
    if (!read(1)) continue;
    core.push(item);
    sources.push(sizeAt(read(LEVEL_BITS)));
    targets.push(sizeAt(read(LEVEL_BITS)));
    for (let k = 0; k < rank; k++) values.push(2 * read(4) - 15);
  }
  return { rank, core, sources, targets, vectors: new Float32Array(values) };
}

async function inflateJson(bytes: Uint8Array<ArrayBuffer>): Promise<unknown> {
  const body = new Response(bytes).body as ReadableStream<BufferSource>;
  const stream = body.pipeThrough(new DecompressionStream("deflate"));
  const reader = stream.getReader();
  const decoder = new TextDecoder();
  for (let text = ""; text.length <= LARGEST_CATALOGUE;) {
    const { value } = await reader.read();
    if (!value) return JSON.parse(text);
    text += decoder.decode(value, { stream: true });
  }
}

export const isId = (id: unknown): id is string | number =>
  typeof id === "string" || Number.isFinite(id);

const isFieldValue = (value: unknown) =>
  Array.isArray(value) ? value.every(isId) : typeof value !== "object";

function isCatalogue(value: unknown): value is PublishedCatalogue {
  if (!isRecord(value) || !Array.isArray(value.ids)) return false;
  const { ids, prior, groups, fields, usualWeight, method, privacy } = value;
  const all = (list: unknown, test: (entry: never) => boolean) =>
    Array.isArray(list) && list.length === ids.length && list.every(test as () => boolean);
  return (
    all(ids, isId) &&
    all(prior, (steps: number) => Number.isInteger(steps) && steps >= 0 && steps <= PRIOR_STEPS) &&
    all(groups, Number.isInteger) &&
    all(fields, (own) => own === 0 || (isRecord(own) && Object.values(own).every(isFieldValue))) &&
    typeof method === "string" &&
    (privacy === undefined || isRecord(privacy)) &&
    Number.isFinite(usualWeight) &&
    Number(usualWeight) > 0
  );
}

function checkPrefix(bytes: Uint8Array, wordAt: (at: number) => number): void {
  const { length } = bytes;
  if (length && !isPublished(bytes)) {
    throw new TextDecoder().decode(bytes.subarray(8, 99)).includes('"format":"shelfwise"')
      ? new ShelfwiseError(
          "wrong-kind",
          "This file is from save(). Open it with loadModel, and give loadRanker what its publish() returns.",
        )
      : new ShelfwiseError("foreign-model", "This is not a file from publish().");
  }
  if (length >= PREFIX_BYTES && wordAt(8) > PUBLISHED_VERSION) {
    throw new ShelfwiseError(
      "newer-format",
      `The file has format version ${wordAt(8)}, which this release cannot read. Upgrade shelfwise.`,
    );
  }
  if (length < PREFIX_BYTES || length < wordAt(12)) {
    throw new ShelfwiseError("truncated-model", `The file ends early, after ${length} bytes.`);
  }
  check(wordAt(8) && length === wordAt(12) && wordAt(16) === checksumOf(bytes), "its checksum");
}

export async function readPublished(bytes: Uint8Array<ArrayBuffer>): Promise<Published> {
  const { length } = bytes;
  const view = new DataView(bytes.buffer);
  const wordAt = (at: number) => view.getUint32(at, true);
  checkPrefix(bytes, wordAt);
  const start = PREFIX_BYTES + 64;
  check(length > start, "its length");
  const settings = Array.from({ length: 16 }, (_, at) => wordAt(PREFIX_BYTES + 4 * at));
  const [catalogueBytes, decay, biasGrowth, rank] = settings;
  const end = length - catalogueBytes;
  check(end >= start && rank <= LARGEST_RANK && biasGrowth <= EXPONENT_STEPS, "a setting");

  const catalogue = await inflateJson(bytes.subarray(end)).catch(() => {});
  check(isCatalogue(catalogue), "its catalogue");
  const size = catalogue.ids.length;
  const indices = new Map<string, number>();
  catalogue.ids.forEach((id, item) => indices.set(String(id), item));
  check(indices.size === size, "an id");

  const read = bitReader(view, start, end);
  const unit = biasGrowth < EXPONENT_STEPS && sizeAt(read(LEVEL_BITS));
  const bias = unit ? new Float32Array(size).map(() => unit * read(10)) : undefined;
  const lowRank = readLowRank(read, size, rank);
  const [similar, next, sets] = [4, 8, 12].map((at) => {
    check(settings[at] <= 8 * length, "a table");
    return readTable(read, size, settings.slice(at));
  });
  return {
    ...catalogue,
    ...lowRank,
    prior: new Float32Array(catalogue.prior).map((steps) => (steps / PRIOR_STEPS) ** 2),
    indices,
    decay: decay / EXPONENT_STEPS,
    biasGrowth: biasGrowth / EXPONENT_STEPS,
    bias,
    similar,
    next,
    sets,
  };
}
