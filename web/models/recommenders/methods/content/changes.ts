// Documents that come after training: as changes to the catalogue, or as part of a query.
import {
  type CheckedDocument,
  vectorLength,
  vectorMatrix,
} from "../../../../contract/documents.js";
import type { Handle } from "../../../../wasm/module.js";
import type { Run } from "../../../../wasm/run.js";
import { type Corpus, encodeText, growVocabulary } from "../../../text/index.js";
import { type ContentIndex, type StoredContent, indexContent } from "./content-index.js";
import { indexBytes, readingBytes } from "./memory.js";
import { fieldsRead, fingerprintsOf, noSequences, textsOf, untitledOf } from "./reading.js";
import { readTitles, titleVocabulary } from "./titles.js";
import { forgetRemoved, topicBags } from "./topics.js";

/** The documents as a C++ Content. `corpus` may have more words than `stored` does. */
async function rowsOf(
  run: Run,
  { vocabulary, topics, reading }: StoredContent,
  documents: CheckedDocument[],
  corpus: Corpus,
  { titles = noSequences(documents.length), vectorColumns = 0, unknown = [] as ArrayLike<number> },
): Promise<Handle> {
  const counts = await run.task("countTerms", [corpus.words, corpus.tags]);
  const [before, firstTag] = [vocabulary.words.length, corpus.words.size];
  const layout = topics && {
    ...topics,
    columns: topics.columns.map((column) =>
      column < before ? column : column - before + firstTag,
    ),
  };
  return run.call("makeContent", {
    counts,
    firstTag,
    unknown,
    titles,
    untitled: untitledOf(documents),
    vectors: vectorMatrix(documents, vectorColumns),
    texts: await textsOf(run, documents, reading),
    mixtures:
      layout &&
      (await run.task("inferMixtures", layout.model, topicBags(run, counts, firstTag, layout))),
  });
}

/** A query's documents, which are read against the index and leave it as it is. */
export async function queryRows(run: Run, index: ContentIndex, given: CheckedDocument[]) {
  const documents = fieldsRead(given, index.reading);
  const { vectorLength: length } = run.call("measureContent", index.content);
  const vectorColumns = length && vectorLength(documents, "documents", length);
  const corpus = await encodeText(run, index.vocabulary, documents);
  return rowsOf(run, index, documents, corpus, { vectorColumns, unknown: corpus.unknown });
}

/** Whether each document would change the item at its position. One past the last item would. */
export async function findChanges(
  run: Run,
  { reading, fingerprints: known }: ContentIndex,
  documents: CheckedDocument[],
  positions: number[],
): Promise<boolean[]> {
  const prints = await fingerprintsOf(run, fieldsRead(documents, reading));
  return positions.map(
    (item, row) =>
      prints[2 * row] !== known[2 * item] || prints[2 * row + 1] !== known[2 * item + 1],
  );
}

/**
 * Content in which item positions[i] is documents[i]. New words and tags join the vocabulary. Those
 * that only the old items had go from it, and from the topics.
 */
export async function contentWith(
  run: Run,
  stored: StoredContent,
  documents: CheckedDocument[],
  positions: number[],
): Promise<StoredContent> {
  const { reading, topics } = stored;
  const kept = run.call("vectorLengthWithout", stored.content, positions);
  const vectorColumns = reading.keepsVectors
    ? vectorLength(documents, "documents", kept || undefined)
    : 0;
  const grown = await growVocabulary(run, stored.vocabulary, documents);
  const met = await readTitles(run, stored.titles, documents);
  const rows = await rowsOf(run, stored, documents, grown.corpus, { ...met, vectorColumns });

  const uses = run.call("usesWith", stored.content, rows, positions);
  const { vocabulary, newWord, newTag } = grown.vocabulary.keeping(uses);
  const titles = met.vocabulary.keeping({ words: uses.titles, tags: [] });
  const numbers = { words: newWord, tags: newTag, titles: titles.newWord };
  const content = run.call("contentWith", stored.content, rows, positions, numbers);
  run.free([rows]);

  const [before, firstTag] = [stored.vocabulary.words.length, vocabulary.words.length];
  const columns = topics?.columns.map((column) => {
    if (column < before) return newWord[column];
    return newTag[column - before] < 0 ? -1 : firstTag + newTag[column - before];
  });
  const onlyAdds =
    positions.length > 0 &&
    positions.every((item) => item >= (topics?.trainedItems ?? 0)) &&
    !columns?.includes(-1);
  const fingerprints = new Int32Array(2 * run.call("measureContent", content).items);
  fingerprints.set(stored.fingerprints);
  const prints = await fingerprintsOf(run, documents);
  positions.forEach((item, row) =>
    fingerprints.set(prints.subarray(2 * row, 2 * row + 2), 2 * item),
  );
  return {
    reading,
    vocabulary,
    titles: titleVocabulary(vocabulary, titles.vocabulary.toJSON().keys),
    topics:
      topics &&
      columns &&
      (onlyAdds ? { ...topics, columns } : forgetRemoved(run, topics, columns, content)),
    content,
    fingerprints,
  };
}

export async function indexWith(
  run: Run,
  index: ContentIndex,
  given: CheckedDocument[],
  positions: number[],
): Promise<ContentIndex> {
  const documents = fieldsRead(given, index.reading);
  const size = run.call("measureContent", index.content);
  const length = Math.max(
    size.vectorLength,
    documents.find(({ vector }) => vector)?.vector?.length ?? 0,
  );
  const topics = index.topics?.topics ?? 0;
  run.reserve(
    indexBytes({ ...size, vectorLength: index.reading.keepsVectors ? length : 0 }, index) +
      readingBytes(documents, topics, index.reading.keepsTexts),
    "Changing this catalogue",
    "Dispose of other models first, or keep fewer items.",
  );
  if (!index.reading.keepsVectors && !index.reading.features && length > 0) {
    run.warn("ignored-vectors", 'This method reads no vectors. "auto" and "tf-idf" do.');
  }
  return indexContent(run, await contentWith(run, index, documents, positions), index.refined);
}
