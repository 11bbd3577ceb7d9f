import type { WeightedTerm } from "../../core/types.js";
import { FeatureSpace } from "../../text/index.js";
import type { Run } from "../../wasm/run.js";
import { countTerms, namedTerms } from "../text/index.js";
import type { Collection } from "./collection.js";

const LISTED_TERMS = 10;
const LABEL_TERMS = 3;
const SEPARATOR = ", ";

interface Terms {
  words: WeightedTerm[];
  tags: WeightedTerm[];
}

/** Each cluster's distinctive words and tags, less those of the query. */
export async function distinctiveTerms(
  run: Run,
  { space, bags, readable: { corpus, vocabulary } }: Collection,
  assignments: Int32Array,
  clusters: number,
  query = "",
): Promise<Terms[]> {
  const queryWords = [query, ...query.split(/[^\p{L}\p{N}]+/u)].filter(Boolean);
  const lists = async (features: "words" | "tags", excluded: (number | undefined)[]) => {
    const own = new FeatureSpace(vocabulary, features);
    const isCounted = space.features === features && space.vocabulary === vocabulary;
    const counts = isCounted ? bags.counts : await countTerms(run, own, corpus);
    const known = excluded.filter((term) => term !== undefined);
    return run
      .call("distinctiveTerms", counts, assignments, clusters, LISTED_TERMS, known)
      .map((list) => namedTerms(own.names, list));
  };
  const inQuery = vocabulary.wordsOfQuery(query).map(({ word }) => word);
  const words = await lists("words", [...inQuery, ...queryWords.map((w) => vocabulary.wordOf(w))]);
  const tags = await lists(
    "tags",
    queryWords.map((word) => vocabulary.tagOf(word)),
  );
  return words.map((list, cluster) => ({ words: list, tags: tags[cluster] }));
}

/** The best terms, skipping a word of a phrase that is already there, and the other way round. */
function labelOf({ words, tags }: Terms): string {
  const chosen: string[] = [];
  for (const { term } of words.length > 0 ? words : tags) {
    const parts = new Set(term.split(" "));
    const repeats = chosen.some((other) => other.split(" ").some((part) => parts.has(part)));
    if (!repeats && chosen.length < LABEL_TERMS) chosen.push(term);
  }
  return chosen.join(SEPARATOR);
}

/** A different label for each cluster. An earlier one stays while any of its terms is still listed. */
export function labelsOf(clusters: (Terms & { id: number })[], earlier: Map<number, string>) {
  const kept = clusters.map(({ id, words, tags }) => {
    const label = earlier.get(id);
    const parts = label?.split(SEPARATOR) ?? [];
    return [...words, ...tags].some(({ term }) => parts.includes(term)) ? label : undefined;
  });
  const taken = new Set(kept);
  return clusters.map((cluster, index) => {
    if (kept[index] !== undefined) return kept[index];
    const plain = labelOf(cluster) || `Cluster ${cluster.id + 1}`;
    const label = taken.has(plain) ? `${plain} (${cluster.id + 1})` : plain;
    taken.add(label);
    return label;
  });
}
