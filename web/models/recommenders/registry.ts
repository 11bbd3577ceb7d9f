import type * as v from "valibot";
import type { CommonRecommenderOptions, TrainingCounts } from "../../contract/recommenders.js";
import { collaborativeAuto } from "./auto/collaborative.js";
import { contentAuto } from "./auto/content.js";
import { hybridAuto } from "./auto/hybrid.js";
import { withOrder } from "./auto/order.js";
import { BLEND, loadBlend } from "./base/blend.js";
import type { Method } from "./base/method.js";
import type { ScorerLoader } from "./base/scorer.js";
import { SUBSET, loadSubset } from "./base/subset.js";
import { NAMED_METHODS } from "./methods/index.js";

const ROWS = [
  withOrder(collaborativeAuto),
  contentAuto,
  withOrder(hybridAuto),
  ...NAMED_METHODS,
] as const;
type Row = (typeof ROWS)[number];

export type RecommenderMethod = Row["name"];

type OptionsOfRow<R> =
  R extends Method<infer Name, infer Entries>
    ? (Name extends "auto" ? { method?: Name } : { method: Name }) &
        v.InferInput<v.ObjectSchema<Entries, undefined>>
    : never;

/** A method's name with its own options. */
export type MethodOptions = OptionsOfRow<Row>;

export const METHODS: readonly Method[] = ROWS;

export const METHOD_NAMES = [...new Set(ROWS.map(({ name }) => name))];

/** By the name under which a scorer is saved. */
export const LOADERS = new Map<string, ScorerLoader>([
  [BLEND, loadBlend],
  [SUBSET, loadSubset],
  ...METHODS.flatMap(({ loaders = {} }) => Object.entries(loaders)),
]);

/** A method, its own options, and those that every method takes. */
export type RecommenderOptions = CommonRecommenderOptions & MethodOptions;

export interface RecommenderReport extends TrainingCounts {
  /** The method that was trained: after `auto`, its choice. */
  method: RecommenderMethod;
  /** Given to `trainRecommender` with the same data, they repeat the run without any search. */
  options: RecommenderOptions;
}
