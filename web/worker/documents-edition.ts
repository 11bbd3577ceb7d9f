import { clusterDocuments, trainClusters } from "../models/clustering/train.js";
import { trainTopics } from "../models/topics/train.js";
import type { Edition } from "./edition.js";

/** For a page that only trains topics and clusters. */
export const documentsEdition = {
  operations: { trainTopics, clusterDocuments, trainClusters },
  wasmUrl: (build) =>
    build === "threads"
      ? new URL("./shelfwise-documents-threads.wasm", import.meta.url)
      : new URL("./shelfwise-documents-single.wasm", import.meta.url),
} satisfies Edition;
