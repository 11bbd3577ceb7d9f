// The topics of a content index. They cover its commoner terms, as those were in training.
import * as v from "valibot";
import type { SamplerOptions } from "../../../../contract/topics.js";
import type { SparseMatrix } from "../../../../core/arrays.js";
import { LIMITS } from "../../../../core/limits.js";
import { whole } from "../../../../core/options.js";
import type { Part, StoredPart } from "../../../../format/parts.js";
import { damaged } from "../../../../format/safetensors.js";
import type { Bags } from "../../../../wasm/bindings.js";
import type { Handle } from "../../../../wasm/module.js";
import type { Run } from "../../../../wasm/run.js";
import {
  type LearntText,
  type Vocabulary,
  termsByTopic,
  trainingRows,
} from "../../../text/index.js";
import { fitLda } from "../../../topics/methods.js";

const TOPIC_FEATURES = ["words", "tags-as-new-words", "words+tags"] as const;
const MOST_WORDS = 30_000;
/** From this many items on, a term of one item is left out of the topics. */
const MANY_ITEMS = 100;

export interface TopicSettings extends SamplerOptions {
  topics: number;
  features: (typeof TOPIC_FEATURES)[number];
}

export interface ContentTopics extends Pick<TopicSettings, "topics" | "features"> {
  model: Handle;
  /** The index's column for each of the model's terms, in rising order. */
  columns: Int32Array;
  /** The model was fitted on this many first items. */
  trainedItems: number;
}

type Layout = Pick<ContentTopics, "features" | "columns">;

const wordsAmong = (columns: Int32Array, firstTag: number) =>
  columns.findLastIndex((column) => column < firstTag) + 1;

const splitOf = ({ features, columns }: Layout, firstTag: number) =>
  features === "words+tags" ? wordsAmong(columns, firstTag) : -1;

export function topicBags(run: Run, counts: SparseMatrix, firstTag: number, layout: Layout): Bags {
  const isAll = layout.columns.length === counts.columns;
  return {
    counts: isAll ? counts : run.call("selectColumns", counts, layout.columns),
    split: splitOf(layout, firstTag),
  };
}

/** Rare terms would cost the topics time and room, and tell them nothing. */
function commonColumns(
  { rows, columns, indices }: SparseMatrix,
  { words: { length: words }, settings }: Vocabulary,
  withTags: boolean,
  minDocuments?: number,
): Int32Array {
  const uses = new Int32Array(columns);
  for (const column of indices) uses[column]++;
  const least = minDocuments ?? (rows < MANY_ITEMS || settings.maxWords ? 1 : rows < 5000 ? 2 : 3);
  const most = settings.maxWords ?? (settings.pairs ? Infinity : MOST_WORDS);
  const leastWord = Math.max(
    least,
    words > most ? uses.slice(0, words).sort()[words - most - 1] + 1 : 0,
  );
  return Int32Array.from(uses.keys()).filter((column) =>
    column < words
      ? uses[column] >= leastWord
      : withTags && uses[column] >= Math.min(minDocuments ?? 2, rows < MANY_ITEMS ? 1 : 2),
  );
}

export async function fitTopics(
  run: Run,
  { vocabulary, copyOf }: LearntText,
  counts: SparseMatrix,
  settings: TopicSettings,
  minDocuments?: number,
) {
  const { features, topics: count } = settings;
  const columns = commonColumns(counts, vocabulary, features !== "words", minDocuments);
  const bags = topicBags(run, counts, vocabulary.words.length, { features, columns });
  const firstTag = wordsAmong(columns, vocabulary.words.length);
  const training = trainingRows(run, bags, copyOf, { firstTag, vocabulary });
  const { model, mixtures, options } = await fitLda(run, training.bags, count, settings);
  const topics = { features, topics: count, model, columns, trainedItems: counts.rows };
  return { topics, mixtures, options, training };
}

/** `columns` has each term's new column, or −1 if no item has it any more. */
export function forgetRemoved(
  run: Run,
  topics: ContentTopics,
  columns: Int32Array,
  content: Handle,
): ContentTopics {
  const { model, trainedItems } = topics;
  const least = trainedItems < MANY_ITEMS ? 1 : 2;
  return { ...topics, ...run.call("forgetRemoved", model, columns, content, trainedItems, least) };
}

/** Each topic's best words and tags. */
export function namedTopics(
  run: Run,
  { model, columns }: ContentTopics,
  { words, tags }: Vocabulary,
  options: { count: number; relevance?: number },
) {
  const names = Array.from(columns, (column) => words[column] ?? tags[column - words.length]);
  const firstTag = wordsAmong(columns, words.length);
  return termsByTopic(run, { names, firstTag }, run.call("topicTermsOf", model), options);
}

export function saveTopics(run: Run, { model, columns, ...fields }: ContentTopics): Part {
  const { features, topics, trainedItems } = fields;
  return {
    fields: { features, topics, trainedItems },
    tensors: {
      ...run.call("tensorsOf", model),
      columns: { shape: [columns.length], data: columns },
    },
  };
}

export function loadTopics(
  run: Run,
  part: StoredPart,
  vocabulary: Vocabulary,
  items: number,
): ContentTopics {
  const [firstTag, allTags] = [vocabulary.words.length, vocabulary.tags.length];
  const { words, tags, ...fields } = part.fields(
    v.object({
      features: v.picklist(TOPIC_FEATURES),
      topics: whole(1, LIMITS.topics),
      trainedItems: v.optional(whole(0, items), items),
      // In version 1 of the file, the topics cover this many first words and tags.
      words: v.optional(whole(0, firstTag), 0),
      tags: v.optional(whole(0, allTags), 0),
    }),
  );
  const tensors = part.tensors();
  const columns =
    tensors.columns?.data ??
    Int32Array.from({ length: words + tags }, (_, at) => (at < words ? at : firstTag + at - words));
  if (
    !(columns instanceof Int32Array) ||
    columns.some((column, at) => column <= (columns[at - 1] ?? -1) || column >= firstTag + allTags)
  ) {
    throw damaged("its topics' terms are not in the vocabulary");
  }
  const split = splitOf({ ...fields, columns }, firstTag);
  const model = run.call("loadLda", tensors, columns.length, split);
  if (run.call("priorOf", model).length !== fields.topics)
    throw damaged("its topics are miscounted");
  return { ...fields, model, columns };
}
