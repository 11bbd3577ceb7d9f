import type { ModelLoader } from "../stored-model.js";
import { Catalogue } from "./catalogue.js";
import { loadScorer } from "./scorer-file.js";
import { StoredRecommender } from "./stored.js";
import { loadLog } from "./user-log.js";

export const loadRecommender: ModelLoader = async (run, part, report) => {
  const catalogue = Catalogue.load(part.part("catalogue"));
  const scorer = await loadScorer(run, part.part("scorer"), catalogue.size);
  const log = part.has("users") ? loadLog(run, part.part("users"), catalogue.size) : undefined;
  return new StoredRecommender(report as StoredRecommender["report"], catalogue, scorer, log);
};
