// What is shown of each cluster.
import type { ClusterHead } from "../../contract/cluster-edits.js";
import type { CheckedDocument } from "../../contract/documents.js";
import type { Numbers, SparseMatrix } from "../../core/arrays.js";
import type { WeightedTerm } from "../../core/types.js";
import type { Run } from "../../wasm/run.js";
import {
  type Corpus,
  FeatureSpace,
  type Vocabulary,
  countTerms,
  namedTerms,
} from "../text/index.js";
import { labelsOf, tellingTags, textsForEach } from "../topics/labels.js";

const LISTED_TERMS = 10;

/** Documents with their words and tags, which are not pairs of characters. */
export interface Readable {
  documents: CheckedDocument[];
  vocabulary: Vocabulary;
  corpus: Corpus;
  /** The counts of the words, if they are at hand. */
  counts?: SparseMatrix;
}

export interface Described {
  id: number;
  /** Documents that are no copies, the most typical first. */
  members: number[];
  /** The label that it keeps, if any, given its terms now. */
  kept?(terms: WeightedTerm[]): string | undefined;
}

export interface Surroundings {
  query?: string;
  /** The labels of other clusters. */
  others?: string[];
  /** Documents besides the readable ones: how many, and how many have a word or a tag. */
  background?: { documents: number; usesOf(name: string, isTag: boolean): number };
}

/** Each cluster's distinctive words and tags, less those of the query, and its label. */
export async function describeClusters(
  run: Run,
  { documents, vocabulary, corpus, counts: wordCounts }: Readable,
  clusters: Described[],
  { query = "", others, background }: Surroundings,
  among: Numbers = Int32Array.from(documents.keys()),
): Promise<ClusterHead[]> {
  const indexOf = new Int32Array(documents.length).fill(-1);
  clusters.forEach(({ members }, index) => members.forEach((member) => (indexOf[member] = index)));
  const assignments = Int32Array.from(among, (document) => indexOf[document]);

  const lists = async (features: "words" | "tags", excluded: number[]) => {
    const own = new FeatureSpace(vocabulary, features);
    if (own.names.length === 0) return clusters.map(() => []);
    const all = (features === "words" && wordCounts) || (await countTerms(run, own, corpus));
    const counts = among.length < all.rows ? run.call("selectRows", all, among) : all;
    const uses = background
      ? own.names.map((name) => background.usesOf(name, features === "tags"))
      : [];
    const further = { documents: background?.documents ?? 0, uses };
    return run
      .call(
        "distinctiveTerms",
        counts,
        assignments,
        clusters.length,
        LISTED_TERMS,
        excluded,
        further,
      )
      .map((list) => namedTerms(own.names, list));
  };
  const queryWords = [query, ...query.split(/[^\p{L}\p{N}]+/u)].filter(Boolean);
  const inQuery = query ? vocabulary.wordsOfQuery(query).flatMap(({ word }) => word ?? []) : [];
  const barred = [...inQuery, ...queryWords.flatMap((word) => vocabulary.wordOf(word) ?? [])];
  const words = await lists("words", barred);
  const tags = await lists(
    "tags",
    queryWords.flatMap((word) => vocabulary.tagOf(word) ?? []),
  );

  const subjects = clusters.map(({ id, members, kept }, index) => {
    // Spread over all but the least typical, so that one thread or series does not write the label.
    const count = Math.min(members.length, textsForEach(clusters.length));
    const step = Math.max((0.8 * members.length) / count, 1);
    const sample = Array.from(
      { length: count },
      (_, at) => documents[members[Math.floor(at * step)]],
    );
    return {
      terms: words[index].length > 0 ? words[index] : tags[index],
      tags: tellingTags(tags[index], sample),
      texts:
        words[index].length > 0
          ? sample.map(({ text = "", tokens }) => (tokens?.length ? "" : text))
          : [],
      fallback: `Cluster ${id + 1}`,
      label: kept?.([...words[index], ...tags[index]]),
    };
  });
  const labels = await labelsOf(run, vocabulary, subjects, { barred, others });
  return clusters.map(({ id }, i) => ({ id, label: labels[i], words: words[i], tags: tags[i] }));
}

/** The terms of clusters that become one. A weight is the mean over their documents. */
export function joinTerms(lists: { terms: WeightedTerm[]; share: number }[]): WeightedTerm[] {
  const weights = new Map<string, number>();
  for (const { terms, share } of lists) {
    for (const { term, weight } of terms)
      weights.set(term, (weights.get(term) ?? 0) + share * weight);
  }
  return Array.from(weights, ([term, weight]) => ({ term, weight }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, LISTED_TERMS);
}
