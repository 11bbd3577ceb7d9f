// xQuAD with the history as its aspects. cpp/recommenders/diversity.h has the equations.
import type { Published, Table } from "../format/published-reader.js";
import { forRow, likeness, sumRows } from "./score.js";

export const MOST_CANDIDATES = 1000;
const MOST_ASPECTS = 32;
const MOST_PICKS = 200;
/** No pick covers an aspect fully, so a large interest comes round again sooner than a small one. */
const MOST_COVER = 0.9;

const largest = (values: number[]) => Math.max(...values, 1e-20);

/** Reorders the first `count` places of `ranked`, which is best first. */
export function diversify(
  file: Published,
  table: Table | undefined,
  history: number[],
  ranked: number[],
  scores: Float32Array,
  count: number,
  diversity: number,
): number[] {
  const candidates = ranked.slice(0, MOST_CANDIDATES);
  const { length } = candidates;
  const lowest = scores[candidates[length - 1]];
  const range = scores[candidates[0]] - lowest;
  const relevance = candidates.map(
    (item, c) => ((range ? (scores[item] - lowest) / range : 1) + 1 - c / length) / 2,
  );
  const run = Math.ceil(history.length / MOST_ASPECTS);
  const covers = history
    .filter((_, at) => at % run === 0)
    .map((aspect) => {
      const [cosines, weights] = [
        likeness(file, aspect),
        sumRows(file, table, new Map([[aspect, 1]])),
      ].map((row) => {
        const values = candidates.map((item) => row[item]);
        const unit = largest(values);
        return values.map((value) => value / unit);
      });
      // Weights stand in where the file has no cosine.
      return cosines.map((cosine, c) => MOST_COVER * (cosine || Math.max(weights[c], 0) / 2) ** 2);
    });
  const uncovered = covers.map(() => 1);
  const novelty = new Float32Array(scores.length).fill(1);
  const picks = new Set<number>();
  while (picks.size < Math.min(count, length, MOST_PICKS)) {
    const gains = candidates.map((item, c) =>
      picks.has(item)
        ? 0
        : Math.sqrt(relevance[c]) *
          covers.reduce((sum, cover, aspect) => sum + uncovered[aspect] * cover[c], 0),
    );
    const unit = largest(gains);
    const merits = candidates.map((item, c) =>
      picks.has(item)
        ? -1
        : novelty[item] * ((1 - diversity) * relevance[c] + (diversity * gains[c]) / unit),
    );
    const pick = merits.indexOf(Math.max(...merits));
    picks.add(candidates[pick]);
    const most = largest(uncovered);
    covers.forEach((cover, aspect) => (uncovered[aspect] *= (1 - cover[pick]) / most));
    if (!file.readsContent) continue;
    // Items count as variants of one thing in part from a cosine of 0.5, and fully from 0.75.
    forRow(file.similar, candidates[pick], (item, cosine) => {
      novelty[item] *= 1 - 0.95 * diversity * Math.min(Math.max(4 * cosine - 2, 0), 1);
    });
  }
  return [...new Set([...picks, ...ranked])];
}
