import * as v from "valibot";
import { type CheckedDocument, documentIds, requireContent } from "../../contract/documents.js";
import { TEXT_FEATURES, type TextFeatures } from "../../contract/text.js";
import type { TopicMethod, TopicReport } from "../../contract/topics.js";
import { ShelfwiseError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { oneOf, optionsOf, parseOptions, whole } from "../../core/options.js";
import { type FeatureSpace, tagWeightOption, textOptions } from "../../text/index.js";
import type { Run } from "../../wasm/run.js";
import {
  emptyRows,
  hasTags,
  learnBags,
  tokensIn,
  withExcerpts,
  wordsOrTags,
} from "../text/index.js";
import { labelTopics, rankedTerms } from "./describe.js";
import {
  fitLda,
  fitNmf,
  iterationsOption,
  reserveLda,
  reserveNmf,
  samplerOptions,
} from "./methods.js";
import { timesOf } from "./over-time.js";
import { Seeds, checkSeedCount, seedsOption } from "./seeds.js";
import { type EarlierTopics, inheritOptions, startAfresh, startFrom } from "./start.js";
import { StoredTopics } from "./stored.js";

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
  checkSeedCount(parsed.seeds, parsed.topics ?? LIMITS.topics, "topics");
  return { ...parsed, method: name, features: featuresFor(name, documents, given.features) };
}

/** Adds the sampler's topics to the run's progress, whenever it has new ones. */
function watchTopics(run: Run, space: FeatureSpace, count: number) {
  const snapshot = run.call("makeSnapshot");
  run.details = () => {
    const topicTerms = run.call("takeSnapshot", snapshot);
    return topicTerms && { topics: rankedTerms(run, space, topicTerms, { count }) };
  };
  return snapshot;
}

export async function trainTopics(
  run: Run,
  documents: CheckedDocument[],
  options: unknown,
  earlier?: EarlierTopics,
) {
  const { preview, ...settings } = settle(
    documents,
    earlier ? inheritOptions(options, earlier) : options,
  );
  if (documents.length === 0) {
    throw new ShelfwiseError("invalid-input", "There are no documents. Give at least one.");
  }
  requireContent(documents);
  const ids = documentIds(documents);
  const { space, corpus, bags, training, report: text } = await learnBags(run, documents, settings);
  if (bags.counts.columns === 0 && documents.some(({ vector }) => vector)) {
    throw new ShelfwiseError(
      "invalid-input",
      "Topics are made of words and tags, and these documents have only vectors. Use clusterDocuments.",
    );
  }
  const rows = await withExcerpts(run, space, corpus, training);
  const isNmf = settings.method === "nmf";
  (isNmf ? reserveNmf : reserveLda)(run, rows, settings.topics ?? 2);

  const seeds = new Seeds(space, settings.seeds, "topic");
  const { topics, choice, iterations, ...start } = await (earlier
    ? startFrom(run, earlier, space, rows, settings)
    : startAfresh(run, rows, seeds, settings));
  const snapshot = preview && run.wantsProgress ? watchTopics(run, space, preview) : undefined;
  const sampler = { ...settings, iterations: settings.iterations ?? iterations };
  const fit = await (isNmf
    ? fitNmf(run, rows, topics, settings, start)
    : fitLda(run, rows, topics, sampler, { ...start, seeds: seeds.terms(), snapshot }));
  const { model } = fit;

  const topicTerms = run.call("topicTermsOf", model);
  const end = space.firstTag || space.names.length;
  const lists = run.call("topTerms", topicTerms, 0, end, COHERENCE_WORDS, 1);
  const coherence = Array.from(await run.task("coherence", training.bags.counts, lists));
  if (!earlier)
    seeds.warnUnlessHeld(
      run,
      training.bags.counts,
      rankedTerms(run, space, topicTerms, { count: 10 }),
    );
  const originals = Array.from(training.documents, (document) => documents[document]);
  const own = { model, mixtures: run.call("selectMixtures", fit.mixtures, [...originals.keys()]) };
  const labels = await labelTopics(run, space, own, originals, earlier?.labels);
  const times = timesOf(run, documents);

  const report: TopicReport = {
    documents: documents.length,
    emptyDocuments: emptyRows(bags.counts),
    words: space.firstTag,
    tags: space.names.length - space.firstTag,
    tokens: tokensIn(bags.counts),
    topics,
    ...(isNmf
      ? { loss: fit.fit }
      : { logLikelihood: fit.fit, alpha: Array.from(run.call("priorOf", model)) }),
    unknownSeeds: settings.seeds && seeds.unknown,
    choice,
    text,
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
  const mixtures = run.call("selectMixtures", fit.mixtures, training.rowOf);
  return new StoredTopics(report, { space, ids, coherence, labels, times, model, mixtures });
}
