import {
  type Edit,
  applyEdit,
  checkLabel,
  clusterOf,
  headOf,
} from "../../contract/cluster-edits.js";
import type { Addition, Assignment, ClusterReport } from "../../contract/clustering.js";
import { type CheckedDocument, documentIds, requireContent } from "../../contract/documents.js";
import type { Period } from "../../contract/topics.js";
import { ShelfwiseError, describe } from "../../core/errors.js";
import { checkLimit } from "../../core/limits.js";
import type { Id } from "../../core/types.js";
import type { Part } from "../../format/parts.js";
import type { Run } from "../../wasm/run.js";
import { StoredModel } from "../stored-model.js";
import { periodsOf, timesOf } from "../topics/over-time.js";
import { readRows } from "./collection.js";
import { MOST_WAITING, openClusters, reduced } from "./emergence.js";
import { partOf } from "./file.js";
import { fingerprintsOf, keyOf } from "./fingerprints.js";
import { joinTerms } from "./labels.js";
import { NEW_ALLOWANCE } from "./outliers.js";
import { type Carried, Standing } from "./previous.js";
import type { ClusterState } from "./state.js";

/** Fewer documents are never a new cluster. */
const LEAST_FOUNDERS = 5;

export class StoredClusters extends StoredModel {
  readonly kind = "clusters";
  /** Each id's document, or −1 where the file does not say. */
  readonly #indexOfId = new Map<string, number>();
  /** Each fingerprint's first document. */
  readonly #indexOfKey = new Map<number, number>();
  readonly #outliers: Set<Id | null>;

  constructor(
    readonly report: ClusterReport,
    private readonly state: ClusterState,
  ) {
    super();
    const { ids, membership } = state;
    for (const { documents } of ids.includes(null) ? membership.clusters : []) {
      for (const id of documents) this.#indexOfId.set(String(id), -1);
    }
    ids.forEach((_, index) => this.#learn(index));
    this.#outliers = new Set(membership.outliers);
  }

  handles() {
    return [this.state.centres];
  }

  override summary() {
    return this.state.membership;
  }

  toPart(run: Run): Part {
    return partOf(run, this.state);
  }

  async assign(run: Run, documents: CheckedDocument[]): Promise<Assignment[]> {
    const { placed } = await this.#place(run, documents);
    return placed.map(({ cluster, score, outlier }) => ({ cluster, score, outlier }));
  }

  async add(run: Run, documents: CheckedDocument[]): Promise<Addition & { edit: Edit }> {
    const { state } = this;
    const first = state.ids.length;
    checkLimit("documents", first + documents.length, "documents in the model");
    requireContent(documents);
    const names = this.#newIds(documents);
    const times = timesOf(run, documents);
    if (state.reader.dimensions === 0 && documents.some(({ vector }) => vector)) {
      run.warn(
        "ignored-vectors",
        "These clusters were trained without vectors, so those of added documents are not used. Train again with them.",
      );
    }
    const { placed, fingerprints } = await this.#place(run, documents);

    const unseen = [...documents.keys()].filter((at) => placed[at].index < 0);
    const isWeak = (at: number) => placed[at].fit <= state.scale.median;
    const pool = [
      ...state.waiting,
      ...unseen.map((at) => ({ index: first + at, document: documents[at] })),
    ];
    // About half of all documents wait, so each that does stands for two.
    const arrivals = unseen.length + 2 * state.waiting.length;
    const labels = state.membership.clusters.map(({ label }) => label);
    const opened =
      pool.length >= LEAST_FOUNDERS && (unseen.length >= LEAST_FOUNDERS || unseen.some(isWeak))
        ? await run.during({ phase: "emerging", done: 1, total: 1 }, () =>
            openClusters(
              run,
              state,
              pool.map(({ document }) => document),
              arrivals,
              state.lineage,
              labels,
            ),
          )
        : undefined;

    const idOf = (index: number) =>
      index < first ? (state.ids[index] ?? index) : names[index - first];
    const founders = (opened?.heads ?? []).flatMap(({ id: cluster }, group) =>
      (opened?.members[group] ?? []).map((place) => ({
        index: pool[place].index,
        id: idOf(pool[place].index),
        cluster,
      })),
    );
    const isFounder = new Set(founders.map(({ index }) => index));
    const others = placed
      .map(({ cluster, outlier }, at) => ({ index: first + at, id: names[at], cluster, outlier }))
      .filter(({ index }) => !isFounder.has(index));
    const waiting = pool
      .filter(({ index }) => !isFounder.has(index) && (index < first || isWeak(index - first)))
      .slice(-MOST_WAITING)
      .map(({ index, document }) => ({
        index,
        document: index < first ? document : reduced(state.reader, document),
      }));
    const edit = { heads: opened?.heads, placed: [...founders, ...others] };
    await run.commit();

    if (opened) {
      const { reader, centres, clusterOfCentre } = opened;
      Object.assign(state, { reader, centres, clusterOfCentre });
      state.lineage.nextId += opened.heads.length;
    }
    state.waiting = waiting;
    this.#append(names, fingerprints, times);
    if (documents.length > 0) this.#apply(edit);
    return {
      assignments: state.membership.assignments.slice(first),
      outliers: others.filter(({ outlier }) => outlier).map(({ id }) => id),
      emerged: opened?.heads.map(({ id }) => id) ?? [],
      edit,
    };
  }

  rename(_run: Run, id: Id, given: string): Edit {
    const { membership, lineage } = this.state;
    const label = checkLabel(membership.clusters, id, given);
    const head = { ...headOf(clusterOf(membership.clusters, id)), label };
    if (!lineage.renamed.includes(head.id)) lineage.renamed.push(head.id);
    return this.#correct({ heads: [head] });
  }

  merge(_run: Run, ids: Id[]): Edit {
    const { state } = this;
    const clusters = [...new Set(ids)].map((id) => clusterOf(state.membership.clusters, id));
    if (clusters.length < 2) {
      throw new ShelfwiseError(
        "invalid-input",
        "merge takes the ids of two or more different clusters.",
      );
    }
    const total = clusters.reduce((sum, { documents }) => sum + documents.length, 0) || 1;
    const joined = (kind: "words" | "tags") =>
      joinTerms(
        clusters.map((each) => ({ terms: each[kind], share: each.documents.length / total })),
      );
    const merged = clusters.map(({ id }) => id);
    state.clusterOfCentre = state.clusterOfCentre.map((id) =>
      merged.includes(id) ? merged[0] : id,
    );
    return this.#correct({
      merged,
      heads: [{ ...headOf(clusters[0]), words: joined("words"), tags: joined("tags") }],
    });
  }

  move(_run: Run, documents: Id[], to: Id): Edit {
    const { state } = this;
    const cluster = clusterOf(state.membership.clusters, to).id;
    const indices = new Set(documents.map((id) => this.#indexOf(id)));
    for (const index of indices) state.moved.add(index);
    state.waiting = state.waiting.filter(({ index }) => !indices.has(index));
    return this.#correct({
      placed: Array.from(indices, (index) => ({ index, id: state.ids[index] ?? index, cluster })),
    });
  }

  overTime(run: Run, options: unknown): Period[] {
    const { times, membership } = this.state;
    const columns = membership.clusters.reduce((most, { id }) => Math.max(most, id + 1), 0);
    return periodsOf(times, options, (binOf, rows) => {
      run.reserve(12 * rows * columns, "This many periods", "Ask for fewer bins.");
      const values = new Float32Array(rows * columns);
      const totals = new Int32Array(rows);
      membership.assignments.forEach((id, document) => {
        if (id < 0 || binOf[document] < 0) return;
        values[binOf[document] * columns + id]++;
        totals[binOf[document]]++;
      });
      return {
        rows,
        columns,
        values: values.map((count, at) => count / (totals[Math.floor(at / columns)] || 1)),
      };
    });
  }

  /** For a run with `previous`. */
  async carry(run: Run, documents: CheckedDocument[]): Promise<Carried> {
    const { placed } = await this.#place(run, documents);
    const { membership, lineage, moved, ids } = this.state;
    const waiting = new Set(this.state.waiting.map(({ index }) => index));
    const assignments = Int32Array.from(placed, ({ cluster }) => cluster);
    const standings = Uint8Array.from(placed, ({ index: same }, at) => {
      // A document that was moved stays so when its text is edited.
      const index = same >= 0 ? same : this.#namesake(documents[at]);
      if (!moved.has(index))
        return same < 0 ? Standing.new : waiting.has(same) ? Standing.waiting : Standing.member;
      assignments[at] = membership.assignments[index];
      return Standing.moved;
    });
    const unchanged = placed.filter(({ index }) => index >= 0).length;
    return {
      ...lineage,
      assignments,
      standings,
      labels: new Map(membership.clusters.map(({ id, label }) => [id, label])),
      drift: lineage.drift + 1 - unchanged / Math.max(documents.length, ids.length, 1),
    };
  }

  /** Each document's `index` is that of the same one in the model, or −1. */
  async #place(run: Run, documents: CheckedDocument[]) {
    const { reader, centres, clusterOfCentre, membership, scale, ids, knownByTerms } = this.state;
    const rows = await readRows(run, reader, documents, clusterOfCentre.length);
    const fingerprints = await fingerprintsOf(run, documents);
    const kinds = knownByTerms ? [fingerprints, run.call("fingerprints", rows)] : [fingerprints];
    const indices = documents.map((document, at) => {
      const keys = kinds.map((each) => keyOf(each, at)).filter((key) => key !== 0);
      // Of several with the same content, the one with the same id.
      const namesake = this.#namesake({ id: document.id });
      if (namesake >= 0 && keys.includes(keyOf(this.state.fingerprints, namesake))) return namesake;
      return (
        keys.map((key) => this.#indexOfKey.get(key)).find((index) => index !== undefined) ?? -1
      );
    });
    const wanted = indices.map((index) => membership.assignments[index] ?? -1);
    const points = run.call("pointsFor", centres, rows);
    const {
      centres: nearest,
      scores,
      fits,
    } = await run.task("placePoints", centres, points, wanted, clusterOfCentre);
    const placed = indices.map((index, at) => {
      const hasAnything = nearest[at] >= 0 || rows.unknown[at] > 0;
      return {
        index,
        cluster: wanted[at] >= 0 ? wanted[at] : (clusterOfCentre[nearest[at]] ?? -1),
        score: scores[at],
        fit: hasAnything ? fits[at] : Infinity,
        outlier:
          index >= 0
            ? this.#outliers.has(ids[index])
            : hasAnything && fits[at] <= NEW_ALLOWANCE * scale.least,
      };
    });
    return { placed, fingerprints };
  }

  #namesake({ id }: CheckedDocument): number {
    return id === undefined ? -1 : (this.#indexOfId.get(String(id)) ?? -1);
  }

  #indexOf(id: Id): number {
    const index = this.#indexOfId.get(String(id));
    if (index === undefined) {
      throw new ShelfwiseError(
        "unknown-id",
        `No document has the id ${describe(id)}. Add it first.`,
      );
    }
    if (index >= 0) return index;
    throw new ShelfwiseError(
      "unsupported",
      `An earlier release saved this model without the place of ${describe(id)} in "assignments". Train it again with "previous", and then move.`,
    );
  }

  /** A document with no id gets its index among all. */
  #newIds(documents: CheckedDocument[]): Id[] {
    const first = this.state.ids.length;
    const { ids } = documentIds(documents.map(({ id }, at) => ({ id: id ?? first + at })));
    const at = ids.findIndex((id) => this.#indexOfId.has(String(id)));
    if (at < 0) return ids;
    throw new ShelfwiseError(
      "invalid-input",
      `documents[${at}] has the id ${describe(ids[at])}, which the model has already. Give it its own, or train with "previous" to replace a document.`,
    );
  }

  #append(
    names: Id[],
    added: Int32Array,
    { values, areDates }: NonNullable<ClusterState["times"]>,
  ): void {
    const { state } = this;
    const { ids, times } = state;
    const fingerprints = new Int32Array(2 * (ids.length + names.length));
    fingerprints.set(state.fingerprints);
    fingerprints.set(added, 2 * ids.length);
    state.fingerprints = fingerprints;
    if (times && times.values.length + values.length > 0) {
      while (times.values.length < ids.length) times.values.push(null);
      names.forEach((_, at) => times.values.push(values[at] ?? null));
      times.areDates ||= areDates;
    }
    for (const id of names) this.#learn(ids.push(id) - 1);
  }

  #learn(index: number): void {
    const { ids, fingerprints } = this.state;
    const key = keyOf(fingerprints, index);
    if (ids[index] !== null) this.#indexOfId.set(String(ids[index]), index);
    if (!this.#indexOfKey.has(key)) this.#indexOfKey.set(key, index);
  }

  #correct(edit: Edit): Edit {
    this.state.lineage.isCorrected = true;
    this.#apply(edit);
    return edit;
  }

  #apply(edit: Edit): void {
    this.state.membership = applyEdit(this.state.membership, edit);
    for (const { id, outlier } of edit.placed ?? []) this.#outliers[outlier ? "add" : "delete"](id);
  }
}
