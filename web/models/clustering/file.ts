// A cluster model in its file. Version 1 has only the fields that are not optional here.
import * as v from "valibot";
import { headOf, withTypical } from "../../contract/cluster-edits.js";
import type { Cluster, MergeTree } from "../../contract/clustering.js";
import { vectorMatrix } from "../../contract/documents.js";
import { isTree } from "../../contract/tree.js";
import { idListSchema, isId } from "../../core/ids.js";
import { LIMITS } from "../../core/limits.js";
import { between, whole } from "../../core/options.js";
import type { Id } from "../../core/types.js";
import type { Part, StoredPart } from "../../format/parts.js";
import { damaged } from "../../format/safetensors.js";
import type { Run } from "../../wasm/run.js";
import { loadSpace, saveSpace } from "../text/index.js";
import { timesSchema } from "../topics/over-time.js";
import type { ClusterState } from "./state.js";

const index = whole(0, 2 ** 30);
const finite = v.pipe(v.number(), v.finite());
const strings = v.optional(v.array(v.string()));
const terms = v.array(v.object({ term: v.string(), weight: finite }));
const fieldsSchema = v.object({
  clusters: v.array(
    v.object({ id: index, label: v.string(), words: terms, tags: terms, documents: idListSchema }),
  ),
  lineage: v.object({
    nextId: index,
    drift: between(0, 1e9),
    options: v.looseObject({}),
    renamed: v.optional(v.array(index), []),
    isCorrected: v.optional(v.boolean(), false),
    rule: v.optional(whole(0, 3), 0),
    vectorShare: v.optional(between(0.001, 0.999)),
  }),
  vectorLength: v.optional(whole(0, LIMITS.vectorLength)),
  ids: v.optional(
    v.custom<(Id | null)[]>(
      (ids) => Array.isArray(ids) && ids.every((id) => id === null || isId(id)),
    ),
  ),
  outliers: v.optional(idListSchema, []),
  clusterOfCentre: v.optional(v.array(index)),
  knownByTerms: v.optional(v.boolean(), true),
  times: timesSchema,
  scale: v.optional(v.object({ least: finite, median: finite }), { least: -1, median: 1e9 }),
  moved: v.optional(v.array(index), []),
  waiting: v.optional(
    v.array(v.object({ index, text: v.optional(v.string()), tokens: strings, tags: strings })),
    [],
  ),
});

const tensorsOf = (arrays: Record<string, Int32Array | Float32Array>) =>
  Object.fromEntries(
    Object.entries(arrays).map(([name, data]) => [name, { shape: [data.length], data }]),
  );

export function partOf(run: Run, state: ClusterState): Part {
  const { membership, reader, centres, fingerprints, waiting, lineage } = state;
  const { assignments, clusters, outliers, tree } = membership;
  const { leaves, ...merges } = tree ?? {};
  const waitingVectors = vectorMatrix(
    waiting.map(({ document }) => document),
    reader.dimensions,
  ).values;
  return {
    fields: {
      clusters: clusters.map((cluster) => ({ ...headOf(cluster), documents: cluster.documents })),
      lineage,
      vectorLength: reader.space && reader.dimensions === 0 ? undefined : reader.dimensions,
      ids: state.ids,
      outliers,
      clusterOfCentre: state.clusterOfCentre,
      knownByTerms: state.knownByTerms,
      times: state.times,
      scale: state.scale,
      moved: [...state.moved],
      waiting: waiting.map(({ index, document: { text, tokens, tags } }) => ({
        index,
        text,
        tokens,
        tags,
      })),
    },
    tensors: tensorsOf({ assignments, fingerprints, waiting_vectors: waitingVectors }),
    parts: {
      centres: { tensors: run.call("tensorsOf", centres) },
      space: reader.space && saveSpace(reader.space),
      tree: tree && { tensors: tensorsOf(merges) },
    },
  };
}

function loadTree(part: StoredPart, leaves: number): MergeTree {
  const { left, right, heights, sizes } = part.tensors();
  const tree = {
    leaves,
    left: left?.data,
    right: right?.data,
    heights: heights?.data,
    sizes: sizes?.data,
  };
  if (isTree(tree)) return tree;
  throw damaged("its merges do not form a tree");
}

/** Version 1 lists ids by cluster alone, so their places are known only where they are the indices. */
function idsOfVersion1(clusters: Cluster[], assignments: Int32Array): (Id | null)[] {
  const areIndices = clusters.every(({ id, documents }) =>
    documents.every((document) => typeof document === "number" && assignments[document] === id),
  );
  return Array.from(assignments, (_, document) => (areIndices ? document : null));
}

export async function stateOf(run: Run, part: StoredPart): Promise<ClusterState> {
  const { vectorLength, outliers, ...fields } = part.fields(fieldsSchema);
  const tensors = part.tensors();
  const [assignments, fingerprints] = [tensors.assignments?.data, tensors.fingerprints?.data];
  if (
    !(assignments instanceof Int32Array && fingerprints instanceof Int32Array) ||
    fingerprints.length !== 2 * assignments.length
  ) {
    throw damaged("its assignments do not match its documents");
  }
  const clusters = fields.clusters.map((cluster) =>
    withTypical(headOf(cluster), cluster.documents),
  );
  const {
    ids = idsOfVersion1(clusters, assignments),
    clusterOfCentre = clusters.map(({ id }) => id),
  } = fields;
  const { lineage, times, moved, scale, knownByTerms } = fields;
  const dimensions = vectorLength ?? 0;
  const vectors = tensors.waiting_vectors?.data ?? new Float32Array();
  const known = new Set(clusters.map(({ id }) => id));
  const isIntact =
    known.size === clusters.length &&
    clusters.every(({ id }) => id < lineage.nextId) &&
    clusterOfCentre.every((id) => known.has(id)) &&
    new Set(clusterOfCentre).size === known.size &&
    assignments.every((id) => id === -1 || known.has(id)) &&
    [ids.length, times?.values.length || ids.length].every(
      (length) => length === assignments.length,
    ) &&
    [...moved, ...fields.waiting.map((each) => each.index)].every(
      (document) => document < ids.length,
    ) &&
    vectors.length === fields.waiting.length * dimensions &&
    vectors.every((value) => Math.abs(value) <= 1e15);
  if (!isIntact) throw damaged("its clusters do not match its documents");

  const hasSpace = vectorLength === undefined || part.has("space");
  const space = hasSpace ? await loadSpace(run, part.part("space")) : undefined;
  const sums = part.part("centres").tensors();
  const tree = part.has("tree") && loadTree(part.part("tree"), assignments.length);
  return {
    ...{ ids, fingerprints, knownByTerms, times, scale, lineage, clusterOfCentre },
    membership: { assignments, clusters, outliers, ...(tree && { tree }) },
    reader: { space, dimensions },
    centres: run.call(
      "loadCentres",
      sums,
      space?.names.length ?? 0,
      dimensions,
      clusterOfCentre.length,
    ),
    moved: new Set(moved),
    waiting: fields.waiting.map(({ index, ...document }, at) => ({
      index,
      document: {
        ...document,
        ...(dimensions > 0 && {
          vector: Float32Array.from(vectors.subarray(at * dimensions, (at + 1) * dimensions)),
        }),
      },
    })),
  };
}
