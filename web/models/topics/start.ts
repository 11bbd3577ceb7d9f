// How many topics there are, and where they start from.
import type { TextFeatures } from "../../contract/text.js";
import type { TopicOptions } from "../../contract/topics.js";
import type { SparseMatrix } from "../../core/arrays.js";
import { isRecord } from "../../core/lists.js";
import type { CountChoice } from "../../core/types.js";
import type { Bags } from "../../wasm/bindings.js";
import type { Run } from "../../wasm/run.js";
import { FeatureSpace, emptyRows, loadVocabulary, tokensIn } from "../text/index.js";
import { choiceOf } from "./choice.js";
import { type LdaStart, reserveLda, sweepsFor } from "./methods.js";
import type { Seeds } from "./seeds.js";

const MOST_CHOSEN = 100;
/** Documents of this many tokens on average, or fewer, are mostly about one thing each. */
const SHORT = 30;
/** Past this many tokens, the sample that trial runs can afford shows only the broadest topics. */
const MOST_TOKENS_FOR_TRIALS = 240_000;
/** Fewer documents may have more topics than groups. */
const LEAST_CLUSTERED = 1000;
const CLUSTER_RUNS = 6;
/** Such documents start with a prior that keeps each in its cluster. */
const SHORT_ALPHA = 0.5;
/** The share of a fresh run's sweeps that is enough after a start from earlier topics. */
const WARM_SWEEPS = 0.1;

/** What a run with `previous` takes from that model. */
export interface EarlierTopics {
  topicTerms: SparseMatrix;
  space: { vocabulary: unknown; features: TextFeatures; tagWeight?: number };
  labels: string[];
  alpha?: number[];
  options: TopicOptions;
}

export interface Start extends LdaStart {
  topics: number;
  choice?: CountChoice;
  /** Where the default does not apply. */
  iterations?: number;
  /** For NMF. */
  termTopics?: SparseMatrix;
}

type Settings = Pick<TopicOptions, "method" | "topics" | "alpha">;

/** The given options, with the earlier ones as their defaults. */
export function inheritOptions(given: unknown, { options }: EarlierTopics) {
  const own = isRecord(given) ? given : {};
  const { seed, iterations, text, ...earlier } = options;
  const differs = (name: "method" | "features") => (own[name] ?? earlier[name]) !== earlier[name];
  return {
    ...(differs("method") || differs("features") ? { topics: earlier.topics } : earlier),
    text,
    ...own,
  };
}

/** Each column's place among the earlier ones, or −1. */
function earlierColumns({ names, firstTag }: FeatureSpace, earlier: FeatureSpace): Int32Array {
  const { vocabulary, features, columnOfTag } = earlier;
  return Int32Array.from(names, (name, column) => {
    if (column >= firstTag) return columnOfTag[vocabulary.tagOf(name) ?? -1] ?? -1;
    return (features === "tags" ? undefined : vocabulary.wordOf(name)) ?? -1;
  });
}

export async function startFrom(
  run: Run,
  earlier: EarlierTopics,
  space: FeatureSpace,
  bags: Bags,
  { method, topics = earlier.topicTerms.rows }: Settings,
): Promise<Start> {
  const { vocabulary, features, tagWeight } = earlier.space;
  const before = new FeatureSpace(await loadVocabulary(run, vocabulary), features, tagWeight);
  const columns = earlierColumns(space, before);
  const termTopics = run.call("termTopicsFor", earlier.topicTerms, columns, topics);
  if (method === "nmf") return { topics, termTopics };
  const { indices, values } = bags.counts;
  const unknown = values.reduce(
    (sum, count, at) => sum + (columns[indices[at]] < 0 ? count : 0),
    0,
  );
  // New words and other numbers of topics need the time of a fresh run to settle.
  const change =
    topics === earlier.topicTerms.rows ? (2 * unknown) / (tokensIn(bags.counts) || 1) : 1;
  return {
    topics,
    firstTopics: await run.task("topicsOfEarlier", bags.counts, termTopics),
    firstAlpha: earlier.alpha,
    iterations: Math.round(sweepsFor(bags) * Math.min(Math.max(change, WARM_SWEEPS), 1)),
  };
}

/**
 * A few words tell a sampler too little: it finds too few topics, and mixes subjects in each. So short
 * documents are clustered first, which gives both the number and, with `givesStart`, the start.
 */
async function startFromClusters(
  run: Run,
  bags: Bags,
  seeds: Seeds,
  settings: Settings,
  givesStart: boolean,
) {
  const { counts } = bags;
  const { rows, columns, indices } = counts;
  const bytes = run.call(
    "surveyBytes",
    rows,
    indices.length,
    columns,
    0,
    settings.topics ?? MOST_CHOSEN,
  );
  run.reserve(
    40 * indices.length + 100 * rows + bytes,
    "Finding these topics",
    "Use fewer topics or documents.",
  );
  const vectors = { rows, columns: 0, values: new Float32Array() };
  const documents = { ...bags, unknown: new Int32Array(rows), vectors };
  const points = run.call("makePoints", documents, Int32Array.from(Array(rows).keys()), false, 0);
  const firsts = run.call("firstDocuments", points);
  const lists = seeds.lists.length;
  if (firsts.length < Math.max(settings.topics ?? 2, lists)) return undefined;

  const survey = await run.task("survey", points, lists);
  const { count, choice } =
    settings.topics === undefined
      ? choiceOf("modularity", await run.task("searchClusterCount", points, survey, MOST_CHOSEN))
      : { count: settings.topics, choice: undefined };
  const topics = Math.max(count, lists);
  if (!givesStart) {
    run.free([points, survey]);
    return { topics, choice };
  }

  reserveLda(run, bags, topics);
  let { assignments } = await run.task("clusterByConsensus", points, survey, topics, CLUSTER_RUNS);
  if (lists > 0) {
    const own = run.call("selectRows", counts, firsts);
    assignments = await run.task(
      "followSeeds",
      points,
      own,
      seeds.listOfColumn,
      lists,
      assignments,
      topics,
    );
  }
  const clusters = run.call("pointOfDocuments", points).map((point) => assignments[point] ?? -1);
  run.free([points, survey]);
  const firstAlpha = Array<number>(topics).fill(SHORT_ALPHA / topics);
  return {
    topics,
    choice,
    firstAlpha,
    firstTopics: run.call("topicsOfClusters", counts, clusters),
  };
}

/** A given `alpha` asks for plain LDA, as it was published. */
const usesClusters = ({ method, alpha }: Settings) => method !== "nmf" && alpha === undefined;

export async function startAfresh(
  run: Run,
  bags: Bags,
  seeds: Seeds,
  settings: Settings,
): Promise<Start> {
  const { topics } = settings;
  const documents = bags.counts.rows - emptyRows(bags.counts);
  const tokens = tokensIn(bags.counts);
  const areShort = tokens <= SHORT * documents;
  const givesStart = areShort && usesClusters(settings);
  const areMany = tokens > MOST_TOKENS_FOR_TRIALS && documents > LEAST_CLUSTERED;
  if (topics === undefined ? areShort || areMany : givesStart && topics <= 2 * MOST_CHOSEN) {
    const start = await startFromClusters(run, bags, seeds, settings, givesStart);
    if (start) return start;
  }
  if (topics !== undefined) return { topics };
  const seeded = seeds.lists.length;
  const most = Math.max(Math.min(documents, bags.counts.columns, MOST_CHOSEN), seeded, 1);
  const least = Math.max(Math.min(2, most), seeded);
  const search = await run.task("searchTopicCount", bags, least, most);
  const { count, choice } = choiceOf("log-likelihood", search);
  return { topics: count, choice };
}
