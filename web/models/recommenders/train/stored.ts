import * as v from "valibot";
import {
  type CheckedDocument,
  requireContent,
  warnOfIgnored,
} from "../../../contract/documents.js";
import type { CheckedFields, CheckedQuery } from "../../../contract/query.js";
import type {
  CatalogueTopic,
  Explanation,
  Interest,
  Recommendation,
  SyncResult,
} from "../../../contract/recommenders.js";
import { ShelfwiseError, describe } from "../../../core/errors.js";
import { isId } from "../../../core/ids.js";
import { checkLimit } from "../../../core/limits.js";
import { between, oneOf, optionsOf, parseOptions, resultCount } from "../../../core/options.js";
import type { Id, WeightedTerm } from "../../../core/types.js";
import type { Part } from "../../../format/parts.js";
import type { Filter } from "../../../wasm/bindings.js";
import type { Run } from "../../../wasm/run.js";
import { StoredModel } from "../../stored-model.js";
import { REMOVED } from "../base/catalogue.js";
import type { Scorer, ScorerContent } from "../base/scorer.js";
import type { RecommenderReport } from "../registry.js";
import { type Change, changeItems } from "./changes.js";
import { ListMaker, filterOptions } from "./lists.js";
import { publish } from "./publish.js";
import { type IndexedQuery, dislikesOf, historiesOf, indexQuery } from "./queries.js";
import { type RecommenderState, nativeFor, saveState } from "./state.js";

const { count } = filterOptions.entries;
const flag = v.optional(v.boolean("true or false"), false);
const diversity = v.optional(between(0, 1), 0);
const countOptions = optionsOf({ count });
const recommendOptions = optionsOf({ ...filterOptions.entries, includeHistory: flag, diversity });
const similarOptions = optionsOf({
  ...filterOptions.entries,
  diversity,
  by: v.optional(oneOf(["log", "content"])),
});
const searchOptions = optionsOf({ ...filterOptions.entries, prefix: flag });
const topicOptions = optionsOf({ count, relevance: v.optional(between(0, 1), 1) });
const tagOptions = optionsOf({ count: resultCount(5) });
const duplicateOptions = optionsOf({ threshold: v.optional(between(0.1, 1), 0.8) });

/** The prior of a catalogue that a query's documents follow. They are never returned. */
function priorWith({ prior }: ListMaker, documents: number): Float32Array {
  const longer = new Float32Array(prior.length + documents).fill(REMOVED, prior.length);
  longer.set(prior);
  return longer;
}

/** What every recommender does, whatever its method. */
export class StoredRecommender extends StoredModel {
  readonly kind = "recommender";

  constructor(
    readonly report: RecommenderReport,
    private readonly state: RecommenderState,
  ) {
    super();
  }

  handles() {
    const { scorer, sequence } = this.state;
    return [...scorer.handles, ...(sequence?.handles ?? [])];
  }

  override summary() {
    return { readsContent: this.state.scorer.content !== undefined };
  }

  toPart(run: Run, { users }: { users: boolean }): Part {
    return saveState(run, this.state, users);
  }

  publish(run: Run, options: unknown): Promise<Uint8Array<ArrayBuffer>> {
    return publish(run, this.state, this.report, options);
  }

  items(_run: Run): Id[] {
    return this.state.catalogue.ids();
  }

  async recommend(
    run: Run,
    queries: CheckedQuery[],
    options: unknown,
  ): Promise<Recommendation[][]> {
    const settings = parseOptions(recommendOptions, options, "recommend");
    const { includeHistory, diversity } = settings;
    const lists = new ListMaker(this.state.catalogue, settings);
    checkLimit("results", lists.count * queries.length, "recommendations in one call");
    const indexed = queries.map((query) => indexQuery(this.state, query));

    // A query with documents needs a scorer of its own, and one with low ratings a filter.
    const isAlone = ({ documents, ratedLow }: IndexedQuery) =>
      documents.length + ratedLow.length > 0;
    const batches = [
      ...indexed.filter(isAlone).map((query) => [query]),
      ...[false, true].map((ordered) =>
        indexed.filter((query) => !isAlone(query) && query.ordered === ordered),
      ),
    ].filter((batch) => batch.length > 0);

    const results = new Map<IndexedQuery, Recommendation[]>();
    for (const batch of batches) {
      const [first] = batch;
      const scorer = await this.#scorerFor(run, first.documents);
      const native = nativeFor(run, { ...this.state, scorer }, first.ordered);
      const prior = priorWith(lists, first.documents.length);
      for (const item of first.ratedLow) prior[item] = REMOVED;
      const rank = (some: IndexedQuery[], filter: Filter) => {
        const [histories, dislikes] = [
          historiesOf(run, some, prior.length),
          dislikesOf(run, some, prior.length),
        ];
        return run.task(
          "rank",
          native,
          prior,
          { histories, dislikes, includeHistory, diversity },
          filter,
        );
      };
      const rankings = await rank(batch, lists.filter);
      for (const [index, query] of batch.entries()) {
        results.set(
          query,
          await lists.finish(async (filter) => (await rank([query], filter))[0], rankings[index]),
        );
      }
      run.free();
    }
    return indexed.map((query) => results.get(query) ?? []);
  }

  /** Either ids, or one document. */
  async similar(
    run: Run,
    to: Id[] | CheckedDocument,
    options: unknown,
  ): Promise<Recommendation[][]> {
    const { by, diversity, ...filters } = parseOptions(similarOptions, options, "similar");
    const { catalogue } = this.state;
    const { items, documents, own } = Array.isArray(to)
      ? { items: to.map((id) => this.#indexOf(id)), documents: [], own: [] }
      : this.#subjectOf(to);
    const lists = new ListMaker(catalogue, filters);
    checkLimit("results", lists.count * items.length, "similar items in one call");
    if (by === "log" && documents.length > 0) {
      throw new ShelfwiseError(
        "invalid-option",
        'The log knows no document. Leave out "by", or give an id.',
      );
    }
    const scorer = await this.#scorerFor(run, documents);
    if (by === "content") this.#content();
    const native = by && scorer.content ? scorer.content.side(run, by) : scorer.native;
    if (!native) {
      throw new ShelfwiseError(
        "unsupported",
        `This ${describe(this.report.method)} model learnt from no log. Leave out "by", or train on interactions too.`,
      );
    }
    const prior = priorWith(lists, documents.length);
    for (const item of own) prior[item] = REMOVED;
    const rank = (some: number[], filter: Filter) =>
      run.task("rankSimilar", native, prior, some, diversity, filter);
    const results: Recommendation[][] = [];
    for (const [at, ranking] of (await rank(items, lists.filter)).entries()) {
      results.push(
        await lists.finish(async (filter) => (await rank([items[at]], filter))[0], ranking),
      );
    }
    return results;
  }

  search(run: Run, text: string, options: unknown): Promise<Recommendation[]> {
    const { prefix, ...filters } = parseOptions(searchOptions, options, "search");
    const lists = new ListMaker(this.state.catalogue, filters);
    const scores = this.#content().search(run, text, prefix);
    return lists.finish((filter) => run.call("rankMatches", scores, lists.prior, filter));
  }

  async suggestTags(
    run: Run,
    document: CheckedDocument,
    options: unknown,
  ): Promise<WeightedTerm[]> {
    const { count } = parseOptions(tagOptions, options, "suggestTags");
    this.#content();
    const { items, documents, own } = this.#subjectOf(document);
    const content = this.#content(await this.#scorerFor(run, documents));
    const settings = { text: document.text, ignored: own[0], count: Math.min(count, 2 ** 30) };
    return content.suggestTags(run, items[0], settings);
  }

  async duplicates(run: Run, options: unknown): Promise<Id[][]> {
    const { threshold } = parseOptions(duplicateOptions, options, "duplicates");
    const { ids } = this.state.catalogue.table;
    const groups = new Map<number, Id[]>();
    (await this.#content().duplicates(run, threshold)).forEach((first, item) => {
      if (first !== item && !groups.get(first)?.push(ids[item]))
        groups.set(first, [ids[first], ids[item]]);
    });
    return [...groups].sort(([a], [b]) => a - b).map(([, group]) => group);
  }

  topics(run: Run, options: unknown): CatalogueTopic[] {
    const { ids } = this.state.catalogue.table;
    return this.#topical()
      .topics(run, parseOptions(topicOptions, options, "topics"))
      .map((topic) => ({ ...topic, items: topic.items.map((item) => ids[item]) }));
  }

  trending(run: Run, options: unknown): Promise<Recommendation[]> {
    const lists = new ListMaker(
      this.state.catalogue,
      parseOptions(filterOptions, options, "trending"),
    );
    return lists.finish((filter) => run.call("rankPopular", lists.prior, filter));
  }

  async explain(run: Run, query: CheckedQuery, id: Id, options: unknown): Promise<Explanation> {
    const { count } = parseOptions(countOptions, options, "explain");
    const item = this.#indexOf(id);
    const { scorer, histories, history, documents } = await this.#historyOf(run, query);
    if (history.indices.length === 0) return { items: [], topics: [], words: [], tags: [] };
    const weights = await run.task(
      "explainScore",
      nativeFor(run, { ...this.state, scorer }, query.ordered),
      histories,
      item,
    );
    const { size, table } = this.state.catalogue;
    const idOf = (index: number) => (index < size ? table.ids[index] : documents[index - size].id);
    const items = Array.from(history.indices, (index, at) => ({
      item: idOf(index),
      weight: weights[at],
    }));
    const {
      topics = [],
      words = [],
      tags = [],
    } = scorer.content?.explain(run, history, item, count) ?? {};
    const named = (terms: typeof words) =>
      terms.map(({ source, ...term }) => ({ ...term, item: idOf(source) }));
    return {
      items: items.sort((a, b) => b.weight - a.weight).slice(0, count),
      topics,
      words: named(words),
      tags: named(tags),
    };
  }

  async interests(run: Run, query: CheckedQuery, options: unknown): Promise<Interest[]> {
    const { count } = parseOptions(countOptions, options, "interests");
    const { scorer, history } = await this.#historyOf(run, query);
    const content = this.#topical(scorer);
    return history.indices.length === 0 ? [] : content.interests(run, history, count);
  }

  async addItems(run: Run, documents: CheckedDocument[]): Promise<void> {
    await this.#change(run, { documents }, "addItems");
  }

  sync(run: Run, documents: CheckedDocument[]): Promise<SyncResult> {
    const { table, users } = this.state.catalogue;
    const stays = new Uint8Array(users.length);
    for (const item of table.indicesOf(documents.flatMap(({ id }) => id ?? []))) stays[item] = 1;
    const removed = [...users.keys()].filter((item) => !stays[item] && users[item] !== REMOVED);
    return this.#change(run, { documents, removed }, "sync");
  }

  setFields(run: Run, changes: CheckedFields[]): void {
    const { catalogue } = this.state;
    const items = changes.map(({ id }) => this.#indexOf(id));
    changes.forEach(({ fields, group, removed, leavesGroup }, index) => {
      const item = items[index];
      const kept = Object.entries(catalogue.fieldsOf(item) ?? {}).filter(
        ([name]) => removed !== "all" && !removed.includes(name),
      );
      catalogue.setDetails(item, {
        fields: { ...Object.fromEntries(kept), ...fields },
        group: leavesGroup ? undefined : (group ?? catalogue.groupOf(item)),
      });
    });
    warnOfIgnored(changes, run);
  }

  async removeItems(run: Run, ids: Id[]): Promise<void> {
    const { catalogue, scorer } = this.state;
    const removed = [...new Set(catalogue.table.indicesOf(ids))];
    if (scorer.content) await this.#change(run, { removed }, "removeItems");
    else catalogue.remove(removed);
  }

  #change(run: Run, change: Change, call: string): Promise<SyncResult> {
    return changeItems(run, this.state, this.report, this.#content(), change, call);
  }

  #content({ content } = this.state.scorer): ScorerContent {
    if (content) return content;
    throw this.#unsupported(
      "reads no content, so it takes ids and no documents",
      '"auto" or "tf-idf"',
    );
  }

  #topical({ content } = this.state.scorer): ScorerContent {
    if (content?.trainedItems !== undefined) return content;
    throw this.#unsupported("has no topics", '"auto", "topic-clusters" or "mm-ctr"');
  }

  /** A document is a new one, unless it is no more than an id. `own` is the item that has its id. */
  #subjectOf(document: CheckedDocument) {
    const { id, text, tokens, tags, vector } = document;
    const { table, size } = this.state.catalogue;
    if (isId(id) && (text ?? tokens ?? tags ?? vector) === undefined) {
      const items = [this.#indexOf(id)];
      return { items, documents: [], own: items };
    }
    if ((text ?? tokens ?? tags) === undefined) requireContent([document], "documents");
    return {
      items: [size],
      documents: [document],
      own: isId(id) ? [...table.indicesOf([id])] : [],
    };
  }

  async #scorerFor(run: Run, documents: CheckedDocument[]): Promise<Scorer> {
    return documents.length === 0 ? this.state.scorer : this.#content().withQueries(run, documents);
  }

  async #historyOf(run: Run, query: CheckedQuery) {
    const indexed = indexQuery(this.state, query);
    const { documents } = indexed;
    const scorer = await this.#scorerFor(run, documents);
    const histories = historiesOf(run, [indexed], this.state.catalogue.size + documents.length);
    return { scorer, documents, histories, history: run.call("setsOf", histories) };
  }

  #unsupported(lack: string, instead: string): ShelfwiseError {
    return new ShelfwiseError(
      "unsupported",
      `This ${describe(this.report.method)} model ${lack}. Train on items with text, using ${instead}.`,
    );
  }

  #indexOf(id: Id): number {
    const item = this.state.catalogue.table.indexOf(id);
    if (item !== undefined) return item;
    throw new ShelfwiseError(
      "unknown-id",
      `The item ${describe(id)} is not in the catalogue. items() lists those that are.`,
    );
  }
}
