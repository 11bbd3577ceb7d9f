// Feeds documents to the scanner in cpp/text, and spells out the forms that it finds.
import type { CheckedDocument } from "../contract/documents.js";
import { checkLimit } from "../core/limits.js";
import { isAscii } from "./accents.js";
import { Batch } from "./batch.js";
import { fold } from "./characters.js";
import type { Sequences } from "./corpus.js";
import { type Forms, WORD } from "./forms.js";
import { Prose } from "./markup.js";
import type { Meter, Steps } from "./steps.js";

/** Enough for every thread to have many pieces, and little beside the documents themselves. */
const BATCH_BYTES = 2 ** 21;
/** Costs in the units of {@link Meter}. */
const FORM_WORK = 40;
const TOKEN_WORK = 20;
/** Code units that are made into a string at once. */
const CHUNK = 8192;

/** Starts a scan in C++. It is handed in, as this folder knows nothing of wasm. */
export type Scanner = (options: Record<"pairs" | "names" | "numbers" | "spans", boolean>) => {
  /** Returns the number of entries and of forms so far. */
  add(text: Int32Array, ends: number[], threads: number): Int32Array;
  finish(): { entries: Sequences } & Record<
    "spans" | "starts" | "units" | "kinds" | "hashes" | "uses",
    Int32Array
  >;
  free(): void;
};

/** Every word or tag of some documents, before any is dropped. */
export interface Scanned {
  forms: Forms;
  /** Document `d` has the entries from `offsets[d]` up to `offsets[d + 1]`. */
  offsets: Int32Array;
  /** Four times the form, plus `LEADS` and `ATTACHED`. */
  entries: Int32Array;
  /** If asked for, each entry's start and end in the caller's own text. */
  spans: Int32Array;
  /** The documents that had markup or an address. */
  markup: number;
}

/** The word follows the one before with no punctuation between. */
const ATTACHED = 1;
/** The word is the first of a sentence or a line. */
export const LEADS = 2;

export const formOf = (entry: number) => entry >> 2;
export const isAttached = (entry: number) => (entry & ATTACHED) !== 0;
export const entryOf = (form: number, flags = 0) => (form << 2) | flags;

export interface ScanSettings {
  pairs?: boolean;
  stripMarkup?: boolean;
  keepNames?: boolean;
  keepEmoji?: boolean;
  readTitles?: boolean;
  /** Keeps numbers, and any word with a digit. */
  numbers?: boolean;
  spans?: boolean;
}

/** Reads each document's tokens, or its text if it has none. */
export function* scanWords(
  scanner: Scanner,
  documents: readonly CheckedDocument[],
  settings: ScanSettings,
  meter: Meter,
  what = "words",
): Steps<Scanned> {
  const { pairs = false, keepNames = false, numbers = false, spans = false } = settings;
  const batch = new Batch(pairs, settings.keepEmoji ?? false);
  const stripped = new Map<number, Prose | undefined>();
  const scan = scanner({ pairs, names: keepNames, numbers, spans });
  let found;
  try {
    for (let document = 0; document < documents.length; document++) {
      const { text: written = "", tokens, isTitleOnly } = documents[document];
      if (tokens?.length) {
        for (const token of tokens) {
          batch.addToken(token);
          if (meter.spend(TOKEN_WORK + token.length)) yield;
        }
      } else if (written !== "" && (!isTitleOnly || settings.readTitles)) {
        const prose = settings.stripMarkup ? new Prose(written) : undefined;
        if (prose?.hadMarkup) stripped.set(document, spans ? prose : undefined);
        const text = prose?.text ?? written;
        if (!batch.addAscii(text)) yield* batch.addText(text, meter);
        if (meter.spend(TOKEN_WORK + 2 * written.length)) yield;
      }
      batch.ends.push(batch.length);
      if (batch.length < BATCH_BYTES && document + 1 < documents.length) continue;
      const [entries, forms] = scan.add(batch.text, batch.ends, meter.run?.threads ?? 1);
      checkLimit("tokens", entries, what);
      checkLimit("distinctWords", forms, `distinct ${what}`);
      batch.clear();
      meter.done = Math.max(meter.done, document + 1);
    }
    found = scan.finish();
  } finally {
    scan.free();
  }

  const { kinds, hashes, uses } = found;
  const { offsets, terms: entries } = found.entries;
  for (const [document, prose] of stripped) {
    for (let at = 2 * offsets[document]; prose && at < 2 * offsets[document + 1]; at++) {
      found.spans[at] = prose.origin(found.spans[at], at % 2 === 1);
    }
  }
  const spellings = yield* spell(found, meter);
  const forms = { spellings, kinds, hashes, uses };
  return { forms, offsets, entries, spans: found.spans, markup: stripped.size };
}

export function* scanTags(
  scanner: Scanner,
  documents: readonly CheckedDocument[],
  meter: Meter,
): Steps<Scanned> {
  const lists = documents.map(({ tags }) => ({ tokens: tags }));
  const scanned = yield* scanWords(scanner, lists, {}, meter, "tags");
  const { spellings } = scanned.forms;
  for (let form = 0; form < spellings.length; form++) {
    if (meter.spend(FORM_WORK + spellings[form].length)) yield;
    spellings[form] = fold(spellings[form]).trim();
  }
  return scanned;
}

function* spell(
  { starts, units, kinds }: Record<"starts" | "units" | "kinds", Int32Array>,
  meter: Meter,
): Steps<string[]> {
  const spellings: string[] = [];
  let chunk = "";
  let from = 0;
  for (let form = 0; form < kinds.length; form++) {
    if (starts[form + 1] > from + chunk.length) {
      from = starts[form];
      chunk = "";
      for (let at = from; at < starts[form + 1]; at += CHUNK) {
        chunk += Reflect.apply(String.fromCharCode, null, units.subarray(at, at + CHUNK)) as string;
      }
    }
    const written = chunk.slice(starts[form] - from, starts[form + 1] - from);
    spellings.push(kinds[form] !== WORD || isAscii(written) ? written : fold(written));
    if (meter.spend(FORM_WORK)) yield;
  }
  return spellings;
}
