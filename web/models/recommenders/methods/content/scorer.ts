// What every method that reads content shares.
import type { Interest } from "../../../../contract/recommenders.js";
import type { SparseMatrix } from "../../../../core/arrays.js";
import type { StoredPart } from "../../../../format/parts.js";
import type { Handle } from "../../../../wasm/module.js";
import type { Run } from "../../../../wasm/run.js";
import { namedTerms } from "../../../text/index.js";
import type { LoadScorer, Scorer, ScorerContent, ScorerLoader } from "../../base/scorer.js";
import { findChanges, indexWith, queryRows } from "./changes.js";
import { type ContentIndex, handlesOf } from "./content-index.js";
import { loadIndex, saveContent } from "./file.js";
import { namedTagsOf, searchWordsOf } from "./spelling.js";
import { namedTopics } from "./topics.js";

const TERMS_PER_TOPIC = 10;
/** Of a long document, this much is searched for the names of tags that are no words of the index. */
const NAMING_CHARACTERS = 20_000;

/** A scorer less its index, so that it can be made again for each state of that. */
export interface OverIndex
  extends Pick<Scorer, "method">, Partial<Pick<Scorer, "handles" | "save">> {
  /** A C++ ContentBased. */
  build(run: Run, index: Handle): Handle;
  /** For a method with a log: one whose cosines are the log's. */
  byLog?(run: Run, index: Handle, own: Handle): Handle;
  /** How much a reader likes each topic. By default, the mean mixture of their history. */
  taste?(run: Run, native: Handle, history: SparseMatrix): Float32Array;
}

function topInterests(
  run: Run,
  index: ContentIndex,
  weights: Float32Array,
  count: number,
): Interest[] {
  if (!index.topics) return [];
  const terms = namedTopics(run, index.topics, index.vocabulary, { count: TERMS_PER_TOPIC });
  return Array.from(weights, (weight, topic) => ({ topic, weight, ...terms[topic] }))
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, count);
}

function contentOf(
  index: ContentIndex,
  method: OverIndex,
  native: Handle,
  queries?: Handle,
): ScorerContent {
  const { vocabulary, topics, content } = index;
  const tasteOf = (run: Run, history: SparseMatrix) =>
    method.taste?.(run, native, history) ?? run.call("meanMixture", native, history);
  return {
    trainedItems: topics?.trainedItems ?? (index.refined ? 0 : undefined),
    findChanges: (run, documents, positions) => findChanges(run, index, documents, positions),
    withItems: async (run, documents, positions) =>
      contentScorer(run, await indexWith(run, index, documents, positions), method),
    async withQueries(run, documents) {
      const rows = await queryRows(run, index, documents);
      return scorerOf(index, method, run.call("withQueries", native, rows), rows);
    },
    side(run, by) {
      if (by === "log") return method.byLog?.(run, index.native, native);
      const alone = run.call("makeTfIdf", index.native);
      return queries ? run.call("withQueries", alone, queries) : alone;
    },

    explain(run, history, item, count) {
      const alone = run.call("fromEntries", 1, history.columns, [0], [item], [1]);
      const mixture = run.call("meanMixture", native, alone);
      const liked = tasteOf(run, history).map((liking, topic) => liking * mixture[topic]);
      const { terms, weights, sources } = run.call("sharedTerms", native, history, item);
      const among = (names: readonly string[], first: number) =>
        Array.from(terms, (term, at) => ({
          term: names[term - first],
          weight: weights[at],
          source: sources[at],
        }))
          .filter(({ term, weight }) => term !== undefined && weight > 0)
          .sort((a, b) => b.weight - a.weight)
          .slice(0, count);
      return {
        topics: topInterests(run, index, liked, count),
        words: among(vocabulary.words, 0),
        tags: among(vocabulary.tags, vocabulary.words.length),
      };
    },
    interests: (run, history, count) => topInterests(run, index, tasteOf(run, history), count),
    topics(run, options) {
      if (!topics) return [];
      const mixtures = run.call("mixturesOfContent", content);
      const shares = run.call("topicShares", mixtures);
      const typical = run.call("typicalDocuments", mixtures, options.count);
      return namedTopics(run, topics, vocabulary, options).map((terms, topic) => ({
        topic,
        share: shares[topic],
        ...terms,
        items: Array.from(typical[topic].indices),
      }));
    },

    search: (run, text, prefix) =>
      run.call("searchScores", index.native, searchWordsOf(index, text, prefix)),
    suggestTags(run, item, { text = "", ignored = -1, count }) {
      const terms = run.call("termsOfItem", native, item);
      const named = namedTagsOf(vocabulary, terms, text.slice(0, NAMING_CHARACTERS));
      return namedTerms(
        vocabulary.tags,
        run.call("suggestTags", native, item, ignored, named, count),
      );
    },
    duplicates(run, threshold) {
      const { items, entries } = run.call("measureContent", content);
      run.reserve(
        32 * entries + 300 * items,
        "Finding duplicates",
        "Dispose of other models first.",
      );
      return run.task("findDuplicates", content, threshold);
    },
  };
}

function scorerOf(
  index: ContentIndex,
  method: OverIndex,
  native: Handle,
  queries?: Handle,
): Scorer {
  return {
    method: method.method,
    native,
    handles: [native, ...handlesOf(index), ...(method.handles ?? [])],
    // The parts keep the names that they have in released files.
    save: (run, users) => ({
      parts: { shelf: saveContent(run, index), ranker: method.save?.(run, users) },
    }),
    content: contentOf(index, method, native, queries),
  };
}

export const contentScorer = (run: Run, index: ContentIndex, method: OverIndex) =>
  scorerOf(index, method, method.build(run, index.native));

interface Loading {
  /** The method's own part, for one that saved any. */
  part: () => StoredPart;
  index: ContentIndex;
  items: number;
  load: LoadScorer;
}

export function contentLoader(
  loadMethod: (run: Run, loading: Loading) => OverIndex | Promise<OverIndex>,
  { refined = false } = {},
): ScorerLoader {
  return async (run, stored, items, load) => {
    const index = await loadIndex(run, stored.part("shelf"), items, refined);
    const part = () => stored.part("ranker");
    return contentScorer(run, index, await loadMethod(run, { part, index, items, load }));
  };
}
