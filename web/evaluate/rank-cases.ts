import type { Query, RecommendOptions, Recommender } from "../client/recommenders.js";
import { copyIds } from "../contract/query.js";
import { ShelfwiseError } from "../core/errors.js";
import { checkLimit } from "../core/limits.js";
import { invalidInput, isRecord, listOf } from "../core/lists.js";
import type { Id, RunOptions } from "../core/types.js";
import type { TestCase } from "./cases.js";
import { type Hits, hitsOf } from "./ranking-metrics.js";
import { onlyPhase } from "./progress.js";

/** Few enough results at a time that receiving them never blocks the page. */
const RESULTS_PER_BATCH = 20_000;

export interface Outcome extends Hits {
  historyLength?: number;
  owner?: string;
}

export interface Rankings {
  outcomes: Outcome[];
  /** For each item that was in any list, its best place. */
  bestPlaces: number[];
}

type Settings = RunOptions & { count: number; among?: readonly Id[] };

/** Gives each case's first items, in order. The cases rank among the same items. */
export type Ranker = (cases: TestCase[], settings: Settings) => Promise<Id[][]>;

export function checkCases(cases: unknown): TestCase[] {
  const list = listOf(cases, "cases", (count) => checkLimit("users", count, "cases"));
  if (list.length === 0) throw new ShelfwiseError("invalid-input", "There are no cases to test.");
  return list.map((each, index) => {
    const where = `cases[${index}]`;
    if (!isRecord(each)) throw invalidInput(where, "an object such as { history, targets }", each);
    const targets = copyIds(each.targets, `${where}.targets`);
    // Inheriting leaves a history that is made on demand unmade.
    if (targets.length > 0) return Object.create(each, { targets: { value: targets } }) as TestCase;
    throw new ShelfwiseError("invalid-input", `${where}.targets is empty. Leave that case out.`);
  });
}

/** The `known` owners are asked for by id: the model was trained on their histories, and may have learnt more of them. */
export function rankerOf(recommender: Recommender, known?: Set<string>): Ranker {
  const queryOf = ({ history, user, owner, ordered }: TestCase): Query => ({
    ...(known?.has(String(owner)) && history?.length ? { user: owner } : { history, user }),
    ...(ordered && { ordered }),
  });
  return async (cases, settings: RecommendOptions) => {
    const lists = await recommender.recommendMany(cases.map(queryOf), settings);
    return lists.map((list) => list.map(({ item }) => item));
  };
}

/** Gives everyone one list, less what they have had. */
export function rankerOfList(list: readonly Id[]): Ranker {
  return async (cases, { count, among, signal }) => {
    signal?.throwIfAborted();
    const allowed = among && new Set(among.map(String));
    const items = allowed ? list.filter((item) => allowed.has(String(item))) : list;
    return cases.map(({ history = [] }) => {
      const had = new Set(
        history.map((entry) =>
          String(typeof entry === "object" && "item" in entry ? entry.item : entry),
        ),
      );
      return items
        .slice(0, count + had.size)
        .filter((item) => !had.has(String(item)))
        .slice(0, count);
    });
  };
}

export async function rankCases(
  rank: Ranker,
  cases: TestCase[],
  { onProgress, ...settings }: Settings,
): Promise<Rankings> {
  const outcomes: Outcome[] = [];
  const bestPlaces = new Map<Id, number>();
  const size = Math.ceil(RESULTS_PER_BATCH / Math.max(settings.count, 100));
  for (let first = 0; first < cases.length; first += size) {
    const batch = cases
      .slice(first, first + size)
      .map(({ history, user, ordered, targets, owner, among = settings.among }) => ({
        history,
        user,
        ordered,
        targets,
        owner,
        among,
      }));
    const areAlike = batch.every(({ among }) => among === batch[0].among);
    const groups = areAlike ? [batch] : batch.map((each) => [each]);
    const lists = await Promise.all(
      groups.map((group) => rank(group, { ...settings, among: group[0].among })),
    );
    lists.flat().forEach((list, index) => {
      const { targets, history, owner } = batch[index];
      outcomes.push({
        ...hitsOf(list, targets),
        historyLength: history?.length,
        owner: owner?.toString(),
      });
      list.forEach((item, at) => bestPlaces.set(item, Math.min(bestPlaces.get(item) ?? at, at)));
    });
    onProgress?.(onlyPhase("evaluating", first + batch.length, cases.length));
  }
  return { outcomes, bestPlaces: [...bestPlaces.values()] };
}
