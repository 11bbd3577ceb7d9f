// Names for the rows of a comparison, and whether the first row's lead is more than chance.
import { isRecord } from "../core/lists.js";
import { estimateOf } from "./ranking-metrics.js";

export interface Verdict {
  /** What the results are ranked by, such as "NDCG@100". */
  metric: string;
  /** The first result's name, if it beats every other by more than chance, at 95% confidence. */
  winner?: string;
  /** The names of the results that chance alone could have put behind the first. */
  withinChance: string[];
  /** The first result's score less the second's. */
  lead: number;
  /** The largest such lead that is put down to chance. Absent where there is too little to tell. */
  margin?: number;
}

/** All contenders have the same runs and cases, in the same order, so their differences are paired. */
export interface Contender {
  name: string;
  score: number;
  byRun: number[];
  byCase?: number[];
}

/** The 97.5% point of Student's t: from the table, and then Fisher's expansion. */
function studentT(freedom: number): number {
  return (
    [12.706, 4.303, 3.182, 2.776][freedom - 1] ??
    1.96 + 2.372 / freedom + 2.822 / freedom ** 2 + 2.556 / freedom ** 3
  );
}

function marginOf(first: number[] = [], second: number[] = [], owners: unknown[] = []): number[] {
  const count = new Set(first.map((_, index) => owners[index] ?? Symbol())).size;
  const differences = first.map((value, index) => value - second[index]);
  return count > 1 ? [studentT(count - 1) * estimateOf(differences, owners).standardError] : [];
}

/** Chance enters by who was tested and by how training fell out, so a lead must pass a paired t-test over both. */
export function verdictOf(
  metric: string,
  [best, ...rest]: Contender[],
  owners?: unknown[],
): Verdict {
  const gaps = rest.map(({ name, score, byRun, byCase }) => {
    const ofCases = marginOf(best.byCase, byCase, owners);
    // Repeats on one user are no evidence of any other.
    const margins =
      byCase && ofCases.length === 0 ? [] : [...marginOf(best.byRun, byRun), ...ofCases];
    return {
      name,
      lead: best.score - score,
      margin: margins.length > 0 ? Math.max(...margins) : undefined,
    };
  });
  const withinChance = gaps
    .filter(({ lead, margin = Infinity }) => lead <= margin)
    .map(({ name }) => name);
  const winner = rest.length > 0 && withinChance.length === 0 ? best.name : undefined;
  return { metric, winner, withinChance, lead: gaps[0]?.lead ?? 0, margin: gaps[0]?.margin };
}

/** The sample standard deviation. */
export function spreadOf(values: number[]): number {
  return estimateOf(values).standardError * Math.sqrt(values.length);
}

function settingsOf(options: object, prefix = ""): string[] {
  return Object.entries(options).flatMap(([key, value]: [string, unknown]) => {
    if (isRecord(value) && !Array.isArray(value)) return settingsOf(value, `${prefix}${key}.`);
    const text = typeof value === "string" ? value : (JSON.stringify(value) as string | undefined);
    return text === undefined ? [] : `${prefix}${key}=${text}`;
  });
}

/** Names each entry by its method and the settings that part it from others of that method. Repeats are dropped. */
export function named<Entry extends { method: string }>(entries: Entry[]): Map<string, Entry> {
  return new Map(
    entries.map((entry) => {
      const rivals = entries
        .filter(({ method }) => method === entry.method)
        .map((each) => settingsOf(each));
      const own = settingsOf(entry).filter(
        (setting) => !rivals.every((all) => all.includes(setting)),
      );
      return [[entry.method, ...own.sort()].join(" "), entry];
    }),
  );
}
