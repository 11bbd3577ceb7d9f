// A content index in a model file.
import * as v from "valibot";
import type { Part, StoredPart } from "../../../../format/parts.js";
import { damaged } from "../../../../format/safetensors.js";
import type { Run } from "../../../../wasm/run.js";
import { loadVocabulary } from "../../../text/index.js";
import { contentWith } from "./changes.js";
import { type ContentIndex, type StoredContent, indexContent } from "./content-index.js";
import { indexBytes } from "./memory.js";
import { CONTENT_FEATURES } from "./reading.js";
import { titleVocabulary, titleWordsSchema } from "./titles.js";
import { loadTopics, saveTopics } from "./topics.js";

export function saveContent(run: Run, stored: StoredContent): Part {
  const { reading, vocabulary, titles, topics, content, fingerprints } = stored;
  return {
    fields: { reading, vocabulary: vocabulary.toJSON(), titleWords: titles.words },
    tensors: {
      ...run.call("tensorsOf", content),
      fingerprints: { shape: [fingerprints.length], data: fingerprints },
    },
    parts: { topics: topics && saveTopics(run, topics) },
  };
}

const contentFields = v.object({
  reading: v.object({
    features: v.optional(v.picklist(CONTENT_FEATURES)),
    keepsTexts: v.boolean(),
    keepsVectors: v.boolean(),
  }),
  vocabulary: v.unknown(),
  titleWords: titleWordsSchema,
});

export async function loadIndex(
  run: Run,
  part: StoredPart,
  items: number,
  refined: boolean,
): Promise<ContentIndex> {
  const { reading, titleWords, ...fields } = part.fields(contentFields);
  const vocabulary = await loadVocabulary(run, fields.vocabulary);
  const topics = part.has("topics")
    ? loadTopics(run, part.part("topics"), vocabulary, items)
    : undefined;
  const { fingerprints: saved, ...tensors } = part.tensors();
  const lengthOf = (name: string) => tensors[name]?.data.length ?? 0;
  const size = {
    items,
    entries: lengthOf("counts/indices"),
    vectorLength: (3 * lengthOf("vectors")) / (items || 1),
    characters: 3 * lengthOf("texts"),
  };
  const bytes = indexBytes(size, { refined, topics, vocabulary });
  run.reserve((saved ? 1 : 1.5) * bytes, "Loading this model", "Dispose of other models first.");

  // Version 1 has none. No document matches these, so each is read again when it is next given.
  const fingerprints = saved?.data ?? new Int32Array(2 * items).fill(-1);
  if (!(fingerprints instanceof Int32Array) || fingerprints.length !== 2 * items) {
    throw damaged("its items' fingerprints are miscounted");
  }
  const [words, tags] = [vocabulary.words.length, vocabulary.tags.length];
  const content = run.call(
    "loadContent",
    tensors,
    items,
    words,
    tags,
    titleWords.length,
    topics?.topics ?? 0,
  );
  const titles = titleVocabulary(vocabulary, titleWords);
  const stored = { reading, vocabulary, titles, topics, content, fingerprints };
  // Nor is its vocabulary sorted, or rid of the words of removed items.
  return indexContent(run, saved ? stored : await contentWith(run, stored, [], []), refined);
}
