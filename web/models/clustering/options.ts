import * as v from "valibot";
import type { ClusterMethod, Features } from "../../contract/clustering.js";
import { type CheckedDocument, hasContent } from "../../contract/documents.js";
import { TEXT_FEATURES } from "../../contract/text.js";
import { ShelfwiseError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { oneOf, optionsOf, parseOptions, whole } from "../../core/options.js";
import { areMostlyUnspaced } from "../../text/characters.js";
import { tagWeightOption, textOptions } from "../../text/index.js";
import { hasTags } from "../text/terms.js";
import { iterationsOption, samplerOptions } from "../topics/methods.js";
import { checkSeedCount, seedsOption } from "../topics/seeds.js";
import { featuresFor } from "../topics/train.js";

/** In the order of `Linkage` in cpp/clustering/merges.h. */
export const LINKAGES = ["ward", "average", "complete", "single"] as const;

const count = whole(1, LIMITS.clusters);
const method = v.optional(
  oneOf(["auto", "k-means", "agglomerative", "nmf", "lda", "mm-lda"]),
  "auto",
);
const common = {
  method,
  clusters: v.optional(
    v.custom<number | { max: number }>(
      (given) => v.is(count, given) || v.is(v.strictObject({ max: count }), given),
      `a whole number from 1 to ${LIMITS.clusters}, or { max }`,
    ),
  ),
  features: v.optional(oneOf([...TEXT_FEATURES, "vectors", "text+vectors"])),
  tagWeight: tagWeightOption,
  text: textOptions,
  query: v.optional(v.string("a string")),
  seeds: seedsOption,
};
/** `kLargestRank` in cpp/factorization/truncated_svd.h bounds it. */
const dimensions = v.optional(whole(0, 256));
const restarts = v.optional(whole(1, 1000));
const linkage = v.optional(oneOf(LINKAGES));

const OWN = {
  auto: { restarts },
  "k-means": { dimensions, restarts, iterations: iterationsOption },
  agglomerative: { dimensions, linkage },
  nmf: { iterations: iterationsOption },
  lda: samplerOptions,
  "mm-lda": samplerOptions,
};

export const CLUSTER_METHODS = Object.keys(OWN);

/** The options that a method takes, or nothing for an unknown method. */
export const clusterOptionNames = (name: string) =>
  Object.hasOwn(OWN, name)
    ? Object.keys({ ...common, ...OWN[name as keyof typeof OWN] })
    : undefined;

type Entries = typeof common &
  (typeof OWN)["k-means"] &
  (typeof OWN)["agglomerative"] &
  typeof samplerOptions;
export type Settings = v.InferOutput<v.ObjectSchema<Entries, undefined>> & { features: Features };

function featuresOf(name: ClusterMethod, documents: CheckedDocument[], given?: Features): Features {
  if (name === "nmf" || name === "lda" || name === "mm-lda") {
    if (given !== "vectors" && given !== "text+vectors") return featuresFor(name, documents, given);
    throw new ShelfwiseError(
      "invalid-option",
      `"${name}" counts terms, so "features" cannot be "${given}". Use "auto", "k-means" or "agglomerative".`,
    );
  }
  if (given) return given;
  if (documents.some(({ vector }) => vector)) {
    const hasText = documents.some((document) => hasContent({ ...document, vector: undefined }));
    return hasText ? "text+vectors" : "vectors";
  }
  return hasTags(documents) ? "words+tags" : "words";
}

export function settle(documents: CheckedDocument[], options: unknown, owner: string): Settings {
  const name = parseOptions(v.object({ method }), options, owner).method;
  const schema = optionsOf({ ...common, ...OWN[name] } as Entries);
  const given = parseOptions(schema, options, `"${name}"`);
  const { clusters = LIMITS.clusters } = given;
  checkSeedCount(given.seeds, typeof clusters === "number" ? clusters : clusters.max, "clusters");
  const features = featuresOf(name, documents, given.features);
  // Pairs keep the endings and punctuation that tell kinds of text apart, and are the same in every engine.
  const suitsPairs =
    ["auto", "k-means", "agglomerative"].includes(name) &&
    features !== "vectors" &&
    features !== "tags" &&
    areMostlyUnspaced(documents.map(({ text = "", tokens }) => (tokens?.length ? "" : text)));
  return { ...given, features, text: { ...given.text, pairs: given.text.pairs ?? suitsPairs } };
}
