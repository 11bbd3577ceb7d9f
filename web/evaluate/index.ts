export type { FoldOptions, Split, SplitOptions, TestCase } from "./cases.js";
export * from "./cluster-metrics.js";
export * from "./compare-clusterings.js";
export * from "./compare-recommenders.js";
export {
  type TrialOptions,
  historyTrials,
  splitInMatrix,
  splitOutOfMatrix,
} from "./content-protocols.js";
export type { SplitName } from "./protocols.js";
export * from "./related.js";
export { type Estimate, hitAt, ndcgAt, recallAt } from "./ranking-metrics.js";
export {
  type Evaluation,
  type EvaluationOptions,
  type RankingScores,
  evaluateRecommender,
  evaluateTrials,
} from "./recommenders.js";
export * from "./splits.js";
export * from "./time-splits.js";
export type { Verdict } from "./verdict.js";
