// From scanned documents to terms and counts, which C++ works out on its threads.
import type { CheckedDocument } from "../../contract/documents.js";
import type { SparseMatrix } from "../../core/arrays.js";
import { evidenceOf, languagesShown } from "../../text/detect.js";
import { grow, withLanguage } from "../../text/growth.js";
import type { Corpus, FeatureSpace, TextSettings, Vocabulary } from "../../text/index.js";
import { codesOf } from "../../text/language.js";
import type { Scanned } from "../../text/scanner.js";
import type { Matched } from "../../text/vocabulary.js";
import type { CopyRule } from "../../wasm/bindings.js";
import type { Run } from "../../wasm/run.js";
import { loadFound, textOf } from "./languages.js";
import { meterOf } from "./scanner.js";

/** The words in a shingle. A pair of characters moves on by about a third of a word. */
const [WORD_SHINGLE, PAIR_SHINGLE] = [8, 24];
/** Documents whose languages are looked for between two pauses. */
const BATCH = 1000;

export const scanOf = ({ forms, offsets, entries }: Scanned) => ({
  size: forms.spellings.length,
  offsets,
  terms: entries,
});

export const shinglingOf = ({ forms }: Scanned, { pairs }: Pick<TextSettings, "pairs">) => ({
  hashOfForm: forms.hashes,
  width: pairs ? PAIR_SHINGLE : WORD_SHINGLE,
});

/** A word takes about six characters, and three numbers at the peak. A document is decoded whole. */
export function reserveFor(run: Run, documents: readonly CheckedDocument[]): void {
  let [total, longest] = [0, 0];
  for (const { text = "", tokens } of documents) {
    const length = tokens?.length ? 6 * tokens.length : text.length;
    total += length;
    longest = Math.max(longest, length);
  }
  const bytes = 3 * total + 10 * longest + 220 * documents.length;
  run.reserve(bytes, "Reading these documents", "Use a sample, or split the input.");
}

export async function toCorpus(
  run: Run,
  vocabulary: Vocabulary,
  matched: Record<"words" | "tags", Matched>,
  copies?: CopyRule,
) {
  const read = (
    { scanned, termOfForm }: Matched,
    size: number,
    passages: number[],
    rule?: CopyRule,
  ) => {
    const shingling = shinglingOf(scanned, vocabulary.settings);
    return run.task("readDocuments", scanOf(scanned), termOfForm, size, shingling, passages, rule);
  };
  const { passages } = vocabulary.toJSON();
  const {
    terms: words,
    unknown,
    trimmed,
    copyOf,
  } = await read(matched.words, vocabulary.words.length, passages, copies);
  const { offsets, entries } = matched.tags.scanned;
  const size = vocabulary.tags.length;
  const tags =
    entries.length > 0
      ? (await read(matched.tags, size, [])).terms
      : { size, offsets, terms: entries };
  const corpus: Corpus = { documents: unknown.length, words, tags, unknown };
  return { corpus, trimmed, copyOf };
}

/** Encodes documents as the training documents were. Unknown words and tags are dropped. */
export async function encodeText(
  run: Run,
  vocabulary: Vocabulary,
  documents: readonly CheckedDocument[],
): Promise<Corpus> {
  reserveFor(run, documents);
  const meter = meterOf(run, documents.length);
  const matched = await meter.finish(vocabulary.read(documents, meter));
  return (await toCorpus(run, vocabulary, matched)).corpus;
}

/** Raw counts. For "words+tags", scale the columns on each side of `firstTag` apart. */
export function countTerms(
  run: Run,
  space: FeatureSpace,
  corpus: Pick<Corpus, "words" | "tags">,
): Promise<SparseMatrix> {
  return run.task("countTerms", space.channels(corpus));
}

/** Appends the new words and tags of `documents`, and encodes them. How they are batched does not matter. */
export async function growVocabulary(
  run: Run,
  known: Vocabulary,
  documents: readonly CheckedDocument[],
): Promise<{ vocabulary: Vocabulary; corpus: Corpus }> {
  reserveFor(run, documents);
  let vocabulary = known;
  const parts: Corpus[] = [];
  let from = 0;
  const readUpTo = async (end: number) => {
    const some = documents.slice(from, end);
    const meter = meterOf(run, documents.length, from);
    const scanned = await meter.finish(vocabulary.scan(some, meter));
    vocabulary = await meter.finish(grow(vocabulary, some, scanned, meter));
    const matched = await meter.finish(vocabulary.read(some, meter, scanned));
    parts.push((await toCorpus(run, vocabulary, matched)).corpus);
    from = end;
  };

  // A language joins at the first document that shows it.
  const tried = new Set<string>();
  for (let first = 0; known.toJSON().awaitsLanguages && first < documents.length; first += BATCH) {
    if (first > 0) await run.pause();
    const evidence = evidenceOf(known.scanner, documents.slice(first, first + BATCH).map(textOf));
    for (const [index, each] of evidence.entries()) {
      const codes = codesOf(vocabulary.settings.language);
      const [code] = languagesShown([each], codes).filter((found) => !codes.includes(found));
      if (code === undefined || tried.has(code)) continue;
      tried.add(code);
      const language = await loadFound(run, code);
      if (!language) continue;
      await readUpTo(first + index);
      vocabulary = withLanguage(vocabulary, code, language);
    }
  }
  await readUpTo(documents.length);
  return { vocabulary, corpus: parts.reduce(joinCorpora) };
}

export function concat(first: Int32Array, second: Int32Array): Int32Array {
  const both = new Int32Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

/** `second` has the later, and so the larger, vocabulary. */
function joinCorpora(first: Corpus, second: Corpus): Corpus {
  const join = (channel: "words" | "tags") => {
    const [a, b] = [first[channel], second[channel]];
    const later = b.offsets.subarray(1).map((offset) => offset + a.terms.length);
    return { size: b.size, offsets: concat(a.offsets, later), terms: concat(a.terms, b.terms) };
  };
  return {
    documents: first.documents + second.documents,
    words: join("words"),
    tags: join("tags"),
    unknown: concat(first.unknown, second.unknown),
  };
}
