// Between documents and the columns that C++ sees.
import type { CheckedDocument } from "../../contract/documents.js";
import type { TextFeatures } from "../../contract/text.js";
import type { SparseMatrix } from "../../core/arrays.js";
import { ShelfwiseError } from "../../core/errors.js";
import type { WeightedTerm } from "../../core/types.js";
import { type Corpus, FeatureSpace, type TextSettings } from "../../text/index.js";
import type { Bags, Ranked } from "../../wasm/bindings.js";
import type { Run } from "../../wasm/run.js";
import { countTerms, encodeText } from "./encode.js";
import { learnText } from "./learn.js";
import { trainingRows } from "./training.js";

export const hasTags = (documents: CheckedDocument[]) => documents.some(({ tags }) => tags?.length);

/** The features for one channel: the words, unless there are only tags. */
export function wordsOrTags(documents: CheckedDocument[]): TextFeatures {
  const hasWords = documents.some(({ text, tokens }) => text?.trim() || tokens?.length);
  return !hasWords && hasTags(documents) ? "tags" : "words";
}

export const splitOf = (space: FeatureSpace) =>
  space.features === "words+tags" ? space.firstTag : -1;

export async function bagsOf(run: Run, space: FeatureSpace, corpus: Corpus): Promise<Bags> {
  return { counts: await countTerms(run, space, corpus), split: splitOf(space) };
}

/** Documents that the space was not learnt from. */
export async function encodeBags(run: Run, space: FeatureSpace, documents: CheckedDocument[]) {
  return bagsOf(run, space, await encodeText(run, space.vocabulary, documents));
}

/** `bags` has a row for every document. Fit a model on `training`, where copies count once. */
export async function learnBags(
  run: Run,
  documents: CheckedDocument[],
  { features, tagWeight, text }: { features: TextFeatures; tagWeight?: number; text: TextSettings },
) {
  if (features === "tags" && documents.length > 0 && !hasTags(documents)) {
    throw new ShelfwiseError(
      "invalid-input",
      '"features" is "tags", and no document has any. Add tags, or use "words".',
    );
  }
  if (tagWeight !== undefined && features !== "tags-as-words") {
    throw new ShelfwiseError(
      "invalid-option",
      'The option "tagWeight" has a meaning only with features: "tags-as-words".',
    );
  }
  const ignoresTags = features === "words";
  const { corpus, vocabulary, copyOf, report } = await learnText(run, documents, text, {
    ignoresTags,
  });
  const space = new FeatureSpace(vocabulary, features, tagWeight);
  const bags = await bagsOf(run, space, corpus);
  const training = trainingRows(run, bags, copyOf, space);
  return {
    space,
    corpus,
    bags,
    training,
    report: { ...report, longDocuments: training.longDocuments },
  };
}

export const emptyRows = ({ offsets }: SparseMatrix) =>
  offsets.reduce((empty, offset, row) => empty + Number(offset === offsets[row + 1]), 0);

export const tokensIn = ({ values }: SparseMatrix) => values.reduce((sum, count) => sum + count, 0);

export function namedTerms(names: readonly string[], { indices, weights }: Ranked): WeightedTerm[] {
  return Array.from(indices, (column, rank) => ({ term: names[column], weight: weights[rank] }));
}

/** Each topic's best words and tags. */
export function termsByTopic(
  run: Run,
  space: Pick<FeatureSpace, "firstTag" | "names">,
  topicTerms: SparseMatrix,
  { count, relevance = 1 }: { count: number; relevance?: number },
): { words: WeightedTerm[]; tags: WeightedTerm[] }[] {
  const { firstTag, names } = space;
  const words = run.call("topTerms", topicTerms, 0, firstTag, count, relevance);
  const tags = run.call("topTerms", topicTerms, firstTag, names.length, count, relevance);
  return words.map((list, topic) => ({
    words: namedTerms(names, list),
    tags: namedTerms(names, tags[topic]),
  }));
}
