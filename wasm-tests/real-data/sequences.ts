// The Amazon review logs, split as the papers on next-item ranking split them.
import type { Recommender } from "shelfwise";
import { readDocuments, readTable } from "./data.js";

/**
 * - `refitted` trains on all but each user's last item, as a site would.
 * - `strict` trains without the last two, as the papers do. The second last is in the query.
 * - `validation` trains as `strict` does, and asks for the second last.
 */
export type Protocol = "refitted" | "strict" | "validation";

export function readSequences(set: string, protocol: Protocol) {
  const sequences = new Map<string, string[]>();
  for (const { user, item } of readTable<"user" | "item">(set, "interactions")) {
    if (!sequences.get(user)?.push(item)) sequences.set(user, [item]);
  }
  const [untrained, target] = [protocol === "refitted" ? 1 : 2, protocol === "validation" ? 2 : 1];
  return {
    items: readDocuments(set),
    interactions: [...sequences].flatMap(([user, items]) =>
      items.slice(0, -untrained).map((item, time) => ({ user, item, time })),
    ),
    cases: Array.from(sequences.values(), (items) => ({
      history: items.slice(0, -target),
      target: items[items.length - target],
    })),
  };
}

type Cases = ReturnType<typeof readSequences>["cases"];

export function scoreLists(lists: { item: unknown }[][], cases: Cases) {
  const ranks = lists.map((list, i) => list.findIndex(({ item }) => item === cases[i].target));
  const hits = ranks.filter((rank) => rank >= 0);
  return {
    hitRate: hits.length / cases.length,
    ndcg: hits.reduce((sum, rank) => sum + 1 / Math.log2(rank + 2), 0) / cases.length,
  };
}

/** HR@10 and NDCG@10 among all the items outside each history. */
export async function scoreNext(model: Recommender, cases: Cases, ordered = true) {
  const queries = cases.map(({ history }) => ({ history, ordered }));
  return scoreLists(await model.recommendMany(queries), cases);
}
