import { trainRecommender } from "shelfwise";
import { loadRanker } from "shelfwise/rank";
import { describe, expect, it } from "vitest";
import { needsData } from "../support/real-data.js";
import { readMovieLens } from "./data.js";
import { ndcgOf, readPosts, sameTopThree } from "./published.js";

describe("a published file", () => {
  it("keeps 98% of the default model's NDCG@100 on ml-1m in 300 KB", async (context) => {
    needsData(context);
    const { training, test } = readMovieLens();
    using model = await trainRecommender({ interactions: training });
    const ranker = await loadRanker(await model.publish({ maxBytes: 300_000 }));
    const queries = test.map(({ history }) => ({ history }));
    const full = ndcgOf(await model.recommendMany(queries, { count: 100 }), test);
    const lists = queries.map((query) => ranker.recommend(query, { count: 100 }));
    expect(ndcgOf(lists, test)).toBeGreaterThan(0.98 * full);
  });

  it("holds 500 posts in 30 KB, with their related posts", async (context) => {
    needsData(context);
    using model = await trainRecommender({ items: readPosts(500) });
    const bytes = await model.publish();
    expect(bytes.length).toBeLessThanOrEqual(30_000);
    expect(await sameTopThree(model, await loadRanker(bytes))).toBeGreaterThan(0.95);
  });
});
