import * as v from "valibot";
import type { SamplerOptions } from "../../contract/topics.js";
import { ShelfwiseError, describe } from "../../core/errors.js";
import { between, whole } from "../../core/options.js";
import type { FeatureSpace } from "../../text/index.js";
import type { Bags, SeedTerm, TrainedTopics } from "../../wasm/bindings.js";
import type { Handle } from "../../wasm/module.js";
import type { Run } from "../../wasm/run.js";
import { tokensIn } from "../text/terms.js";

export const iterationsOption = v.optional(whole(1, 1_000_000));

export const samplerOptions = {
  iterations: iterationsOption,
  alpha: v.optional(between(1e-6, 1000)),
  eta: v.optional(between(1e-6, 1000)),
  tagEta: v.optional(between(1e-6, 1000)),
};

export const seedsOption = v.optional(
  v.array(v.array(v.string("a word or tag"), "a list of words"), "a list of lists of words"),
);

const DEFAULT_ETA = 0.01;
const NMF_ITERATIONS = 200;

export interface TopicFit extends TrainedTopics {
  /** With the defaults filled in. */
  options: SamplerOptions;
}

/** A small corpus can afford more sweeps, and its noisier counts gain from them. */
const sweepsFor = (bags: Bags) =>
  Math.min(Math.max(100 * Math.round(1e6 / Math.max(tokensIn(bags.counts), 1)), 200), 500);

export function ldaBytes({ counts }: Bags, topics: number): number {
  const tokens = tokensIn(counts);
  const frequentTerms = Math.min(counts.columns, (32 * tokens) / topics);
  const documentCells = Math.min(counts.rows * topics, 3 * tokens);
  const termCells = Math.min(counts.columns * topics, 2 * tokens);
  const tables = 4 * frequentTerms * topics + 20 * documentCells + 16 * termCells;
  return 8 * counts.indices.length + 16 * tokens + 200 * counts.columns + tables;
}

export function nmfBytes({ counts }: Bags, topics: number): number {
  const cells = (counts.rows + counts.columns) * (topics + 8);
  return 32 * counts.indices.length + 14 * cells + 12 * topics ** 2;
}

export async function fitLda(
  run: Run,
  bags: Bags,
  topics: number,
  { iterations = sweepsFor(bags), alpha, eta = DEFAULT_ETA, tagEta }: SamplerOptions,
  { seeds = [], snapshot }: { seeds?: SeedTerm[]; snapshot?: Handle } = {},
): Promise<TopicFit> {
  if (tagEta !== undefined && bags.split < 0) {
    throw new ShelfwiseError(
      "invalid-option",
      'The option "tagEta" needs tags as a channel of their own, as in "mm-lda" and "mm-ctr". Leave it out.',
    );
  }
  run.reserve(
    ldaBytes(bags, topics),
    `LDA with ${topics} topics`,
    "Use fewer topics or documents.",
  );
  const settings = {
    topics,
    sweeps: iterations,
    alpha: alpha ?? 0,
    eta: [eta, tagEta ?? eta],
    seeds,
  };
  const trained = await run.task("trainLda", bags, settings, snapshot);
  return { ...trained, options: { iterations, alpha, eta, ...(tagEta && { tagEta }) } };
}

export async function fitNmf(
  run: Run,
  bags: Bags,
  topics: number,
  { iterations = NMF_ITERATIONS }: SamplerOptions,
): Promise<TopicFit> {
  run.reserve(nmfBytes(bags, topics), `NMF with ${topics} topics`, 'Use fewer, or "lda".');
  return { ...(await run.task("trainNmf", bags, topics, iterations)), options: { iterations } };
}

/** Pins each seed's word and its tag, whichever the vocabulary has. */
export function seedTermsOf(space: FeatureSpace, seeds: string[][]) {
  const { vocabulary, features, firstTag, columnOfTag } = space;
  const topicOfColumn = new Map<number, number>();
  const unknown: string[] = [];
  seeds.forEach((spellings, topic) => {
    for (const spelling of spellings) {
      const word = features === "tags" ? undefined : vocabulary.wordOf(spelling);
      const tag: number | undefined = columnOfTag[vocabulary.tagOf(spelling) ?? -1];
      const columns = [word, tag].filter((column) => column !== undefined);
      if (columns.length === 0) unknown.push(spelling);
      for (const column of columns) {
        if ((topicOfColumn.get(column) ?? topic) !== topic) {
          throw new ShelfwiseError(
            "invalid-option",
            `The seed ${describe(spelling)} is given to two topics. Give it to one.`,
          );
        }
        topicOfColumn.set(column, topic);
      }
    }
  });
  const terms = Array.from(topicOfColumn, ([column, topic]) =>
    features === "words+tags" && column >= firstTag
      ? { channel: 1, term: column - firstTag, topic }
      : { channel: 0, term: column, topic },
  );
  return { terms, unknown };
}
