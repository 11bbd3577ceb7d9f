import type { ModelKind } from "../core/model.js";
import { openModel } from "../format/model-file.js";
import { loadClusters } from "../models/clustering/load.js";
import { clusterDocuments, trainClusters } from "../models/clustering/train.js";
import { importFactors } from "../models/recommenders/train/import-factors.js";
import { loadRecommender } from "../models/recommenders/train/load.js";
import { trainRecommender } from "../models/recommenders/train/train.js";
import type { ModelLoader, StoredModel } from "../models/stored-model.js";
import { loadTopics } from "../models/topics/stored.js";
import { trainTopics } from "../models/topics/train.js";
import type { Run } from "../wasm/run.js";
import type { Edition } from "./edition.js";

const loaders: Record<ModelKind, ModelLoader> = {
  topics: loadTopics,
  clusters: loadClusters,
  recommender: loadRecommender,
};

const operations = {
  trainTopics,
  clusterDocuments,
  trainClusters,
  trainRecommender,
  importFactors,
  async loadModel(run: Run, bytes: Uint8Array, wanted?: ModelKind): Promise<StoredModel> {
    const { kind, part, report, version, values } = openModel(bytes, wanted);
    // The loader's arguments, the model, and what it derives from them.
    run.reserve(3 * 4 * values, "Loading this model", "Dispose of other models first.");
    return loaders[kind](run, part, report, version);
  },
};

export const wholeEdition: Edition = {
  operations,
  wasmUrl: (build) =>
    build === "threads"
      ? new URL("./shelfwise-threads.wasm", import.meta.url)
      : new URL("./shelfwise-single.wasm", import.meta.url),
};

export type Operations = typeof operations;
