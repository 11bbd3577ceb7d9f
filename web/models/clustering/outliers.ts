// Which fits are too poor for a member.

/** Fewer documents do not show what a usual fit is. */
const LEAST_DOCUMENTS = 5;
/**
 * The fits of members are about log-normal. Their lower tail is extended from this quantile, which a few
 * strays hardly move, to about the 3% that lie this many times as far below the median.
 */
const QUANTILE = 0.12;
const REACH = 1.7;
/** As shares of the median: what is always an outlier, and what never is. */
const [ALWAYS, NEVER] = [0.15, 0.7];

/** A member's own words were counted when the vocabulary was chosen, and a new document's were not. */
export const NEW_ALLOWANCE = 0.85;

export interface FitScale {
  /** A document that fits no better than this is an outlier. Below 0, none is. */
  least: number;
  median: number;
}

export function scaleOf(fits: Float32Array): FitScale {
  const sorted = fits.slice().sort();
  const at = (share: number) => sorted[Math.floor(share * sorted.length)] ?? 0;
  const median = at(0.5);
  if (sorted.length < LEAST_DOCUMENTS) return { least: -1, median };
  // Rounded, since engines differ in a power's last bit.
  const share = median > 0 ? Math.fround((at(QUANTILE) / median) ** REACH) : 0;
  return { least: median * Math.min(Math.max(share, ALWAYS), NEVER), median };
}
