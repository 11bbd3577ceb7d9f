import {
  copyDocument,
  copyVector,
  costOfDocument,
  uploadDocuments,
} from "../contract/documents.js";
import { uploadInteractions } from "../contract/interactions.js";
import { copyFields, copyIds, copyQuery, costOfQuery } from "../contract/query.js";
import type {
  CatalogueTopic,
  CountOptions,
  DuplicateOptions,
  Explanation,
  FilterOptions,
  ImportOptions,
  ImportedFactors,
  Interest,
  ItemFields,
  PublishOptions,
  Query,
  RecommendOptions,
  Recommendation,
  RecommenderData,
  SearchOptions,
  SimilarOptions,
  SyncResult,
} from "../contract/recommenders.js";
import type { TopicListOptions } from "../contract/topics.js";
import { uploadRows } from "../contract/upload.js";
import { ShelfwiseError } from "../core/errors.js";
import { checkId } from "../core/ids.js";
import { checkLimit } from "../core/limits.js";
import { invalidInput, isRecord, listOf } from "../core/lists.js";
import type { DocumentInput, DocumentObject, Id, RunOptions, WeightedTerm } from "../core/types.js";
import type {
  RecommenderMethod,
  RecommenderOptions,
  RecommenderReport,
} from "../models/recommenders/registry.js";
import type { StoredRecommender } from "../models/recommenders/train/stored.js";
import { onlyRunOptions, splitOptions } from "./calls.js";
import { Model } from "./model.js";
import { WholeModel } from "./whole-engine.js";

export type * from "../contract/recommenders.js";
export type { RecommenderMethod, RecommenderOptions, RecommenderReport };

const LONGEST_SEARCH = 1000;

/** Ranks a catalogue for any history, with no retraining. */
export class Recommender extends Model<StoredRecommender> {
  readonly kind = "recommender";

  /** Whether it takes documents, and has `search`, `sync` and the other calls that need them. */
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

  /** The items most like an item, or like a document such as a draft. Scores run from −1 to 1, and are near 0 for unrelated items. */
  async similar(to: Id | DocumentObject, options?: SimilarOptions): Promise<Recommendation[]> {
    const [run, rest] = splitOptions(options, "similar");
    const subject = isRecord(to) ? copyDocument(to, "The document") : [checkId(to, "The item")];
    return (await this.remote.call("similar", [subject, rest], run))[0];
  }

  /** `similar` for many items in one call, on all threads. */
  async similarMany(items: Iterable<Id>, options?: SimilarOptions): Promise<Recommendation[][]> {
    const [run, rest] = splitOptions(options, "similarMany");
    return this.remote.call("similar", [copyIds(items, "items"), rest], run);
  }

  /** The items that have the words of `text`, with titles and exact matches first. There is never a fallback. */
  async search(text: string, options?: SearchOptions): Promise<Recommendation[]> {
    const [run, rest] = splitOptions(options, "search");
    if (typeof text !== "string") throw invalidInput("The text to search for", "a string", text);
    if (text.length > LONGEST_SEARCH) {
      throw new ShelfwiseError(
        "invalid-input",
        `A search takes up to ${LONGEST_SEARCH} characters, not ${text.length}. For a whole document, use similar({ text }).`,
      );
    }
    return this.remote.call("search", [text, rest], run);
  }

  /** The catalogue's tags that fit a document and that it lacks, 5 by default. A string is a text, and `{ id }` an item. */
  async suggestTags(document: DocumentInput, options?: CountOptions): Promise<WeightedTerm[]> {
    const [run, rest] = splitOptions(options, "suggestTags");
    return this.remote.call("suggestTags", [copyDocument(document, "The document"), rest], run);
  }

  /** Groups of items whose texts are exact or near copies, in catalogue order. */
  async duplicates(options?: DuplicateOptions): Promise<Id[][]> {
    const [run, rest] = splitOptions(options, "duplicates");
    return this.remote.call("duplicates", [rest], run);
  }

  /** The topics that `interests` and `explain` refer to, in order. For methods that have topics. */
  async topics(options?: TopicListOptions): Promise<CatalogueTopic[]> {
    const [run, rest] = splitOptions(options, "topics");
    return this.remote.call("topics", [rest], run);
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

  /** A small file for `loadRanker` in shelfwise/rank. It holds no user, vocabulary or text. */
  async publish(options?: PublishOptions): Promise<Uint8Array<ArrayBuffer>> {
    const [run, rest] = splitOptions(options, "publish");
    return this.remote.call("publish", [rest], run);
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

  /** Adds, replaces and removes items until they are just these documents. Only what changed is read. */
  async sync(documents: Iterable<DocumentObject>, options?: RunOptions): Promise<SyncResult> {
    return this.remote.change(
      "sync",
      [uploadDocuments(documents)],
      onlyRunOptions(options, "sync"),
    );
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
  const items = data.items == null ? undefined : uploadDocuments(data.items, "items");
  return new Recommender(
    await WholeModel.create("trainRecommender", [interactions, items, rest], run),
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
  return new Recommender(await WholeModel.create("importFactors", [upload, rest], run));
}
