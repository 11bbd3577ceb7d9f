// What every method that reads content shares: new items, reasons and saving.
import type { Interest } from "../../../../contract/recommenders.js";
import type { SparseMatrix } from "../../../../core/arrays.js";
import type { Part, StoredPart } from "../../../../format/parts.js";
import type { Handle } from "../../../../wasm/module.js";
import type { Run } from "../../../../wasm/run.js";
import { termsByTopic } from "../../../text/terms.js";
import type { LoadScorer, Scorer, ScorerLoader } from "../../base/scorer.js";
import { type Shelf, loadShelf, saveShelf, shelfWith } from "./shelf.js";

const TERMS_PER_TOPIC = 10;

/** A method's own state, from which a ranker is built for any state of the shelf. */
export interface Ranker {
  /** The name under which its loader is registered. */
  method: string;
  handles?: Handle[];
  /** A C++ Recommender. It keeps alive the parts that it was made from. */
  build(run: Run, shelf: Shelf): Handle;
  save?(run: Run): Part;
  /** How much a reader likes each topic. By default, the mean mixture of their history. */
  taste?(run: Run, native: Handle, history: SparseMatrix): Float32Array;
}

function topInterests(run: Run, shelf: Shelf, weights: Float32Array, count: number): Interest[] {
  const { topics, vocabulary } = shelf;
  if (!topics) return [];
  const names = [
    ...vocabulary.words.slice(0, topics.words),
    ...vocabulary.tags.slice(0, topics.tags),
  ];
  const topicTerms = run.call("topicTermsOf", topics.model);
  const terms = termsByTopic(run, { names, firstTag: topics.words }, topicTerms, {
    count: TERMS_PER_TOPIC,
  });
  return Array.from(weights, (weight, topic) => ({ topic, weight, ...terms[topic] }))
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, count);
}

/** The words and tags that an item shares with a history, by their part in the tf-idf likeness. */
function sharedTerms(run: Run, shelf: Shelf, history: SparseMatrix, item: number, count: number) {
  const { words, tags } = shelf.vocabulary;
  const { indices, values } = run.call("sharedTerms", shelf.content, history, item);
  const among = (names: readonly string[], first: number) =>
    Array.from(indices, (column, at) => ({ term: names[column - first], weight: values[at] }))
      .filter(({ term, weight }) => term !== undefined && weight > 0)
      .sort((a, b) => b.weight - a.weight)
      .slice(0, count);
  return { words: among(words, 0), tags: among(tags, words.length) };
}

export function contentScorer(run: Run, shelf: Shelf, ranker: Ranker): Scorer {
  const native = ranker.build(run, shelf);
  const { content, topics } = shelf;
  const tasteOf = (run: Run, history: SparseMatrix) =>
    ranker.taste?.(run, native, history) ?? run.call("meanMixture", content, history);
  return {
    method: ranker.method,
    native,
    handles: [native, content, ...(topics ? [topics.model] : []), ...(ranker.handles ?? [])],
    save: (run) => ({ parts: { shelf: saveShelf(run, shelf), ranker: ranker.save?.(run) } }),
    withItems: async (run, documents, positions) =>
      contentScorer(run, await shelfWith(run, shelf, documents, positions), ranker),
    async explain(run, history, item, count) {
      const alone = run.call("fromEntries", 1, history.columns, [0], [item], [1]);
      const mixture = run.call("meanMixture", content, alone);
      const weights = tasteOf(run, history).map((liking, topic) => liking * mixture[topic]);
      return {
        topics: topInterests(run, shelf, weights, count),
        ...sharedTerms(run, shelf, history, item, count),
      };
    },
    ...(topics && {
      interests: async (run, history, count) =>
        topInterests(run, shelf, tasteOf(run, history), count),
    }),
  };
}

/** `part` gives the ranker's own part, for one that saved any. */
export function contentLoader(
  loadRanker: (
    run: Run,
    part: () => StoredPart,
    shelf: Shelf,
    items: number,
    load: LoadScorer,
  ) => Ranker | Promise<Ranker>,
): ScorerLoader {
  return async (run, part, items, load) => {
    const shelf = await loadShelf(run, part.part("shelf"), items);
    return contentScorer(
      run,
      shelf,
      await loadRanker(run, () => part.part("ranker"), shelf, items, load),
    );
  };
}
