import type { ModelLoader } from "../../stored-model.js";
import type { RecommenderReport } from "../registry.js";
import { loadState } from "./state.js";
import { StoredRecommender } from "./stored.js";

export const loadRecommender: ModelLoader = async (run, part, report, version) =>
  new StoredRecommender(report as RecommenderReport, await loadState(run, part, version));
