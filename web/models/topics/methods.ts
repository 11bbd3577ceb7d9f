import * as v from "valibot";
import type { SamplerOptions } from "../../contract/topics.js";
import type { Numbers, SparseMatrix } from "../../core/arrays.js";
import { ShelfwiseError } from "../../core/errors.js";
import { between, whole } from "../../core/options.js";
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

const DEFAULT_ETA = 0.01;
const NMF_ITERATIONS = 200;

export interface TopicFit extends TrainedTopics {
  /** With the defaults filled in. */
  options: SamplerOptions;
}

/** A small corpus can afford more sweeps, and its noisier counts gain from them. */
export const sweepsFor = (bags: Bags) =>
  Math.min(Math.max(100 * Math.round(1e6 / Math.max(tokensIn(bags.counts), 1)), 200), 500);

export function ldaBytes({ counts }: Bags, topics: number): number {
  const tokens = tokensIn(counts);
  const frequentTerms = Math.min(counts.columns, (32 * tokens) / topics);
  const documentCells = Math.min(counts.rows * topics, 3 * tokens);
  const termCells = Math.min(counts.columns * topics, 2 * tokens);
  const tables = 4 * frequentTerms * topics + 20 * documentCells + 16 * termCells;
  return 24 * counts.indices.length + 16 * tokens + 200 * counts.columns + tables;
}

export function nmfBytes({ counts }: Bags, topics: number): number {
  const cells = (counts.rows + counts.columns) * (topics + 8);
  return 32 * counts.indices.length + 14 * cells + 12 * topics ** 2;
}

/** Where LDA starts, if not at random. */
export interface LdaStart {
  firstTopics?: SparseMatrix;
  firstAlpha?: Numbers;
}

export const reserveLda = (run: Run, bags: Bags, topics: number) =>
  run.reserve(
    ldaBytes(bags, topics),
    `LDA with ${topics} topics`,
    "Use fewer topics or documents.",
  );

export const reserveNmf = (run: Run, bags: Bags, topics: number) =>
  run.reserve(nmfBytes(bags, topics), `NMF with ${topics} topics`, 'Use fewer, or "lda".');

export async function fitLda(
  run: Run,
  bags: Bags,
  topics: number,
  { iterations = sweepsFor(bags), alpha, eta = DEFAULT_ETA, tagEta }: SamplerOptions,
  {
    seeds = [],
    snapshot,
    firstTopics,
    firstAlpha = [],
  }: { seeds?: SeedTerm[]; snapshot?: Handle } & LdaStart = {},
): Promise<TopicFit> {
  if (tagEta !== undefined && bags.split < 0) {
    throw new ShelfwiseError(
      "invalid-option",
      'The option "tagEta" needs tags as a channel of their own, as in "mm-lda" and "mm-ctr". Leave it out.',
    );
  }
  reserveLda(run, bags, topics);
  const priors = { alpha: alpha ?? 0, eta: [eta, tagEta ?? eta] };
  const settings = { topics, sweeps: iterations, ...priors, seeds, firstTopics, firstAlpha };
  const trained = await run.task("trainLda", bags, settings, snapshot);
  return { ...trained, options: { iterations, alpha, eta, ...(tagEta && { tagEta }) } };
}

export async function fitNmf(
  run: Run,
  bags: Bags,
  topics: number,
  { iterations = NMF_ITERATIONS }: SamplerOptions,
  { termTopics }: { termTopics?: SparseMatrix } = {},
): Promise<TopicFit> {
  reserveNmf(run, bags, topics);
  const trained = await run.task("trainNmf", bags, topics, iterations, termTopics);
  return { ...trained, options: { iterations } };
}
