import type { Recommender } from "../client/recommenders.js";
import { copyIds } from "../contract/query.js";
import { ShelfwiseError } from "../core/errors.js";
import { checkLimit } from "../core/limits.js";
import { invalidInput, isRecord, listOf } from "../core/lists.js";
import type { Id, RunOptions } from "../core/types.js";
import type { TestCase } from "./splits.js";

/** Few enough results at a time that receiving them never blocks the page. */
const RESULTS_PER_BATCH = 20_000;

export function checkCases(cases: unknown): TestCase[] {
  const list = listOf(cases, "cases", (count) => checkLimit("users", count, "cases"));
  if (list.length === 0) throw new ShelfwiseError("invalid-input", "There are no cases to test.");
  return list.map((each, index) => {
    const where = `cases[${index}]`;
    if (!isRecord(each)) throw invalidInput(where, "an object such as { history, targets }", each);
    const targets = copyIds(each.targets, `${where}.targets`);
    if (targets.length > 0) return { ...each, targets };
    throw new ShelfwiseError("invalid-input", `${where}.targets is empty. Leave that case out.`);
  });
}

/** Yields each case with its first `count` items, in order. */
export async function* rankCases(
  recommender: Recommender,
  cases: TestCase[],
  { onProgress, ...options }: RunOptions & { count: number; among?: readonly Id[] },
): AsyncGenerator<[TestCase, Id[]]> {
  const size = Math.ceil(RESULTS_PER_BATCH / Math.max(options.count, 100));
  for (let first = 0; first < cases.length; first += size) {
    const batch = cases.slice(first, first + size);
    const queries = batch.map(({ history, user }) => ({ history, user }));
    const shared = batch[0].among ?? options.among;
    const rankings = await (batch.some(({ among = options.among }) => among !== shared)
      ? Promise.all(
          batch.map(({ among = options.among }, index) =>
            recommender.recommend(queries[index], { ...options, among }),
          ),
        )
      : recommender.recommendMany(queries, { ...options, among: shared }));
    for (const [index, each] of batch.entries()) {
      yield [each, rankings[index].map(({ item }) => item)];
    }
    onProgress?.({ phase: "evaluating", done: first + batch.length, total: cases.length });
  }
}
