// Titles have a vocabulary of their own, which keeps stop words, numbers and each written form.
import * as v from "valibot";
import type { CheckedDocument } from "../../../../contract/documents.js";
import type { Run } from "../../../../wasm/run.js";
import { Vocabulary, growVocabulary } from "../../../text/index.js";
import { noSequences, titleOf } from "./reading.js";

export const titleWordsSchema = v.optional(v.array(v.string()), []);

/** Its words are their own keys, and it reads as `main` does, so a file need only list them. */
export function titleVocabulary(main: Vocabulary, keys: string[] = []): Vocabulary {
  const empty = main.verbatim({ stem: false });
  const saved = { ...empty.toJSON(), keys, words: keys, awaitsLanguages: false };
  return new Vocabulary(empty.analyzer, saved, empty.scanner);
}

/** Each document's title, in a vocabulary that begins with `known`. */
export async function readTitles(run: Run, known: Vocabulary, documents: CheckedDocument[]) {
  const titles = documents.map((document) => ({ text: titleOf(document) }));
  if (!titles.some(({ text }) => text))
    return { vocabulary: known, titles: noSequences(documents.length, known.words.length) };
  const progress = { phase: "titles", done: 0, total: 1 };
  const { vocabulary, corpus } = await run.during(progress, () =>
    growVocabulary(run, known, titles),
  );
  return { vocabulary, titles: corpus.words };
}
