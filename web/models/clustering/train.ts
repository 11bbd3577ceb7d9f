import { withTypical } from "../../contract/cluster-edits.js";
import type { Clustering } from "../../contract/clustering.js";
import { type CheckedDocument, documentIds, requireContent } from "../../contract/documents.js";
import type { WeightedTerm } from "../../core/types.js";
import type { Run } from "../../wasm/run.js";
import { learnText } from "../text/index.js";
import { stillFits } from "../topics/labels.js";
import { timesOf } from "../topics/over-time.js";
import { Seeds } from "../topics/seeds.js";
import { type Collection, collect } from "./collection.js";
import { MOST_WAITING, reduced } from "./emergence.js";
import { fingerprintsOf } from "./fingerprints.js";
import { type Readable, describeClusters } from "./labels.js";
import { type Settings, settle } from "./options.js";
import { scaleOf } from "./outliers.js";
import { type Partition, Partitioner } from "./partition.js";
import { type Carried, Standing, inherit, keepClusters, matchIds, numbered } from "./previous.js";
import { StoredClusters } from "./stored.js";

const CHARACTERS_FOR_LABELS = 1_000_000;
const LEAST_OPENING = 300;

/** Completes each point's cluster id: one that has none gets that of the nearest centre. */
async function complete(run: Run, { points }: Collection, given: Int32Array, rule: number) {
  if (!given.includes(-1)) return given;
  const { ids, indices } = numbered(given);
  const open = Int32Array.from(given.keys()).filter((point) => given[point] < 0);
  const centres = run.call("makeCentres", points, indices, ids.length, rule);
  const some = run.call("selectPoints", points, open);
  const placed = await run.task(
    "placePoints",
    centres,
    some,
    open.map(() => -1),
    ids,
  );
  run.free([centres, some]);
  const completed = given.slice();
  open.forEach((point, at) => (completed[point] = ids[placed.centres[at]] ?? 0));
  return completed;
}

/** Numbers the points' clusters by their documents, largest first. Those below `fixed` keep their number. */
function bySize(clusters: Int32Array, { pointOf }: Collection, fixed: number): Int32Array {
  const sizes = new Map<number, number>();
  for (const point of pointOf) {
    if (point >= 0 && clusters[point] >= fixed)
      sizes.set(clusters[point], (sizes.get(clusters[point]) ?? 0) + 1);
  }
  const ids = new Map(
    [...sizes].sort((a, b) => b[1] - a[1]).map(([cluster], rank) => [cluster, fixed + rank]),
  );
  return clusters.map((cluster) => ids.get(cluster) ?? cluster);
}

async function findAfresh(
  run: Run,
  collection: Collection,
  partitioner: Partitioner,
  seeds: Seeds,
): Promise<Partition> {
  const { points, bags, firstDocuments } = collection;
  const found = await partitioner.partition(seeds);
  let clusters = await complete(run, collection, found.clusters, found.rule ?? 0);
  const lists = clusters.length > 0 ? seeds.lists.length : 0;
  if (lists > 0) {
    const { ids, indices } = numbered(clusters);
    const counts = run.call("selectRows", bags.counts, firstDocuments);
    const count = Math.max(ids.length, lists);
    clusters = await run.task(
      "followSeeds",
      points,
      counts,
      seeds.listOfColumn,
      lists,
      indices,
      count,
    );
  }
  return {
    ...found,
    clusters: bySize(clusters, collection, lists),
    tree: lists > 0 ? undefined : found.tree,
  };
}

/** The documents that fit too poorly, or that have words and share none, with the scale of the fits. */
function findOutliers(
  { pointOf, firstDocuments, corpus, reader, training }: Collection,
  indices: Int32Array,
  fits: Float32Array,
) {
  const sharesNothing = (document: number) =>
    pointOf[document] < 0 && reader.space !== undefined && corpus.unknown[document] > 0;
  const all = new Float32Array(fits.length + training.documents.filter(sharesNothing).length);
  all.set(fits);
  const scale = scaleOf(all);
  // Copies that are a cluster by themselves have nothing else to fit.
  const points = new Int32Array(indices.length);
  const copies = new Int32Array(indices.length);
  for (const index of indices) points[index]++;
  pointOf.forEach(
    (point, document) => point >= 0 && firstDocuments[point] !== document && copies[point]++,
  );
  const isOutlier = (document: number) => {
    const point = pointOf[document];
    if (point < 0) return scale.least >= 0 && sharesNothing(document);
    return fits[point] <= scale.least && !(points[indices[point]] === 1 && copies[point] > 0);
  };
  return { scale, isOutlier };
}

async function readableOf(
  run: Run,
  { documents, space, corpus, bags }: Collection,
  { text }: Settings,
): Promise<Readable> {
  const { vocabulary, features } = space;
  if (!text.pairs)
    return {
      documents,
      vocabulary,
      corpus,
      counts: features === "words" ? bags.counts : undefined,
    };
  // Finding words in such text is slow, and a large collection shows them in its documents' openings.
  const length = Math.max(Math.ceil(CHARACTERS_FOR_LABELS / documents.length), LEAST_OPENING);
  const openings = documents.map((each) => ({ ...each, text: each.text?.slice(0, length) }));
  const settings = { ...vocabulary.settings, minDocuments: text.minDocuments, pairs: false };
  return {
    documents,
    ...(await run.during({ phase: "labelling", done: 0, total: 1 }, () =>
      learnText(run, openings, settings),
    )),
  };
}

async function cluster(
  run: Run,
  documents: CheckedDocument[],
  given: unknown,
  owner: string,
  carried?: Carried,
) {
  const { options, keeps, most } = carried
    ? inherit(given, carried)
    : { options: given, keeps: false, most: 0 };
  const kept = keeps ? carried : undefined;
  const settings = settle(documents, options, owner);
  requireContent(documents);
  const names = documentIds(documents).ids;
  const collection = await collect(run, documents, settings, kept?.vectorShare);
  const { points, pointOf, firstDocuments, space, training } = collection;
  const seeds = new Seeds(space, settings.seeds, "cluster");
  const partitioner = new Partitioner(run, collection, settings);

  let found: Partition;
  if (kept) {
    partitioner.reserve(kept.labels.size);
    const some = await keepClusters(run, collection, kept, most);
    found = {
      clusters: await complete(run, collection, some, kept.rule),
      rule: kept.rule,
      options: {},
    };
  } else {
    found = await findAfresh(run, collection, partitioner, seeds);
    if (carried && !settings.seeds?.length)
      found.clusters = matchIds(found.clusters, firstDocuments, carried);
  }
  const { rule = 0 } = found;
  const { ids, indices } = numbered(found.clusters);
  const centres = run.call("makeCentres", points, indices, ids.length, rule);
  const { scores, fits } = await run.task("measureMembers", centres, points, indices);
  const { scale, isOutlier } = findOutliers(collection, indices, fits);

  const members = new Map(ids.map((id): [number, number[]] => [id, []]));
  const isMoved = (document: number) =>
    carried?.standings[document] === Standing.moved && members.has(carried.assignments[document]);
  const assignments = pointOf.map((point, document) =>
    carried && isMoved(document) ? carried.assignments[document] : (found.clusters[point] ?? -1),
  );
  assignments.forEach((id, document) => members.get(id)?.push(document));
  const scoreOf = (document: number) => scores[pointOf[document]] ?? 0;
  for (const list of members.values()) list.sort((a, b) => scoreOf(b) - scoreOf(a));
  const largestFirst = [...members].sort((a, b) => b[1].length - a[1].length || a[0] - b[0]);

  const readable = await readableOf(run, collection, settings);
  const keptLabel = (id: number) => (terms: WeightedTerm[]) => {
    const label = carried?.labels.get(id);
    return label !== undefined &&
      (carried?.renamed.includes(id) || stillFits(label, terms, readable.vocabulary))
      ? label
      : undefined;
  };
  const isOriginal = (document: number) =>
    training.documents[training.rowOf[document]] === document;
  const heads = await describeClusters(
    run,
    readable,
    largestFirst.map(([id, list]) => ({
      id,
      members: list.filter(isOriginal),
      kept: keptLabel(id),
    })),
    { query: settings.query },
    training.documents,
  );
  if (!kept)
    seeds.warnUnlessHeld(
      run,
      training.bags.counts,
      seeds.lists.map((_, id) => heads.find((head) => head.id === id)),
    );

  // A tree cannot part copies, as a correction may have.
  const agrees = assignments.every(
    (id, document) => id === (found.clusters[pointOf[document]] ?? -1),
  );
  const hasTree = settings.method === "agglomerative" && ids.length > 0 && agrees;
  const tree = hasTree && (found.tree ?? (await partitioner.treeOf(indices, ids.length)));
  const placed = pointOf.filter((point) => point >= 0);
  const result: Clustering = {
    assignments,
    clusters: heads.map((head, rank) =>
      withTypical(
        head,
        largestFirst[rank][1].map((document) => names[document]),
      ),
    ),
    outliers: names.filter((_, document) => isOutlier(document) && !isMoved(document)),
    ...(tree && { tree }),
    report: {
      documents: documents.length,
      emptyDocuments: documents.length - placed.length,
      distinctDocuments: firstDocuments.length,
      clusters: ids.length,
      cohesion: placed.reduce((sum, point) => sum + scores[point], 0) / (placed.length || 1),
      ...(found.choice && { choice: found.choice }),
      ...(collection.vectorShare !== undefined && { vectorShare: collection.vectorShare }),
      ...(settings.seeds && { unknownSeeds: seeds.unknown }),
      ...(carried && { carriedOver: keeps && ids.every((id) => id < carried.nextId) }),
      text: collection.text,
      warnings: run.warnings,
      method: settings.method,
      options: {
        ...settings,
        ...found.options,
        ...(kept && ids.length > 0 && { clusters: ids.length }),
        text: space.vocabulary.settings,
        seed: run.seed,
      },
    },
  };
  const lineage = {
    nextId: ids.reduce(
      (next, id) => Math.max(next, id + 1),
      Math.max(carried?.nextId ?? 0, seeds.lists.length),
    ),
    drift: kept?.drift ?? 0,
    options: settings,
    renamed: carried?.renamed.filter((id) => members.has(id)) ?? [],
    isCorrected: carried?.isCorrected ?? false,
    rule,
    vectorShare: collection.vectorShare,
  };
  const isWaiting = (document: number) =>
    kept !== undefined &&
    (kept.standings[document] === Standing.new || kept.standings[document] === Standing.waiting) &&
    assignments[document] < kept.nextId &&
    (fits[pointOf[document]] ?? 0) < scale.median;
  return {
    result,
    names,
    isMoved,
    isWaiting,
    state: { reader: collection.reader, centres, clusterOfCentre: ids, scale, lineage },
  };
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
  const { result, names, isMoved, isWaiting, state } = await cluster(
    run,
    documents,
    options,
    "trainClusters",
    carried,
  );
  const { report, ...membership } = result;
  const all = [...documents.keys()];
  return new StoredClusters(report, {
    ...state,
    membership,
    ids: names,
    fingerprints: await fingerprintsOf(run, documents),
    knownByTerms: false,
    times: timesOf(run, documents),
    moved: new Set(all.filter(isMoved)),
    waiting: all
      .filter(isWaiting)
      .slice(-MOST_WAITING)
      .map((index) => ({ index, document: reduced(state.reader, documents[index]) })),
  });
}
