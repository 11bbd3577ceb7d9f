// From documents to the points that are clustered.
import { type CheckedDocument, vectorLength, vectorMatrix } from "../../contract/documents.js";
import type { TextReport } from "../../contract/text.js";
import { ShelfwiseError } from "../../core/errors.js";
import type { Bags, Documents } from "../../wasm/bindings.js";
import type { Handle } from "../../wasm/module.js";
import type { Run } from "../../wasm/run.js";
import {
  type Corpus,
  type FeatureSpace,
  type Training,
  bagsOf,
  encodeText,
  hasTags,
  learnBags,
} from "../text/index.js";
import type { Settings } from "./options.js";

/** How a model reads documents: by their terms, by vectors of this length, or both. */
export interface Reader {
  space?: FeatureSpace;
  dimensions: number;
}

/** Documents made ready to cluster. */
export interface Collection {
  documents: CheckedDocument[];
  reader: Reader;
  /** The text, which with vectors alone serves only for labels and seeds. */
  space: FeatureSpace;
  corpus: Corpus;
  bags: Bags;
  training: Training;
  text: TextReport;
  /** Only where there are both terms and vectors. */
  vectorShare?: number;
  /** The distinct documents that have something to go on. */
  points: Handle;
  /** Each document's point, or −1. */
  pointOf: Int32Array;
  /** Each point's first document. */
  firstDocuments: Int32Array;
  /** The columns and entries of the points' terms, and the memory that the points take. */
  terms: number;
  entries: number;
  bytes: number;
}

function dimensionsOf(documents: CheckedDocument[], { features }: Settings): number {
  if (!features.endsWith("vectors")) return 0;
  const length = vectorLength(documents);
  if (length > 0 || documents.length === 0) return length;
  throw new ShelfwiseError(
    "invalid-input",
    `"features" is "${features}", and no document has a vector. Add them, or leave out "features".`,
  );
}

function rowsOf(
  documents: CheckedDocument[],
  dimensions: number,
  text?: { bags: Bags; corpus: Corpus },
): Documents {
  const rows = documents.length;
  const [offsets, indices, values] = [
    new Int32Array(rows + 1),
    new Int32Array(),
    new Float32Array(),
  ];
  return {
    ...(text?.bags ?? { counts: { rows, columns: 0, offsets, indices, values }, split: -1 }),
    unknown: text?.corpus.unknown ?? new Int32Array(rows),
    vectors: vectorMatrix(documents, dimensions),
  };
}

const bytesOf = (rows: number, entries: number, dimensions: number) =>
  8 * entries + rows * (4 * dimensions + 24);

/** Documents that a model was not trained on, for as many `centres`. */
export async function readRows(
  run: Run,
  { space, dimensions }: Reader,
  documents: CheckedDocument[],
  centres: number,
): Promise<Documents> {
  if (dimensions > 0) vectorLength(documents, "documents", dimensions);
  const corpus = space && (await encodeText(run, space.vocabulary, documents));
  const bags = corpus && (await bagsOf(run, space, corpus));
  const { indices = [], columns = 0 } = bags?.counts ?? {};
  const sums = 12 * (Math.min(columns, indices.length) + dimensions) * (centres + 4);
  const bytes = 6 * bytesOf(documents.length, indices.length, dimensions) + sums;
  run.reserve(bytes, "Placing these documents", "Give fewer at a time.");
  return rowsOf(documents, dimensions, bags && { bags, corpus });
}

/** `vectorShare` is that of an earlier model, where there is one. */
export async function collect(
  run: Run,
  documents: CheckedDocument[],
  settings: Settings,
  vectorShare?: number,
): Promise<Collection> {
  const { features, tagWeight, text, method } = settings;
  const dimensions = dimensionsOf(documents, settings);
  const reserve = (bytes: number) =>
    run.reserve(5 * bytes, "Clustering these documents", "Use a sample, and `assign` the rest.");
  reserve(bytesOf(documents.length, 0, dimensions));
  const allText = hasTags(documents) ? "words+tags" : "words";
  const learnt = await learnBags(run, documents, {
    features: features === "vectors" || features === "text+vectors" ? allText : features,
    tagWeight,
    text,
  });
  const { space, corpus, bags, training, report } = learnt;
  const readsText = features !== "vectors";
  const [terms, entries] = readsText ? [bags.counts.columns, bags.counts.indices.length] : [0, 0];
  const bytes = bytesOf(documents.length, entries, dimensions);
  reserve(bytes);

  const rows = rowsOf(documents, dimensions, readsText ? learnt : undefined);
  const copyOf = training.rowOf.map((row) => training.documents[row]);
  // The heights of a tree of vectors are those of the vectors as they are given.
  const centres = method !== "agglomerative" || readsText;
  const pointsAt = (share: number) => run.call("makePoints", rows, copyOf, centres, share);
  let share = terms > 0 && dimensions > 0 ? (vectorShare ?? 0) : undefined;
  if (share === 0) {
    const survey = run.call(
      "surveyBytes",
      Math.min(documents.length, 3000),
      entries,
      terms,
      dimensions,
      16,
    );
    reserve(bytes + survey / 2);
    const even = pointsAt(0.5);
    share = await run.during({ phase: "weighing", done: 0, total: 1 }, () =>
      run.task("weighVectors", even),
    );
    run.report({ phase: "weighing", done: 1, total: 1 });
    run.free([even]);
  }
  const points = pointsAt(share ?? 0);
  return {
    ...{ documents, space, corpus, bags, training, points, terms, entries, bytes },
    reader: { space: readsText ? space : undefined, dimensions },
    text: report,
    vectorShare: share,
    pointOf: run.call("pointOfDocuments", points),
    firstDocuments: run.call("firstDocuments", points),
  };
}
