import * as v from "valibot";
import { type CheckedDocument, documentIds, requireContent } from "../../contract/documents.js";
import { TEXT_FEATURES, type TextFeatures } from "../../contract/text.js";
import type { TopicMethod, TopicReport } from "../../contract/topics.js";
import { ShelfwiseError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { oneOf, optionsOf, parseOptions, whole } from "../../core/options.js";
import { type FeatureSpace, tagWeightOption, textOptions } from "../../text/index.js";
import type { Bags } from "../../wasm/bindings.js";
import type { Run } from "../../wasm/run.js";
import {
  emptyRows,
  hasTags,
  learnBags,
  termsByTopic,
  tokensIn,
  wordsOrTags,
} from "../text/terms.js";
import { choiceOf } from "./choice.js";
import {
  fitLda,
  fitNmf,
  iterationsOption,
  samplerOptions,
  seedTermsOf,
  seedsOption,
} from "./methods.js";
import { StoredTopics } from "./stored.js";

const MOST_CHOSEN = 100;
const COHERENCE_WORDS = 10;

const method = v.optional(oneOf(["lda", "mm-lda", "nmf"]));
const common = {
  method,
  topics: v.optional(whole(1, LIMITS.topics)),
  features: v.optional(oneOf(TEXT_FEATURES)),
  tagWeight: tagWeightOption,
  text: textOptions,
};
const ldaSchema = optionsOf({
  ...common,
  ...samplerOptions,
  seeds: seedsOption,
  preview: v.optional(whole(1, 100)),
});
const nmfSchema = optionsOf({ ...common, iterations: iterationsOption });

/** The features that a topic method reads, whether it finds topics or clusters. */
export function featuresFor(name: TopicMethod, documents: CheckedDocument[], given?: TextFeatures) {
  if (name === "mm-lda" && given !== undefined && given !== "words+tags") {
    throw new ShelfwiseError(
      "invalid-option",
      `"mm-lda" reads words and tags as two channels, so "features" cannot be "${given}". Use "lda".`,
    );
  }
  const readsBoth = name === "mm-lda" || (name === "nmf" && hasTags(documents));
  return given ?? (readsBoth ? "words+tags" : wordsOrTags(documents));
}

function settle(documents: CheckedDocument[], options: unknown) {
  const given = parseOptions(
    v.object({ method, features: common.features }),
    options,
    "trainTopics",
  );
  const readsBoth = (given.features ?? (hasTags(documents) && "words+tags")) === "words+tags";
  const name = given.method ?? (readsBoth ? "mm-lda" : "lda");
  const schema = name === "nmf" ? nmfSchema : ldaSchema;
  const parsed: v.InferOutput<typeof ldaSchema> = parseOptions(schema, options, `"${name}"`);
  const { seeds = [], topics = Infinity } = parsed;
  if (seeds.length > Math.min(topics, LIMITS.topics)) {
    throw new ShelfwiseError(
      "invalid-option",
      `"seeds" has ${seeds.length} lists, which is more than the topics. Raise "topics".`,
    );
  }
  return { ...parsed, method: name, features: featuresFor(name, documents, given.features) };
}

async function chooseTopicCount(run: Run, bags: Bags, seeded: number) {
  const documents = bags.counts.rows - emptyRows(bags.counts);
  const most = Math.max(Math.min(documents, bags.counts.columns, MOST_CHOSEN), seeded, 1);
  const least = Math.max(Math.min(2, most), seeded);
  return choiceOf("log-likelihood", await run.task("searchTopicCount", bags, least, most));
}

/** Adds the sampler's topics to the run's progress, whenever it has new ones. */
function watchTopics(run: Run, space: FeatureSpace, count: number) {
  const snapshot = run.call("makeSnapshot");
  run.details = () => {
    const topicTerms = run.call("takeSnapshot", snapshot);
    return topicTerms && { topics: termsByTopic(run, space, topicTerms, { count }) };
  };
  return snapshot;
}

export async function trainTopics(run: Run, documents: CheckedDocument[], options: unknown) {
  const { preview, ...settings } = settle(documents, options);
  if (documents.length === 0) {
    throw new ShelfwiseError("invalid-input", "There are no documents. Give at least one.");
  }
  requireContent(documents);
  const ids = documentIds(documents);
  const { space, bags } = await learnBags(run, documents, settings);
  const { count: topics, choice } =
    settings.topics === undefined
      ? await chooseTopicCount(run, bags, settings.seeds?.length ?? 0)
      : { count: settings.topics, choice: undefined };

  const seeds = seedTermsOf(space, settings.seeds ?? []);
  const snapshot = preview && run.wantsProgress ? watchTopics(run, space, preview) : undefined;
  const isNmf = settings.method === "nmf";
  const fit = await (isNmf
    ? fitNmf(run, bags, topics, settings)
    : fitLda(run, bags, topics, settings, { seeds: seeds.terms, snapshot }));

  const topicTerms = run.call("topicTermsOf", fit.model);
  const end = space.firstTag || space.names.length;
  const lists = run.call("topTerms", topicTerms, 0, end, COHERENCE_WORDS, 1);
  const coherence = Array.from(await run.task("coherence", bags.counts, lists));
  const report: TopicReport = {
    documents: documents.length,
    emptyDocuments: emptyRows(bags.counts),
    words: space.firstTag,
    tags: space.names.length - space.firstTag,
    tokens: tokensIn(bags.counts),
    topics,
    ...(isNmf
      ? { loss: fit.fit }
      : { logLikelihood: fit.fit, alpha: Array.from(run.call("priorOf", fit.model)) }),
    unknownSeeds: settings.seeds && seeds.unknown,
    choice,
    warnings: run.warnings,
    method: settings.method,
    options: {
      ...settings,
      ...fit.options,
      topics,
      text: space.vocabulary.settings,
      seed: run.seed,
    },
  };
  return new StoredTopics(report, { space, ids, coherence, ...fit });
}
