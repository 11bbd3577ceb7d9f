// The catalogue's content, and the way from a document to it.
import * as v from "valibot";
import {
  type CheckedDocument,
  vectorLength,
  vectorMatrix,
} from "../../../../contract/documents.js";
import type { SamplerOptions } from "../../../../contract/topics.js";
import type { SparseMatrix } from "../../../../core/arrays.js";
import { LIMITS } from "../../../../core/limits.js";
import { whole } from "../../../../core/options.js";
import type { Part, StoredPart } from "../../../../format/parts.js";
import { damaged } from "../../../../format/safetensors.js";
import { FeatureSpace, type TextSettings, type Vocabulary } from "../../../../text/index.js";
import { IntList } from "../../../../text/int-list.js";
import type { Bags } from "../../../../wasm/bindings.js";
import type { Handle } from "../../../../wasm/module.js";
import type { Run } from "../../../../wasm/run.js";
import { countTerms, growVocabulary, learnText, loadVocabulary } from "../../../text/index.js";
import { fitLda } from "../../../topics/methods.js";

export const CONTENT_FEATURES = ["words", "tags", "words+tags", "vectors"] as const;
const TOPIC_FEATURES = ["words", "tags-as-new-words", "words+tags"] as const;

/** Compression reads this many code points of a text. */
export const LONGEST_TEXT = 10_000;

/** What a method reads of a document. */
export interface Reading {
  /** All that the document has, where this is absent. */
  features?: (typeof CONTENT_FEATURES)[number];
  keepsTexts: boolean;
  keepsVectors: boolean;
}

export interface TopicSettings extends SamplerOptions {
  topics: number;
  features: (typeof TOPIC_FEATURES)[number];
}

/** The topics cover the vocabulary as it was in training: its first `words` and `tags`. */
interface Topics extends Pick<TopicSettings, "topics" | "features"> {
  model: Handle;
  words: number;
  tags: number;
}

export interface Shelf {
  reading: Reading;
  vocabulary: Vocabulary;
  topics?: Topics;
  /** A C++ Content. */
  content: Handle;
}

function fieldsRead(documents: CheckedDocument[], { features }: Reading): CheckedDocument[] {
  if (features === undefined) return documents;
  return documents.map(({ text, tokens, tags, vector }) => ({
    ...(features.startsWith("words") && { text, tokens }),
    ...(features.endsWith("tags") && { tags }),
    ...(features === "vectors" && { vector }),
  }));
}

async function textsOf(run: Run, documents: CheckedDocument[], { keepsTexts }: Reading) {
  const points = new IntList();
  const offsets = new Int32Array(documents.length + 1);
  for (const [index, { text, tokens, tags }] of keepsTexts ? documents.entries() : []) {
    const end = points.length + LONGEST_TEXT;
    for (const character of text || (tokens ?? tags ?? []).join(" ")) {
      if (points.length === end) break;
      points.push(character.codePointAt(0) ?? 0);
    }
    offsets[index + 1] = points.length;
    if (index % 500 === 499) await run.pause();
  }
  return { offsets, terms: points.view() };
}

const range = (from: number, length: number) => Array.from({ length }, (_, i) => from + i);

const splitFor = ({ features, words }: Pick<Topics, "features" | "words">) =>
  features === "words+tags" ? words : -1;

function topicBags(
  run: Run,
  counts: SparseMatrix,
  firstTag: number,
  topics: Omit<Topics, "model">,
): Bags {
  const columns = [...range(0, topics.words), ...range(firstTag, topics.tags)];
  const isAll = columns.length === counts.columns;
  return {
    counts: isAll ? counts : run.call("selectColumns", counts, columns),
    split: splitFor(topics),
  };
}

/** Reads a catalogue, and fits its topics if they are asked for. */
export async function learnShelf(
  run: Run,
  given: CheckedDocument[],
  reading: Reading,
  text: TextSettings,
  topicSettings?: TopicSettings,
) {
  const documents = fieldsRead(given, reading);
  const { corpus, vocabulary } = await learnText(run, documents, text);
  const counts = await countTerms(run, new FeatureSpace(vocabulary, "words+tags"), corpus);
  const words = vocabulary.words.length;
  const vectors = vectorMatrix(
    documents,
    reading.keepsVectors ? vectorLength(documents, "items") : 0,
  );
  const texts = await textsOf(run, documents, reading);

  let topics: Topics | undefined;
  let fit: Awaited<ReturnType<typeof fitLda>> | undefined;
  if (topicSettings) {
    const { features, topics: count } = topicSettings;
    const layout = {
      features,
      topics: count,
      words,
      tags: features === "words" ? 0 : vocabulary.tags.length,
    };
    fit = await fitLda(run, topicBags(run, counts, words, layout), count, topicSettings);
    topics = { ...layout, model: fit.model };
  }
  const content = run.call("makeContent", counts, words, vectors, texts, fit?.mixtures);
  if (fit) run.free([fit.mixtures]);
  const shelf: Shelf = { reading, vocabulary, topics, content };
  return { shelf, options: { ...fit?.options, text: vocabulary.settings } };
}

/** A shelf on which item positions[i] is documents[i]. Their new words and tags join the vocabulary. */
export async function shelfWith(
  run: Run,
  shelf: Shelf,
  given: CheckedDocument[],
  positions: number[],
) {
  const { reading, topics } = shelf;
  const documents = fieldsRead(given, reading);
  const length = run.call("vectorLengthOf", shelf.content);
  const vectors = vectorMatrix(documents, length && vectorLength(documents, "documents", length));
  const { vocabulary, corpus } = await growVocabulary(run, shelf.vocabulary, documents);
  const counts = await countTerms(run, new FeatureSpace(vocabulary, "words+tags"), corpus);
  const words = vocabulary.words.length;
  const mixtures =
    topics &&
    (await run.task("inferMixtures", topics.model, topicBags(run, counts, words, topics)));
  const rows = run.call(
    "makeContent",
    counts,
    words,
    vectors,
    await textsOf(run, documents, reading),
    mixtures,
  );
  return { ...shelf, vocabulary, content: run.call("contentWith", shelf.content, rows, positions) };
}

export function saveShelf(run: Run, { reading, vocabulary, topics, content }: Shelf): Part {
  const { model, ...layout } = topics ?? {};
  return {
    fields: { reading, vocabulary: vocabulary.toJSON() },
    tensors: run.call("tensorsOf", content),
    parts: { topics: model && { fields: layout, tensors: run.call("tensorsOf", model) } },
  };
}

function loadTopics(run: Run, part: StoredPart, vocabulary: Vocabulary): Topics {
  const layout = part.fields(
    v.object({
      features: v.picklist(TOPIC_FEATURES),
      topics: whole(1, LIMITS.topics),
      words: whole(0, vocabulary.words.length),
      tags: whole(0, vocabulary.tags.length),
    }),
  );
  const model = run.call("loadLda", part.tensors(), layout.words + layout.tags, splitFor(layout));
  if (run.call("priorOf", model).length !== layout.topics)
    throw damaged("its topics are miscounted");
  return { ...layout, model };
}

export async function loadShelf(run: Run, part: StoredPart, items: number): Promise<Shelf> {
  const { reading, ...fields } = part.fields(
    v.object({
      reading: v.object({
        features: v.optional(v.picklist(CONTENT_FEATURES)),
        keepsTexts: v.boolean(),
        keepsVectors: v.boolean(),
      }),
      vocabulary: v.unknown(),
    }),
  );
  const vocabulary = await loadVocabulary(run, fields.vocabulary);
  const topics = part.has("topics") ? loadTopics(run, part.part("topics"), vocabulary) : undefined;
  const count = topics?.topics ?? 0;
  run.reserve(8 * items * count, "Loading this model", "Dispose of other models first.");
  const { words, tags } = vocabulary;
  const content = run.call("loadContent", part.tensors(), items, words.length, tags.length, count);
  return { reading, vocabulary, topics, content };
}
