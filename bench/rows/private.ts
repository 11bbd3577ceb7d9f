import { type RecommenderData, trainRecommender } from "shelfwise";
import type { TestCase } from "shelfwise/evaluate";
import { readDocuments, readMovieLens } from "../../wasm-tests/real-data/data.js";
import { ndcgAt100 } from "../../wasm-tests/real-data/quality.js";
import { plantedTastes } from "../../wasm-tests/support/long-tail.js";
import { mean, timed } from "../support/measure.js";
import type { Row } from "../support/row.js";

const DELTA = 1e-5;

/** The mean over several draws of the noise. */
async function measure(data: RecommenderData, cases: TestCase[], epsilon: number, draws: number) {
  const runs = [];
  for (let draw = 0; draw < draws; draw++) {
    const { value, seconds } = await timed(() =>
      trainRecommender(data, { privacy: { epsilon, delta: DELTA } }),
    );
    using model = value;
    runs.push({ seconds, ndcg: await ndcgAt100(model, cases) });
  }
  return {
    ndcg: mean(runs.map(({ ndcg }) => ndcg)),
    seconds: mean(runs.map(({ seconds }) => seconds)),
  };
}

export const rows: Row[] = [
  {
    name: "private/ml-1m",
    async run() {
      const { training: interactions, test } = readMovieLens();
      const films = readDocuments("ml-1m");
      const catalogues = {
        "ids alone": films.map(({ id }) => ({ id })),
        "titles and genres": films.map(({ id, title, tags }) => ({ id, title, tags })),
      };
      const rows = [];
      for (const [catalogue, items] of Object.entries(catalogues)) {
        for (const epsilon of [1, 3, 8]) {
          const { ndcg, seconds } = await measure({ interactions, items }, test, epsilon, 10);
          rows.push({ catalogue, ε: epsilon, "NDCG@100": ndcg, seconds });
        }
      }
      return { title: "Private models of ml-1m, mean of ten draws", rows };
    },
  },
  {
    name: "private/users",
    async run() {
      const items = Array.from({ length: 2000 }, (_, id) => ({ id }));
      const rows = [];
      for (const users of [5000, 50_000, 500_000]) {
        const { interactions, cases } = plantedTastes(users, items.length, 15);
        using popularity = await trainRecommender({ interactions }, { method: "popularity" });
        const row: Record<string, number> = {
          users,
          popularity: await ndcgAt100(popularity, cases),
        };
        for (const epsilon of [1, 3, 8])
          row[`ε = ${epsilon}`] = (await measure({ interactions, items }, cases, epsilon, 1)).ndcg;
        rows.push(row);
      }
      return { title: "NDCG@100 of private models of simulated logs, one draw", rows };
    },
  },
];
