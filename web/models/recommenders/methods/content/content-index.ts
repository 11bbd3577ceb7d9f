// The catalogue's content, and how it is first read.
import {
  type CheckedDocument,
  vectorLength,
  vectorMatrix,
} from "../../../../contract/documents.js";
import type { Handle } from "../../../../wasm/module.js";
import type { Run } from "../../../../wasm/run.js";
import { type TextSettings, type Vocabulary, isShortName, learnText } from "../../../text/index.js";
import { type Reading, fieldsRead, fingerprintsOf, textsOf, untitledOf } from "./reading.js";
import { readTitles, titleVocabulary } from "./titles.js";
import { type ContentTopics, type TopicSettings, fitTopics } from "./topics.js";

/** Words of one family have this many first letters in common, as "genome" and "genomics" do. */
const FAMILY_LETTERS = 5;
/** More words than this share a prefix such as "inter" by chance. */
const LARGEST_FAMILY = 12;

/** What is stored. Every term is in use, and the vocabularies are in an order that tells nothing. */
export interface StoredContent {
  reading: Reading;
  vocabulary: Vocabulary;
  titles: Vocabulary;
  topics?: ContentTopics;
  /** A C++ Content. */
  content: Handle;
  fingerprints: Int32Array;
}

/** It never changes. */
export interface ContentIndex extends StoredContent {
  /** Whether it has all that `auto` reads, or just what plain tf-idf does. */
  refined: boolean;
  /** A C++ ContentIndex. */
  native: Handle;
}

function beginAlike(a: string, b = ""): boolean {
  for (let at = FAMILY_LETTERS - 1; at >= 0; at--)
    if (a.charCodeAt(at) !== b.charCodeAt(at)) return false;
  return true;
}

/** Each term's family is named by its first member. The keys are sorted, so a family is a run. */
function familiesOf(vocabulary: Vocabulary): Int32Array {
  const { keys, tags } = vocabulary.toJSON();
  const families = new Int32Array(keys.length + tags.length);
  for (let term = 0; term < families.length; term++) families[term] = term;
  for (let first = 0, end = 1; first < keys.length; first = end++) {
    while (beginAlike(keys[first], keys[end])) end++;
    if (end - first === 1 || end - first > LARGEST_FAMILY) continue;
    // Codes, such as "model1" and "model2", are not forms of one word.
    let term = first;
    while (term < end && !/[\d_]/.test(keys[term])) term++;
    if (term === end) families.fill(first, first, end);
  }
  return families;
}

function namesOf({ words }: Vocabulary): number[] {
  const names: number[] = [];
  words.forEach((word, term) => isShortName(word) && names.push(term));
  return names;
}

export async function indexContent(
  run: Run,
  stored: StoredContent,
  refined: boolean,
): Promise<ContentIndex> {
  const native = await run.task("indexContent", stored.content, {
    refined,
    families: refined ? familiesOf(stored.vocabulary) : [],
    names: refined ? namesOf(stored.vocabulary) : [],
    trainedItems: stored.topics?.trainedItems ?? 0,
  });
  return { ...stored, refined, native };
}

export const handlesOf = ({ native, content, topics }: ContentIndex) => [
  native,
  content,
  ...(topics ? [topics.model] : []),
];

export interface IndexSettings extends Reading {
  text: TextSettings;
  topics?: TopicSettings;
  /** The method can do without topics, where there is no term to learn them from. */
  refined?: boolean;
}

/** Reads a catalogue, and fits its topics if they are asked for. */
export async function learnIndex(run: Run, given: CheckedDocument[], settings: IndexSettings) {
  const { text, topics: wanted, refined = false, features, keepsTexts, keepsVectors } = settings;
  const reading = { features, keepsTexts, keepsVectors };
  const documents = fieldsRead(given, reading);
  const learnt = await learnText(run, documents, text, { rareWords: true });
  const { vocabulary, corpus } = learnt;
  const counts = await run.task("countTerms", [corpus.words, corpus.tags]);

  const met = await readTitles(run, titleVocabulary(vocabulary), documents);
  const all = new Uint8Array(met.vocabulary.words.length).fill(1);
  const sorted = met.vocabulary.keeping({ words: all, tags: [] });
  const titles = { ...met.titles, terms: met.titles.terms.map((word) => sorted.newWord[word]) };

  const fit =
    wanted && (counts.indices.length > 0 || !refined)
      ? await fitTopics(run, learnt, counts, wanted, text.minDocuments)
      : undefined;
  const content = run.call("makeContent", {
    counts,
    firstTag: vocabulary.words.length,
    unknown: [],
    titles,
    untitled: untitledOf(documents),
    vectors: vectorMatrix(documents, keepsVectors ? vectorLength(documents, "items") : 0),
    texts: await textsOf(run, documents, reading),
    mixtures: fit?.mixtures,
    mixtureRows: fit?.training.rowOf,
  });
  if (fit) run.free([fit.mixtures]);
  const stored = {
    reading,
    vocabulary,
    titles: titleVocabulary(vocabulary, sorted.vocabulary.toJSON().keys),
    topics: fit?.topics,
    content,
    fingerprints: await fingerprintsOf(run, documents),
  };
  return {
    index: await indexContent(run, stored, refined),
    options: {
      ...fit?.options,
      ...(fit && { topics: fit.topics.topics }),
      text: { ...vocabulary.settings, minDocuments: text.minDocuments },
    },
    report: { text: { ...learnt.report, longDocuments: fit?.training.longDocuments ?? 0 } },
  };
}
