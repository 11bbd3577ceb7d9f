import * as v from "valibot";
import { type CheckedDocument, documentIds } from "../../contract/documents.js";
import type { CheckedQuery } from "../../contract/query.js";
import type { Explanation, Interest, Recommendation } from "../../contract/recommenders.js";
import { ShelfwiseError, describe } from "../../core/errors.js";
import { isId } from "../../core/ids.js";
import { checkLimit } from "../../core/limits.js";
import { isList } from "../../core/lists.js";
import { between, optionsOf, parseOptions, resultCount } from "../../core/options.js";
import type { Id } from "../../core/types.js";
import type { Part } from "../../format/parts.js";
import type { Filter, Ranking } from "../../wasm/bindings.js";
import type { Run } from "../../wasm/run.js";
import { StoredModel } from "../stored-model.js";
import { type Catalogue, REMOVED } from "./catalogue.js";
import type { Scorer } from "./method.js";
import { type Reader, matrixOf, readerOf } from "./readers.js";
import type { RecommenderReport } from "./registry.js";
import { saveScorer } from "./scorer-file.js";
import { type UserLog, saveLog } from "./user-log.js";

const idList = v.optional(
  v.custom<Iterable<Id>>((ids) => isList(ids) && [...ids].every(isId), "an iterable of ids"),
);
const count = resultCount(10);
const countOptions = optionsOf({ count });
const filterOptions = optionsOf({ count, exclude: idList, among: idList });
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
    private readonly catalogue: Catalogue,
    private scorer: Scorer,
    private readonly log?: UserLog,
  ) {
    super();
  }

  handles() {
    return this.scorer.handles;
  }

  override summary() {
    return { readsContent: this.scorer.withItems !== undefined };
  }

  toPart(run: Run, { users }: { users: boolean }): Part {
    if (users && !this.log) {
      throw new ShelfwiseError(
        "unsupported",
        'This model holds no users, so it cannot save them. Leave out "users".',
      );
    }
    return {
      parts: {
        catalogue: this.catalogue.toPart(),
        scorer: saveScorer(run, this.scorer),
        users: users && this.log ? saveLog(run, this.log) : undefined,
      },
    };
  }

  items(_run: Run): Id[] {
    return this.catalogue.ids();
  }

  async recommend(
    run: Run,
    queries: CheckedQuery[],
    options: unknown,
  ): Promise<Recommendation[][]> {
    const settings = parseOptions(recommendOptions, options, "recommend");
    const { includeHistory, diversity } = settings;
    const filter = this.#filterOf(settings);
    checkLimit("results", filter.count * queries.length, "recommendations in one call");
    const readers = queries.map((query) => readerOf(this.catalogue, this.log, query));

    // A reader with documents of their own needs a scorer of their own.
    const groups = readers.filter(({ guests }) => guests.length > 0).map((reader) => [reader]);
    const ordinary = readers.filter(({ guests }) => guests.length === 0);
    if (ordinary.length > 0) groups.push(ordinary);

    const results = new Map<Reader, Recommendation[]>();
    for (const group of groups) {
      const { scorer, users } = await this.#withGuests(run, group[0]);
      const [histories, dislikes] = (["history", "dislikes"] as const).map((field) =>
        matrixOf(
          run,
          group.map((reader) => reader[field]),
          users.length,
        ),
      );
      const batch = { histories, dislikes, includeHistory, diversity };
      const rankings = await run.task("rank", scorer.native, users, batch, filter);
      group.forEach((reader, index) => results.set(reader, this.#named(rankings[index])));
      run.free(scorer.handles);
    }
    return readers.map((reader) => results.get(reader) ?? []);
  }

  similar(run: Run, id: Id, options: unknown): Recommendation[] {
    const filter = this.#filterOf(parseOptions(filterOptions, options, "similar"));
    const { users } = this.catalogue;
    return this.#named(
      run.call("rankSimilar", this.scorer.native, users, this.#indexOf(id), filter),
    );
  }

  async explain(run: Run, query: CheckedQuery, id: Id, options: unknown): Promise<Explanation> {
    const { count } = parseOptions(countOptions, options, "explain");
    const item = this.#indexOf(id);
    const { scorer, history, guests } = await this.#historyOf(run, query);
    if (history.indices.length === 0) return { items: [], topics: [], words: [], tags: [] };
    const weights = await run.task("explainScore", scorer.native, history, item);
    const { size, table } = this.catalogue;
    const items = Array.from(history.indices, (index, at) => ({
      item: index < size ? table.ids[index] : guests[index - size].id,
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
    let size = this.catalogue.size;
    const positions = ids.map((id) => this.catalogue.table.indexOf(id) ?? size++);
    checkLimit("items", size, "items");
    const scorer = await this.#withItems(run, documents, positions);
    await run.commit();
    this.scorer = scorer;
    this.catalogue.add(ids);
  }

  async removeItems(run: Run, ids: Id[]): Promise<void> {
    const items = [...new Set(this.catalogue.table.indicesOf(ids))];
    if (this.scorer.withItems && items.length > 0) {
      // Their text must not stay in the file.
      this.scorer = await this.scorer.withItems(
        run,
        items.map(() => ({})),
        items,
      );
    }
    this.catalogue.remove(items);
  }

  #withItems(run: Run, documents: CheckedDocument[], positions: number[]): Promise<Scorer> {
    if (this.scorer.withItems) return this.scorer.withItems(run, documents, positions);
    throw this.#unsupported(
      "reads no content, so it takes ids and no documents",
      '"auto" or "tf-idf"',
    );
  }

  async #withGuests(run: Run, { guests }: Reader) {
    const { catalogue, scorer } = this;
    if (guests.length === 0) return { scorer, users: catalogue.users };
    const positions = guests.map((_, index) => catalogue.size + index);
    return {
      scorer: await this.#withItems(run, guests, positions),
      users: catalogue.usersWith(guests.length, REMOVED),
    };
  }

  async #historyOf(run: Run, query: CheckedQuery) {
    const reader = readerOf(this.catalogue, this.log, query);
    const { scorer, users } = await this.#withGuests(run, reader);
    return {
      scorer,
      history: matrixOf(run, [reader.history], users.length),
      guests: reader.guests,
    };
  }

  #unsupported(lack: string, instead: string): ShelfwiseError {
    return new ShelfwiseError(
      "unsupported",
      `This ${describe(this.report.method)} model ${lack}. Train on items with text, using ${instead}.`,
    );
  }

  #indexOf(id: Id): number {
    const item = this.catalogue.table.indexOf(id);
    if (item !== undefined) return item;
    throw new ShelfwiseError(
      "unknown-id",
      `The item ${describe(id)} is not in the catalogue. items() lists those that are.`,
    );
  }

  #filterOf({ count, exclude = [], among }: v.InferOutput<typeof filterOptions>): Filter {
    const { table, size } = this.catalogue;
    const candidates = among && table.indicesOf(among);
    return {
      count: Math.min(count, candidates?.length ?? size),
      exclude: table.indicesOf(exclude),
      among: candidates,
    };
  }

  #named({ items, scores, fallbacks }: Ranking): Recommendation[] {
    const { ids } = this.catalogue.table;
    return Array.from(items, (index, rank) => {
      const entry = { item: ids[index], score: scores[rank] };
      return rank < items.length - fallbacks ? entry : { ...entry, fallback: true };
    });
  }
}
