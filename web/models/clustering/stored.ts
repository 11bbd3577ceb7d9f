import type { Assignment, ClusterReport, Clustering } from "../../contract/clustering.js";
import { type CheckedDocument, vectorLength, vectorMatrix } from "../../contract/documents.js";
import type { Matrix, Numbers, SparseMatrix } from "../../core/arrays.js";
import type { Part } from "../../format/parts.js";
import { type FeatureSpace, saveSpace } from "../text/index.js";
import type { Handle } from "../../wasm/module.js";
import type { Run } from "../../wasm/run.js";
import { StoredModel } from "../stored-model.js";
import { encodeBags } from "../text/terms.js";
import type { Carried } from "./previous.js";

const isSparse = (rows: Matrix): rows is SparseMatrix => "offsets" in rows;

export const fingerprintsOf = (run: Run, rows: Matrix) =>
  isSparse(rows) ? run.call("fingerprintCounts", rows) : run.call("fingerprintVectors", rows);

export const place = (run: Run, centres: Handle, rows: Matrix, known: Numbers) =>
  isSparse(rows)
    ? run.task("placeCounts", centres, rows, known)
    : run.task("placeVectors", centres, rows, known);

const keyOf = (fingerprints: Int32Array, row: number) =>
  fingerprints[2 * row] * 2 ** 21 + (fingerprints[2 * row + 1] >>> 11);

export interface ClusterState {
  clustering: Omit<Clustering, "report">;
  /** How documents become rows: by their terms, or as vectors of this length. */
  reader: FeatureSpace | number;
  /** In the order of the clusters. */
  centres: Handle;
  /** Two numbers for each training document, by which it is known again. */
  fingerprints: Int32Array;
  lineage: Pick<Carried, "nextId" | "drift" | "options">;
}

export class StoredClusters extends StoredModel {
  readonly kind = "clusters";
  /** A training document's fingerprint gives the index of its cluster. */
  readonly #known = new Map<number, number>();

  constructor(
    readonly report: ClusterReport,
    private readonly state: ClusterState,
  ) {
    super();
    const { assignments, clusters } = state.clustering;
    const indexOfId = new Map(clusters.map(({ id }, index) => [id, index]));
    assignments.forEach((id, document) =>
      this.#known.set(keyOf(state.fingerprints, document), indexOfId.get(id) ?? -1),
    );
  }

  handles() {
    return [this.state.centres];
  }

  override summary() {
    return this.state.clustering;
  }

  toPart(run: Run): Part {
    const { clustering, reader, centres, fingerprints, lineage } = this.state;
    const { assignments, clusters, tree } = clustering;
    const tensorsOf = (arrays: Record<string, Int32Array | Float32Array>) =>
      Object.fromEntries(
        Object.entries(arrays).map(([name, data]) => [name, { shape: [data.length], data }]),
      );
    const { leaves, ...merges } = tree ?? {};
    const byVectors = typeof reader === "number";
    return {
      fields: { clusters, lineage, vectorLength: byVectors ? reader : undefined },
      tensors: tensorsOf({ assignments, fingerprints }),
      parts: {
        centres: { tensors: run.call("tensorsOf", centres) },
        space: byVectors ? undefined : saveSpace(reader),
        tree: tree && { tensors: tensorsOf(merges) },
      },
    };
  }

  async assign(run: Run, documents: CheckedDocument[]): Promise<Assignment[]> {
    const { ids, scores } = await this.#place(run, documents);
    return Array.from(ids, (cluster, document) => ({ cluster, score: scores[document] }));
  }

  async carry(run: Run, documents: CheckedDocument[]): Promise<Carried> {
    const { ids, unchanged } = await this.#place(run, documents);
    const { clustering, lineage } = this.state;
    const most = Math.max(documents.length, clustering.assignments.length, 1);
    return {
      ...lineage,
      assignments: ids,
      labels: new Map(clustering.clusters.map(({ id, label }) => [id, label])),
      drift: lineage.drift + 1 - unchanged / most,
    };
  }

  async #place(run: Run, documents: CheckedDocument[]) {
    const { reader, centres, clustering } = this.state;
    const rows =
      typeof reader === "number"
        ? vectorMatrix(documents, reader && vectorLength(documents, "documents", reader))
        : (await encodeBags(run, reader, documents)).counts;
    const bytes = 8 * rows.columns * (clustering.clusters.length + 4) + 16 * rows.values.length;
    run.reserve(bytes, "Assigning these documents", "Assign fewer at a time.");
    const fingerprints = fingerprintsOf(run, rows);
    const known = documents.map((_, row) => this.#known.get(keyOf(fingerprints, row)) ?? -1);
    const { clusters, scores } = await place(run, centres, rows, known);
    return {
      ids: clusters.map((index) => clustering.clusters[index]?.id ?? -1),
      scores,
      unchanged:
        known.filter((index) => index >= 0).length +
        Math.min(clusters.filter((index) => index < 0).length, this.report.emptyDocuments),
    };
  }
}
