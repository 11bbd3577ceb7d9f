import { type CheckedDocument, vectorLength, vectorMatrix } from "../../contract/documents.js";
import type { Matrix } from "../../core/arrays.js";
import { ShelfwiseError } from "../../core/errors.js";
import type { Bags } from "../../wasm/bindings.js";
import type { Handle } from "../../wasm/module.js";
import type { Run } from "../../wasm/run.js";
import { type FeatureSpace, type LearntText, learnBags, learnText } from "../text/index.js";
import type { Settings } from "./options.js";

/** Documents made ready to cluster. */
export interface Collection {
  /** With vectors, the text serves only for labels. */
  space: FeatureSpace;
  bags: Bags;
  /** The words and tags that labels are drawn from. */
  readable: Pick<LearntText, "corpus" | "vocabulary">;
  vectors?: Matrix;
  /** The distinct documents that have something to go on. */
  points: Handle;
  /** Each document's point, or −1. */
  pointOf: Int32Array;
  /** Each point's first document. */
  firstDocuments: Int32Array;
  /** The length of a point, and the memory that the points take. */
  width: number;
  bytes: number;
}

function vectorsOf(documents: CheckedDocument[]): Matrix {
  const length = vectorLength(documents);
  if (length > 0 || documents.length === 0) return vectorMatrix(documents, length);
  throw new ShelfwiseError(
    "invalid-input",
    '"features" is "vectors", and no document has a vector. Add them, or leave out "features".',
  );
}

export async function collect(
  run: Run,
  documents: CheckedDocument[],
  { features, tagWeight, text }: Settings,
): Promise<Collection> {
  const vectors = features === "vectors" ? vectorsOf(documents) : undefined;
  const textFeatures = features === "vectors" ? "words" : features;
  const { space, corpus, bags } = await learnBags(run, documents, {
    features: textFeatures,
    tagWeight,
    text,
  });
  const readable = text.pairs
    ? await learnText(run, documents, { ...text, pairs: false })
    : { corpus, vocabulary: space.vocabulary };
  const { counts } = bags;
  const bytes = vectors ? 4 * vectors.values.length : 8 * counts.indices.length;
  run.reserve(4 * bytes, "Clustering these documents", "Use a sample, and `assign` the rest.");
  const points = vectors ? run.call("pointsOfVectors", vectors) : run.call("pointsOfCounts", bags);
  return {
    space,
    bags,
    readable,
    vectors,
    points,
    pointOf: run.call("pointOfDocuments", points),
    firstDocuments: run.call("firstDocuments", points),
    width: (vectors ?? counts).columns,
    bytes,
  };
}
