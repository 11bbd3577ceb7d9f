// How much of a model its published file keeps.
import type { Recommender } from "shelfwise";
import type { Ranker, Recommendation } from "shelfwise/rank";
import { readDocuments } from "./data.js";

/** The mean NDCG@100 of lists of that length. */
export function ndcgOf(lists: Recommendation[][], cases: { targets: string[] }[]): number {
  const gain = (rank: number) => 1 / Math.log2(rank + 2);
  const total = lists.reduce((sum, list, at) => {
    const { targets } = cases[at];
    const found = list.reduce(
      (s, { item }, r) => s + (targets.includes(String(item)) ? gain(r) : 0),
      0,
    );
    return sum + found / targets.slice(0, 100).reduce((s, _, r) => s + gain(r), 0);
  }, 0);
  return total / lists.length;
}

/** The share of the items whose top three from `similar` are the full model's, in its order. */
export async function sameTopThree(model: Recommender, ranker: Ranker, every = 1): Promise<number> {
  const ids = ranker.items().filter((_, at) => at % every === 0);
  const keyOf = (list: Recommendation[]) => list.map(({ item }) => item).join("\n");
  const full = await model.similarMany(ids, { count: 3 });
  const same = ids.filter((id, at) => keyOf(ranker.similar(id, { count: 3 })) === keyOf(full[at]));
  return same.length / ids.length;
}

/** Posts from 20-newsgroups, with ids such as a blog's: five words of the text, as a path. */
export function readPosts(count: number) {
  const all = readDocuments("20-newsgroups");
  return Array.from({ length: count }, (_, at) => {
    const { text = "" } = all[Math.floor((at * all.length) / count)];
    const words = text.toLowerCase().match(/[a-z]+/g) ?? [];
    return { id: `posts/${words.slice(0, 5).join("-")}-${at}.md`, text };
  });
}
