// From scores to a list: filters, groups, and popularity where the scores run out.
import type { FilterOptions, Recommendation } from "../contract/recommenders.js";
import { matcherOf } from "../core/where.js";
import type { Published } from "../format/published-reader.js";
import { indicesOf } from "./input.js";

/** Gives at least `count` items where there are so many, best first. */
export type Select = (count: number, allows: (item: number) => boolean) => number[];

/** The `count` best of the items that are allowed. Ties go by catalogue order. */
export function topItems(
  scores: Float32Array,
  count: number,
  allows: (item: number) => boolean,
  skipped = NaN,
): number[] {
  let best: number[] = [];
  let threshold = -Infinity;
  const trim = () => best.sort((a, b) => scores[b] - scores[a] || a - b).slice(0, count);
  for (let item = 0; item < scores.length; item++) {
    const value = scores[item];
    // Few items pass the threshold, so the filters are seldom asked.
    if (value > threshold && value !== skipped && allows(item) && best.push(item) > 2 * count) {
      best = trim();
      threshold = scores[best[count - 1]];
    }
  }
  return trim();
}

/**
 * Lists what `select` gives, and then the most popular of the rest as fallbacks. `hidden` items are
 * never listed. `fallbackScore` is given a fallback's prior, and the least score before it.
 */
export function makeList(
  file: Published,
  fieldNames: Set<string>,
  { count = 10, exclude, among, where, perGroup = Infinity }: FilterOptions,
  hidden: Iterable<number>,
  scores: Float32Array,
  select: Select,
  fallbackScore: (prior: number, least?: number) => number,
): Recommendation[] {
  const { ids, prior, groups, fields } = file;
  const excluded = new Set([...hidden, ...indicesOf(file, exclude, "exclude")]);
  const candidates = among && indicesOf(file, among, "among");
  const matches = where && matcherOf(where, fieldNames);
  const allows = (item: number) =>
    (candidates?.has(item) ?? true) &&
    !excluded.has(item) &&
    (matches?.(fields[item] || undefined) ?? true);

  // Where groups leave a list short, a longer ranking is made.
  for (let length = count; ; length *= 8) {
    const scored = select(length, allows);
    const listed = new Set(scored);
    const rest =
      scored.length < length
        ? topItems(prior, length - scored.length, (item) => !listed.has(item) && allows(item))
        : [];
    const taken = new Map<number, number>();
    const kept = [...scored, ...rest].filter((item) => {
      const earlier = taken.get(groups[item]) ?? 0;
      taken.set(groups[item], earlier + 1);
      return !groups[item] || earlier < perGroup;
    });
    if (kept.length < count && scored.length + rest.length >= length) continue;

    let least: number | undefined;
    return kept.slice(0, count).map((item) => {
      const result: Recommendation = { item: ids[item], score: scores[item] };
      if (listed.has(item)) {
        least = Math.min(least ?? Infinity, result.score);
      } else {
        result.score = fallbackScore(prior[item], least);
        result.fallback = true;
      }
      if (fields[item]) result.fields = structuredClone(fields[item]);
      return result;
    });
  }
}
