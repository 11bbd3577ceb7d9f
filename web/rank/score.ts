// The one scoring path. A score of 0 means that the file has nothing to say about an item.
import type { Published, Table } from "../format/published-reader.js";
import type { Event } from "./input.js";

/** How much each item of a history counts. */
export type Shares = Map<number, number>;

/** Makes a thousand plays count ten times as much as one. */
const confidence = (weight: number) => Math.log2(1 + weight);

/** The table that answers a history, and its items' shares. */
export function weigh(
  { sets, next, similar, decay }: Published,
  events: Event[],
  ordered?: boolean,
): [Table | undefined, Shares] {
  const inOrder = ordered && next;
  const shares: Shares = new Map();
  events.forEach(([item, weight], at) => {
    const share = inOrder ? confidence(weight) * (events.length - at) ** -decay : weight;
    shares.set(item, (shares.get(item) ?? 0) + share);
  });
  if (!inOrder) shares.forEach((weight, item) => shares.set(item, confidence(weight)));
  return [inOrder || (sets ?? next ?? similar), shares];
}

export function forRow(
  table: Table | undefined,
  row: number,
  use: (item: number, weight: number) => void,
): void {
  if (!table) return;
  const { starts, items, weights } = table;
  for (let at = starts[row]; at < starts[row + 1]; at++) use(items[at], weights[at]);
}

function addLowRank(
  { rank, core, sources, targets, vectors }: Published,
  shares: Shares,
  scores: Float32Array,
): void {
  const taste = new Float32Array(rank);
  core.forEach((item, place) => {
    const share = (shares.get(item) ?? 0) * sources[place];
    for (let k = 0; share && k < rank; k++) taste[k] += share * vectors[place * rank + k];
  });
  for (let place = 0, at = 0; place < core.length; place++) {
    let product = 0;
    for (let k = 0; k < rank; k++) product += taste[k] * vectors[at++];
    scores[core[place]] += product * targets[place];
  }
}

/** The part of every item's score that is a sum over the history. */
export function sumRows(
  file: Published,
  table: Table | undefined,
  shares: Shares,
  scores: Float32Array = new Float32Array(file.ids.length),
): Float32Array {
  shares.forEach((share, source) => {
    forRow(table, source, (item, weight) => (scores[item] += share * weight));
    // The table of similar items leaves out an item's cosine to itself.
    if (table && table === file.similar) scores[source] += share;
  });
  if (table === file.sets) addLowRank(file, shares, scores);
  return scores;
}

/** Overwrites `spare`, if there is one. */
export function score(
  file: Published,
  table: Table | undefined,
  shares: Shares,
  spare?: Float32Array,
): Float32Array {
  const scores = sumRows(file, table, shares, spare?.fill(0));
  const { bias, biasGrowth } = file;
  if (bias && shares.size && (!file.sets || table === file.sets)) {
    const weight = [...shares.values()].reduce((a, b) => a + b) ** biasGrowth;
    for (let item = 0; item < bias.length; item++) scores[item] += weight * bias[item];
  }
  return scores;
}

/** An item's stored neighbours, and then theirs, so that a filtered list stays on the subject. */
export function likeness({ ids, similar }: Published, subject: number): Float32Array {
  const scores = new Float32Array(ids.length);
  let least = 1;
  forRow(similar, subject, (_, cosine) => (least = Math.min(least, cosine)));
  forRow(similar, subject, (near, first) =>
    forRow(similar, near, (far, second) => {
      scores[far] = Math.max(scores[far], 0.99 * least * Math.min(first * second, 1));
    }),
  );
  forRow(similar, subject, (near, cosine) => (scores[near] = Math.min(cosine, 1)));
  return scores;
}

/** The mean of the scores outside `own`, and a scale that is 0 up to it and 1 at their top. */
function strengths(scores: Float32Array, own: Shares): [number, (item: number) => number] {
  const others = scores.slice();
  own.forEach((_, item) => (others[item] = 0));
  let [total, top] = [0, -Infinity];
  for (let item = 0; item < others.length; item++) {
    total += others[item];
    if (others[item] > top) top = others[item];
  }
  const mean = total / others.length;
  return [mean, (item) => (others[item] > mean ? (others[item] - mean) / (top - mean) : 0)];
}

/** Lowers what the dislikes speak against, by the equation in cpp/recommenders/dislikes.h. */
export function applyDislikes(
  file: Published,
  history: Shares,
  dislikes: Set<number>,
  scores: Float32Array,
): void {
  const [table, averse] = weigh(
    file,
    [...dislikes].map((item) => [item, 1]),
  );
  const [mean, liked] = strengths(scores, history);
  const [, disliked] = strengths(sumRows(file, table, averse), averse);
  const neutral = table === file.similar ? 0 : mean;
  const weight = Math.sqrt(averse.size / history.size);
  for (let item = 0; item < scores.length; item++) {
    if (!scores[item] || scores[item] <= neutral) continue;
    const kept = 1 / (1 + (weight * disliked(item)) / (liked(item) + 0.1));
    scores[item] = neutral + kept * kept * (scores[item] - neutral);
  }
}
