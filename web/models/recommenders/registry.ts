import type * as v from "valibot";
import type { CommonRecommenderOptions, TrainingCounts } from "../../contract/recommenders.js";
import { autoMethods } from "./auto/methods.js";
import { contentMethods } from "./content/methods.js";
import { linearMethods } from "./linear/methods.js";
import type { Method } from "./method.js";
import { neuralMethods } from "./neural/methods.js";
import { popularity } from "./popularity.js";

type Row =
  | typeof popularity
  | (
      typeof neuralMethods | typeof linearMethods | typeof autoMethods | typeof contentMethods
    )[number];

export type RecommenderMethod = Row["name"];

type OptionsOfRow<R> =
  R extends Method<infer Name, infer Entries>
    ? (Name extends "auto" ? { method?: Name } : { method: Name }) &
        v.InferInput<v.ObjectSchema<Entries, undefined>>
    : never;

/** A method's name with its own options. */
export type MethodOptions = OptionsOfRow<Row>;

/** Every method. A function, since methods that combine others import this file in turn. */
export function methods(): Method[] {
  return [...autoMethods, popularity, ...neuralMethods, ...linearMethods, ...contentMethods];
}

export function methodNames(): RecommenderMethod[] {
  return [...new Set(methods().map(({ name }) => name as RecommenderMethod))];
}

/** A method, its own options, and those that every method takes. */
export type RecommenderOptions = CommonRecommenderOptions & MethodOptions;

export interface RecommenderReport extends TrainingCounts {
  /** The method that was trained: after `auto`, its choice. */
  method: RecommenderMethod;
  /** Given to `trainRecommender` with the same data, they repeat the run without any search. */
  options: RecommenderOptions;
}
