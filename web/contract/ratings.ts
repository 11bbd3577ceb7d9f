/** The tops of the scales in common use. */
const SCALES = [1, 5, 10, 20, 100];
/** 3.5 of 5 stars, 7 of 10 and 70 of 100. */
const LIKED_SHARE = 0.7;
/** A few slips of the hand do not change the scale. */
const TOP_QUANTILE = 0.99;

/**
 * The least rating that is a like. On a scale that goes below 0, it is any above 0. Where that would
 * leave no like, the highest ratings are likes. NaN stands for no rating.
 */
export function defaultMinRating(ratings: ArrayLike<number>): number | undefined {
  const sorted = Float64Array.from(ratings).filter(Number.isFinite).sort();
  if (sorted.length === 0) return undefined;
  const at = (quantile: number) => sorted[Math.round(quantile * (sorted.length - 1))];
  const [low, high] = [at(1 - TOP_QUANTILE), at(TOP_QUANTILE)];
  const scale = SCALES.find((scale) => scale >= high) ?? high;
  const line =
    low < 0 && high > 0
      ? sorted.find((rating) => rating > 0)
      : Number((LIKED_SHARE * scale).toPrecision(6));
  return Math.min(line ?? high, high);
}
