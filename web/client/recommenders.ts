import { copyVector, costOfDocument, uploadDocuments } from "../contract/documents.js";
import { uploadInteractions } from "../contract/interactions.js";
import { copyFields, copyIds, copyQuery, costOfQuery } from "../contract/query.js";
import type {
  CountOptions,
  Explanation,
  FilterOptions,
  ImportOptions,
  ImportedFactors,
  Interest,
  ItemFields,
  Query,
  RecommendOptions,
  Recommendation,
  RecommenderData,
} from "../contract/recommenders.js";
import { uploadRows } from "../contract/upload.js";
import { ShelfwiseError } from "../core/errors.js";
import { checkId } from "../core/ids.js";
import { checkLimit } from "../core/limits.js";
import { invalidInput, isRecord, listOf } from "../core/lists.js";
import type { DocumentObject, Id, RunOptions } from "../core/types.js";
import type {
  RecommenderMethod,
  RecommenderOptions,
  RecommenderReport,
} from "../models/recommenders/registry.js";
import type { StoredRecommender } from "../models/recommenders/train/stored.js";
import { onlyRunOptions, splitOptions } from "./calls.js";
import { Model, RemoteModel } from "./model.js";

export type * from "../contract/recommenders.js";
export type { RecommenderMethod, RecommenderOptions, RecommenderReport };

/** Ranks a catalogue for any history, with no retraining. */
export class Recommender extends Model<StoredRecommender> {
  readonly kind = "recommender";

  /** Whether it takes documents, in `addItems` and in a history. */
  get readsContent(): boolean {
    return this.remote.summary.readsContent;
  }

  /** The best items for a history or a training user, best first. */
  async recommend(query: Query, options?: RecommendOptions): Promise<Recommendation[]> {
    const [run, rest] = splitOptions(options, "recommend");
    return (await this.remote.call("recommend", [[copyQuery(query)], rest], run))[0];
  }

  /** `recommend` for many queries in one call, on all threads. Each gets the answer it would alone. */
  async recommendMany(
    queries: Iterable<Query>,
    options?: RecommendOptions,
  ): Promise<Recommendation[][]> {
    const [run, rest] = splitOptions(options, "recommendMany");
    const rows = listOf(queries, "queries", (count) => checkLimit("users", count, "queries"));
    const upload = uploadRows(rows, (row, i) => copyQuery(row, `queries[${i}].`), costOfQuery);
    return this.remote.call("recommend", [upload, rest], run);
  }

  /** The items most like this one. Scores are cosines, so a cut-off has a meaning. */
  async similar(item: Id, options?: FilterOptions): Promise<Recommendation[]> {
    const [run, rest] = splitOptions(options, "similar");
    return this.remote.call("similar", [checkId(item, "The item"), rest], run);
  }

  /** What is popular now, or of all time where the log has no times. A score is a share of the top item's. */
  async trending(options?: FilterOptions): Promise<Recommendation[]> {
    const [run, rest] = splitOptions(options, "trending");
    return this.remote.call("trending", [rest], run);
  }

  /** The history items, topics, words and tags behind an item's score. */
  async explain(query: Query, item: Id, options?: CountOptions): Promise<Explanation> {
    const [run, rest] = splitOptions(options, "explain");
    return this.remote.call("explain", [copyQuery(query), checkId(item, "The item"), rest], run);
  }

  /** A reader's top topics, each with its words and tags. For methods that have topics. */
  async interests(query: Query, options?: CountOptions): Promise<Interest[]> {
    const [run, rest] = splitOptions(options, "interests");
    return this.remote.call("interests", [copyQuery(query), rest], run);
  }

  /** The catalogue's ids, in order. */
  items(): Promise<Id[]> {
    return this.remote.call("items", []);
  }

  /** Adds documents, or replaces those with the same ids. For methods that read content. */
  async addItems(documents: Iterable<DocumentObject>, options?: RunOptions): Promise<void> {
    const upload = uploadDocuments(documents);
    await this.remote.change("addItems", [upload], onlyRunOptions(options, "addItems"));
  }

  /** Changes items' fields and groups, and leaves their content alone. An unknown id is an error, and changes nothing. */
  async setFields(items: Iterable<ItemFields>): Promise<void> {
    const rows = listOf(items, "items", (count) => checkLimit("items", count, "items"));
    const upload = uploadRows(rows, (row, i) => copyFields(row, `items[${i}]`), costOfDocument);
    await this.remote.change("setFields", [upload]);
  }

  /** Removes items for good. Unknown ids are skipped. */
  async removeItems(ids: Iterable<Id>): Promise<void> {
    await this.remote.changeInBatch("removeItems", copyIds(ids, "ids"));
  }
}

/** Trains a recommender on a log of interactions, on a catalogue of documents, or on both. */
export async function trainRecommender(
  data: RecommenderData,
  options?: RecommenderOptions,
): Promise<Recommender> {
  const [run, rest] = splitOptions(options, "trainRecommender");
  if (!isRecord(data)) throw invalidInput("The data", "an object: { interactions, items }", data);
  const stray = Object.keys(data).find((field) => field !== "interactions" && field !== "items");
  if (stray !== undefined) {
    throw new ShelfwiseError(
      "invalid-input",
      `The data has no field "${stray}". Give { interactions, items }; options go in the next argument.`,
    );
  }
  const interactions = uploadInteractions(data.interactions ?? []);
  const items = uploadDocuments(data.items ?? [], "items");
  return new Recommender(
    await RemoteModel.create("trainRecommender", [interactions, items, rest], run),
  );
}

/** Serves item factors from Spark MLlib's implicit ALS. A history is folded in with Spark's own objective. */
export async function importFactors(
  model: ImportedFactors,
  options: ImportOptions,
): Promise<Recommender> {
  const [run, rest] = splitOptions(options, "importFactors");
  if (!isRecord(model)) throw invalidInput("The model", "an object: { items, factors }", model);
  const ids = copyIds(model.items, "items");
  const rows = listOf(model.factors, "factors", (count) => checkLimit("items", count, "items"));
  if (rows.length !== ids.length) {
    throw new ShelfwiseError(
      "invalid-input",
      `There are ${ids.length} items and ${rows.length} rows of factors. Give one row for each item.`,
    );
  }
  const copy = (row: unknown, i: number) => ({
    id: ids[i],
    vector: copyVector(row, `factors[${i}]`),
  });
  const upload = uploadRows(rows, copy, costOfDocument);
  return new Recommender(await RemoteModel.create("importFactors", [upload, rest], run));
}
