import * as v from "valibot";
import type { ClusterReport, MergeTree } from "../../contract/clustering.js";
import { isTree } from "../../contract/tree.js";
import { idListSchema } from "../../core/ids.js";
import { LIMITS } from "../../core/limits.js";
import { between, whole } from "../../core/options.js";
import type { StoredPart } from "../../format/parts.js";
import { damaged } from "../../format/safetensors.js";
import { loadSpace } from "../text/index.js";
import type { ModelLoader } from "../stored-model.js";
import { StoredClusters } from "./stored.js";

const clusterId = whole(0, 2 ** 30);
const terms = v.array(v.object({ term: v.string(), weight: v.pipe(v.number(), v.finite()) }));
const fieldsSchema = v.object({
  clusters: v.array(
    v.object({
      id: clusterId,
      label: v.string(),
      words: terms,
      tags: terms,
      documents: idListSchema,
    }),
  ),
  lineage: v.object({ nextId: clusterId, drift: between(0, 1e9), options: v.looseObject({}) }),
  vectorLength: v.optional(whole(0, LIMITS.vectorLength)),
});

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

export const loadClusters: ModelLoader = async (run, part, report) => {
  const { clusters, lineage, vectorLength } = part.fields(fieldsSchema);
  const tensors = part.tensors();
  const [assignments, fingerprints] = [tensors.assignments?.data, tensors.fingerprints?.data];
  if (
    !(assignments instanceof Int32Array && fingerprints instanceof Int32Array) ||
    fingerprints.length !== 2 * assignments.length
  ) {
    throw damaged("its assignments do not match its documents");
  }
  const reader = vectorLength ?? (await loadSpace(run, part.part("space")));
  const width = typeof reader === "number" ? reader : reader.names.length;
  const sums = part.part("centres").tensors();
  const centres = run.call("loadCentres", sums, width, clusters.length, vectorLength === undefined);
  const tree = part.has("tree") && loadTree(part.part("tree"), assignments.length);
  const clustering = { assignments, clusters, ...(tree && { tree }) };
  const state = { clustering, reader, centres, fingerprints, lineage };
  return new StoredClusters(report as ClusterReport, state);
};
