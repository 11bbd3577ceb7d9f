// New subjects among added documents.
import type { ClusterHead } from "../../contract/cluster-edits.js";
import type { CheckedDocument } from "../../contract/documents.js";
import { parseOptions } from "../../core/options.js";
import type { Handle } from "../../wasm/module.js";
import type { Run } from "../../wasm/run.js";
import {
  FeatureSpace,
  type Sequences,
  growVocabulary,
  learnText,
  splitOf,
  textOptions,
} from "../text/index.js";
import { type Reader, readRows } from "./collection.js";
import { describeClusters } from "./labels.js";
import type { Lineage } from "./previous.js";

/** The most documents that wait for others of their subject, and the most words kept of each. */
export const MOST_WAITING = 200;
const WAITING_WORDS = 40;
const CHARACTERS_READ = 2000;

/** An added document that fits worse than most, and may yet be part of a new cluster. */
export interface Waiting {
  index: number;
  /** What is kept of it. Its words are in alphabetical order. */
  document: CheckedDocument;
}

export interface Centres {
  reader: Reader;
  centres: Handle;
  /** Each centre's cluster id. A merged cluster has several. */
  clusterOfCentre: number[];
}

export function reduced(
  { space, dimensions }: Reader,
  { text = "", tokens, tags, vector }: CheckedDocument,
): CheckedDocument {
  const some = (words: string[]) => [...new Set(words)].slice(0, WAITING_WORDS).sort();
  const words = (space?.vocabulary.wordsOfQuery(text.slice(0, CHARACTERS_READ)) ?? [])
    .filter(({ spelling, isStopWord }) => !isStopWord && !/^\d+$/.test(spelling))
    .map(({ spelling }) => spelling);
  return {
    ...(space && (tokens?.length ? { tokens: some(tokens) } : { text: some(words).join(", ") })),
    ...(space?.columnOfTag.length && tags ? { tags: some(tags) } : {}),
    ...(dimensions > 0 && vector && { vector }),
  };
}

/** Whether each term is in two documents or more. One that is in a single one binds nothing together. */
function sharedTerms({ size, offsets, terms }: Sequences): Uint8Array {
  const shared = new Uint8Array(size);
  const seenIn = new Int32Array(size);
  for (let document = 1; document < offsets.length; document++) {
    for (const term of terms.subarray(offsets[document - 1], offsets[document])) {
      if ((seenIn[term] ||= document) !== document) shared[term] = 1;
    }
  }
  return shared;
}

/** The centres, in a space that also has the terms that `documents` share. */
async function widen(run: Run, { reader, centres }: Centres, documents: CheckedDocument[]) {
  const { space } = reader;
  if (!space) return { reader, centres };
  const { vocabulary: grown, corpus } = await growVocabulary(run, space.vocabulary, documents);
  const { words, tags } = space.vocabulary;
  const used = {
    words: sharedTerms(corpus.words).fill(1, 0, words.length),
    tags: sharedTerms(corpus.tags).fill(1, 0, tags.length),
  };
  const { vocabulary } = grown.keeping(used, { words: words.length, tags: tags.length });
  const wider = new FeatureSpace(vocabulary, space.features, space.tagWeight);
  const columns = Int32Array.from(space.names.keys());
  space.columnOfTag.forEach(
    (column, tag) => column >= space.firstTag && (columns[column] = wider.columnOfTag[tag]),
  );
  return {
    reader: { ...reader, space: wider },
    centres: run.call("widenCentres", centres, columns, wider.names.length, splitOf(wider)),
  };
}

/** How often the members so far have a word or a tag. */
function backgroundOf(run: Run, { reader: { space }, centres }: Centres) {
  if (!space || space.vocabulary.settings.pairs) return undefined;
  const { uses, sizes } = run.call("tensorsOf", centres);
  const { vocabulary, features, columnOfTag } = space;
  const wordColumn = (word: string) => (features === "tags" ? undefined : vocabulary.wordOf(word));
  return {
    documents: Array.from(sizes.data).reduce((sum, size) => sum + size, 0),
    usesOf: (name: string, isTag: boolean) =>
      uses.data[(isTag ? columnOfTag[vocabulary.tagOf(name) ?? -1] : wordColumn(name)) ?? -1] ?? 0,
  };
}

/**
 * Opens a cluster for each new subject among `pool`, which are some of the last `arrivals`. `members` has
 * each new cluster's places in the pool, the most typical first. It gives nothing if there is none.
 */
export async function openClusters(
  run: Run,
  before: Centres,
  pool: CheckedDocument[],
  arrivals: number,
  { nextId, options }: Lineage,
  labels: string[],
): Promise<(Centres & { heads: ClusterHead[]; members: number[][] }) | undefined> {
  const count = before.clusterOfCentre.length;
  const pointsIn = async (
    { reader, centres }: Omit<Centres, "clusterOfCentre">,
    documents: CheckedDocument[],
  ) => run.call("pointsFor", centres, await readRows(run, reader, documents, count + 40));
  const trial = await widen(run, before, pool);
  const limit =
    typeof options.clusters === "object" ? options.clusters.max - labels.length : pool.length;
  const groups = await run.task(
    "findNewGroups",
    trial.centres,
    await pointsIn(trial, pool),
    arrivals,
    limit,
  );
  const places = [...pool.keys()].filter((place) => groups[place] >= 0);
  if (places.length === 0) return undefined;

  // Only the founders' words join the vocabulary.
  const founders = places.map((place) => pool[place]);
  const groupOf = places.map((place) => groups[place]);
  const ids = Array.from({ length: new Set(groupOf).size }, (_, group) => nextId + group);
  const wider = await widen(run, before, founders);
  const points = await pointsIn(wider, founders);
  const centres = run.call("moreCentres", wider.centres, points, groupOf, ids.length);
  const { scores } = await run.task(
    "measureMembers",
    centres,
    points,
    groupOf.map((group) => count + group),
  );
  const members = ids.map((): number[] => []);
  for (const at of [...places.keys()].sort((a, b) => scores[b] - scores[a]))
    members[groupOf[at]].push(places[at]);

  const text =
    before.reader.space?.vocabulary.settings ?? parseOptions(textOptions, options.text, "text");
  const readable = await learnText(run, pool, {
    ...text,
    minDocuments: 1,
    pairs: false,
    dropBoilerplate: false,
  });
  const heads = await describeClusters(
    run,
    { documents: pool, ...readable },
    ids.map((id, group) => ({ id, members: members[group] })),
    { query: options.query, others: labels, background: backgroundOf(run, before) },
  );
  return {
    reader: wider.reader,
    centres,
    clusterOfCentre: [...before.clusterOfCentre, ...ids],
    heads,
    members,
  };
}
