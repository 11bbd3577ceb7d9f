import * as v from "valibot";
import { type CheckedDocument, documentIds, warnOfIgnored } from "../../../contract/documents.js";
import type { CheckedFields, CheckedQuery } from "../../../contract/query.js";
import type { Explanation, Interest, Recommendation } from "../../../contract/recommenders.js";
import { ShelfwiseError, describe } from "../../../core/errors.js";
import { checkLimit } from "../../../core/limits.js";
import { between, optionsOf, parseOptions } from "../../../core/options.js";
import type { Id } from "../../../core/types.js";
import type { Part } from "../../../format/parts.js";
import type { Filter } from "../../../wasm/bindings.js";
import type { Run } from "../../../wasm/run.js";
import { StoredModel } from "../../stored-model.js";
import { REMOVED } from "../base/catalogue.js";
import type { Scorer } from "../base/scorer.js";
import type { RecommenderReport } from "../registry.js";
import { ListMaker, filterOptions } from "./lists.js";
import { type IndexedQuery, dislikesOf, historiesOf, indexQuery } from "./queries.js";
import { type RecommenderState, nativeFor, saveState } from "./state.js";

const countOptions = optionsOf({ count: filterOptions.entries.count });
const recommendOptions = optionsOf({
  ...filterOptions.entries,
  includeHistory: v.optional(v.boolean("true or false"), false),
  diversity: v.optional(between(0, 1), 0),
});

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
    return { readsContent: this.state.scorer.withItems !== undefined };
  }

  toPart(run: Run, { users }: { users: boolean }): Part {
    return saveState(run, this.state, users);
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
      const scorer = await this.#scorerFor(run, first);
      const native = nativeFor(run, { ...this.state, scorer }, first.ordered);
      const prior = new Float32Array(lists.prior.length + first.documents.length).fill(REMOVED);
      prior.set(lists.prior);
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

  similar(run: Run, id: Id, options: unknown): Promise<Recommendation[]> {
    const lists = new ListMaker(
      this.state.catalogue,
      parseOptions(filterOptions, options, "similar"),
    );
    const item = this.#indexOf(id);
    return lists.finish((filter) =>
      run.call("rankSimilar", this.state.scorer.native, lists.prior, item, filter),
    );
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
    const items = Array.from(history.indices, (index, at) => ({
      item: index < size ? table.ids[index] : documents[index - size].id,
      weight: weights[at],
    }));
    const content = await scorer.explain?.(run, history, item, count);
    const { topics = [], words = [], tags = [] } = content ?? {};
    return {
      items: items.sort((a, b) => b.weight - a.weight).slice(0, count),
      topics,
      words,
      tags,
    };
  }

  async interests(run: Run, query: CheckedQuery, options: unknown): Promise<Interest[]> {
    const { count } = parseOptions(countOptions, options, "interests");
    const { scorer, history } = await this.#historyOf(run, query);
    if (!scorer.interests) throw this.#unsupported("has no topics", '"topic-clusters" or "mm-ctr"');
    return history.indices.length === 0 ? [] : scorer.interests(run, history, count);
  }

  async addItems(run: Run, documents: CheckedDocument[]): Promise<void> {
    const nameless = documents.findIndex(({ id }) => id === undefined);
    if (nameless >= 0) {
      throw new ShelfwiseError(
        "invalid-input",
        `documents[${nameless}] has no id. addItems adds or replaces by id, so give each one.`,
      );
    }
    const { ids } = documentIds(documents);
    let size = this.state.catalogue.size;
    const positions = ids.map((id) => this.state.catalogue.table.indexOf(id) ?? size++);
    checkLimit("items", size, "items");
    const scorer = await this.#withItems(run, documents, positions);
    await run.commit();
    this.state.scorer = scorer;
    this.state.catalogue.add(documents.map((document, index) => ({ ...document, id: ids[index] })));
    warnOfIgnored(documents, run);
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
    const items = [...new Set(this.state.catalogue.table.indicesOf(ids))];
    if (this.state.scorer.withItems && items.length > 0) {
      // Their text must not stay in the file.
      this.state.scorer = await this.state.scorer.withItems(
        run,
        items.map(() => ({})),
        items,
      );
    }
    this.state.catalogue.remove(items);
  }

  #withItems(run: Run, documents: CheckedDocument[], positions: number[]): Promise<Scorer> {
    if (this.state.scorer.withItems) return this.state.scorer.withItems(run, documents, positions);
    throw this.#unsupported(
      "reads no content, so it takes ids and no documents",
      '"auto" or "tf-idf"',
    );
  }

  async #scorerFor(run: Run, { documents }: IndexedQuery): Promise<Scorer> {
    if (documents.length === 0) return this.state.scorer;
    return this.#withItems(
      run,
      documents,
      documents.map((_, index) => this.state.catalogue.size + index),
    );
  }

  async #historyOf(run: Run, query: CheckedQuery) {
    const indexed = indexQuery(this.state, query);
    const { documents } = indexed;
    const scorer = await this.#scorerFor(run, indexed);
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
