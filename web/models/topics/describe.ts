// What is shown of each topic.
import type { CheckedDocument } from "../../contract/documents.js";
import type { SparseMatrix } from "../../core/arrays.js";
import type { FeatureSpace } from "../../text/index.js";
import type { TrainedTopics } from "../../wasm/bindings.js";
import type { Run } from "../../wasm/run.js";
import { termsByTopic } from "../text/terms.js";
import { labelsOf, stillFits, tellingTags, textsForEach } from "./labels.js";

/** A word heads a topic if it is among this many of its most probable. */
const HEAD = 10;
const MOST_TOPICS = 0.6;
const LABEL_RELEVANCE = 0.6;

/** The words that head most topics, with how many they head. */
function commonWords(run: Run, space: FeatureSpace, topicTerms: SparseMatrix) {
  const heads = new Map<string, number>();
  // In so small a vocabulary, every word heads every topic.
  if (space.names.length <= HEAD) return heads;
  for (const { words } of termsByTopic(run, space, topicTerms, { count: HEAD })) {
    for (const { term } of words) heads.set(term, (heads.get(term) ?? 0) + 1);
  }
  const least = Math.max(MOST_TOPICS * topicTerms.rows, topicTerms.rows === 2 ? 2 : 3);
  return new Map([...heads].filter(([, topics]) => topics >= least));
}

/** Each topic's best words and tags. Without a `relevance`, words that head most topics come later. */
export function rankedTerms(
  run: Run,
  space: FeatureSpace,
  topicTerms: SparseMatrix,
  { count, relevance }: { count: number; relevance?: number },
) {
  if (relevance !== undefined) return termsByTopic(run, space, topicTerms, { count, relevance });
  const common = commonWords(run, space, topicTerms);
  const longer = Math.min(count + common.size, space.names.length);
  return termsByTopic(run, space, topicTerms, { count: longer }).map(({ words, tags }) => {
    const scores = new Map(
      words.map(({ term, weight }) => [term, weight / (1 + 8 * (common.get(term) ?? 0))]),
    );
    words.sort((a, b) => (scores.get(b.term) ?? 0) - (scores.get(a.term) ?? 0));
    return { words: words.slice(0, count), tags: tags.slice(0, count) };
  });
}

/** `documents` are those of the mixtures. Without them, a label has single words in lower case. */
export function labelTopics(
  run: Run,
  space: FeatureSpace,
  { model, mixtures }: Pick<TrainedTopics, "model" | "mixtures">,
  documents: CheckedDocument[] = [],
  earlier: string[] = [],
): Promise<string[]> {
  const topicTerms = run.call("topicTermsOf", model);
  const common = commonWords(run, space, topicTerms);
  const typical = run.call("typicalDocuments", mixtures, textsForEach(topicTerms.rows));
  const ranking = { count: HEAD + common.size, relevance: LABEL_RELEVANCE };
  const subjects = termsByTopic(run, space, topicTerms, ranking).map(({ words, tags }, topic) => {
    const own = words.filter(({ term }) => !common.has(term));
    const terms = [own, words, tags].find((list) => list.length > 0) ?? [];
    const label: string | undefined = earlier[topic];
    const sample = Array.from(typical[topic].indices, (document) => documents[document] ?? {});
    const telling = tellingTags(tags, sample);
    return {
      terms,
      tags: telling,
      texts: sample.map(({ text = "" }) => text),
      fallback: `Topic ${topic + 1}`,
      label:
        label !== undefined &&
        stillFits(label, [...terms.slice(0, 3), ...telling.slice(0, 1)], space.vocabulary)
          ? label
          : undefined,
    };
  });
  const barred = [...common.keys()].flatMap((term) => space.vocabulary.wordOf(term) ?? []);
  return labelsOf(run, space.vocabulary, subjects, { barred });
}
