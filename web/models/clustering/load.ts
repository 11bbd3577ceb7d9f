import type { ClusterReport } from "../../contract/clustering.js";
import type { ModelLoader } from "../stored-model.js";
import { stateOf } from "./file.js";
import { StoredClusters } from "./stored.js";

export const loadClusters: ModelLoader = async (run, part, report) =>
  new StoredClusters(report as ClusterReport, await stateOf(run, part));
