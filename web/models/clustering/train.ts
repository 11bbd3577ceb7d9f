import type { Clustering } from "../../contract/clustering.js";
import { type CheckedDocument, documentIds, requireContent } from "../../contract/documents.js";
import type { Handle } from "../../wasm/module.js";
import type { Run } from "../../wasm/run.js";
import { type Collection, collect } from "./collection.js";
import { distinctiveTerms, labelsOf } from "./labels.js";
import { settle } from "./options.js";
import { partition } from "./partition.js";
import { CLEARLY_BETTER, type Carried, STEADY_DRIFT, inherit, matchIds } from "./previous.js";
import { StoredClusters, fingerprintsOf, place } from "./stored.js";

/** Clusters numbered from 0, largest first, with their centres. */
interface Grouping {
  assignments: Int32Array;
  members: number[][];
  centres: Handle;
  fits: Float32Array;
  cohesion: number;
}

function renumber(given: Int32Array) {
  const groups = new Map<number, number[]>();
  given.forEach((cluster, document) => {
    if (cluster >= 0 && !groups.get(cluster)?.push(document)) groups.set(cluster, [document]);
  });
  const members = [...groups.values()].sort((a, b) => b.length - a.length);
  const assignments = new Int32Array(given.length).fill(-1);
  members.forEach((documents, cluster) => documents.forEach((d) => (assignments[d] = cluster)));
  return { assignments, members };
}

/** Completes `given`: a document that has terms and no cluster joins the nearest. */
async function group(run: Run, collection: Collection, given: Int32Array): Promise<Grouping> {
  const { points, pointOf, bags, vectors } = collection;
  const { assignments, members } = renumber(given.map((c, d) => (pointOf[d] < 0 ? -1 : c)));
  const centres = run.call("makeCentres", points, assignments, members.length);
  if (assignments.some((cluster, document) => cluster < 0 && pointOf[document] >= 0)) {
    const { clusters } = await place(run, centres, vectors ?? bags.counts, assignments);
    return group(
      run,
      collection,
      clusters.map((cluster) => Math.max(cluster, 0)),
    );
  }
  const fits = run.call("fitsOf", centres, points, assignments);
  const total = fits.reduce((sum, fit) => sum + fit, 0);
  return { assignments, members, centres, fits, cohesion: total / (members.flat().length || 1) };
}

async function cluster(
  run: Run,
  documents: CheckedDocument[],
  given: unknown,
  owner: string,
  carried?: Carried,
) {
  const { options, changed } = carried
    ? inherit(given, carried)
    : { options: given, changed: true };
  const settings = settle(documents, options, owner);
  requireContent(documents);
  const { ids: names } = documentIds(documents);
  const collection = await collect(run, documents, settings);
  const found = await partition(run, collection, settings);
  const fresh = await group(run, collection, found.assignments);

  let grouping = fresh;
  if (carried && !changed) {
    const kept = await group(run, collection, carried.assignments);
    const isOutdone =
      fresh.members.length !== kept.members.length ||
      fresh.cohesion > CLEARLY_BETTER * kept.cohesion;
    if (carried.drift < STEADY_DRIFT || !isOutdone) grouping = kept;
  }
  const { assignments, members, fits } = grouping;
  const ids = carried ? matchIds(assignments, members.length, carried) : [...members.keys()];
  const terms = await distinctiveTerms(run, collection, assignments, ids.length, settings.query);
  const described = terms.map((each, index) => ({ id: ids[index], ...each }));
  const labels = labelsOf(described, carried?.labels ?? new Map<number, string>());

  const result: Clustering = {
    assignments: assignments.map((index) => ids[index] ?? -1),
    clusters: described.map(({ id, words, tags }, index) => ({
      id,
      label: labels[index],
      words,
      tags,
      documents: members[index].sort((a, b) => fits[b] - fits[a]).map((d) => names[d]),
    })),
    ...(found.tree && { tree: found.tree }),
    report: {
      documents: documents.length,
      emptyDocuments: assignments.filter((index) => index < 0).length,
      distinctDocuments: collection.firstDocuments.length,
      clusters: members.length,
      cohesion: grouping.cohesion,
      ...(found.choice && { choice: found.choice }),
      ...(carried && { carriedOver: grouping !== fresh }),
      warnings: run.warnings,
      method: settings.method,
      options: {
        ...settings,
        ...found.options,
        text: collection.space.vocabulary.settings,
        seed: run.seed,
      },
    },
  };
  const lineage = {
    nextId: ids.reduce((next, id) => Math.max(next, id + 1), carried?.nextId ?? 0),
    drift: grouping === fresh ? 0 : (carried?.drift ?? 0),
    options: settings,
  };
  return { result, collection, centres: grouping.centres, lineage };
}

export async function clusterDocuments(run: Run, documents: CheckedDocument[], options: unknown) {
  return (await cluster(run, documents, options, "clusterDocuments")).result;
}

export async function trainClusters(
  run: Run,
  documents: CheckedDocument[],
  options: unknown,
  carried?: Carried,
): Promise<StoredClusters> {
  const { result, collection, ...state } = await cluster(
    run,
    documents,
    options,
    "trainClusters",
    carried,
  );
  const { space, vectors, bags } = collection;
  const { report, ...clustering } = result;
  return new StoredClusters(report, {
    ...state,
    clustering,
    reader: vectors ? vectors.columns : space,
    fingerprints: fingerprintsOf(run, vectors ?? bags.counts),
  });
}
