// The measures of related items, the feed, search and tags, for the benchmarks and the real-data tests.
import { type Recommender, type RecommenderOptions, trainRecommender } from "shelfwise";
import { evaluateSimilar } from "shelfwise/evaluate";
import { randomBelow, shuffled } from "../../web/evaluate/random.js";
import { type DataDocument, readDocuments } from "./data.js";

export const average = (values: number[]) => values.reduce((a, b) => a + b, 0) / values.length;

export const sampleOf = <Row>(rows: readonly Row[], count: number, seed: number) =>
  shuffled(rows, randomBelow(seed)).slice(0, count);

/** Without the tags, which are the truth. */
export const withheld = (documents: DataDocument[]) =>
  documents.map(({ id, text, tokens }) => ({ id, text, tokens }));

/** A small catalogue is drawn several times, to about this many documents in all. */
const DOCUMENTS_DRAWN = 2000;

/** The catalogues of one size. A labelled one of under 100 documents is drawn from five labels. */
export function cataloguesOf(all: DataDocument[], size: number): DataDocument[][] {
  const labels = [...new Set(all.map(({ label }) => label))];
  return Array.from({ length: Math.ceil(DOCUMENTS_DRAWN / size) }, (_, draw) => {
    const some = size < 100 ? sampleOf(labels, 5, draw) : labels;
    return sampleOf(
      all.filter(({ label }) => some.includes(label)),
      size,
      100 + draw,
    );
  });
}

/** The share of the top three that is right: by a rare tag where the set has tags, and else by label. */
export async function relatedPrecision(
  catalogues: DataDocument[][],
  train: (items: ReturnType<typeof withheld>) => Promise<Recommender>,
): Promise<number> {
  let [right, asked] = [0, 0];
  for (const documents of catalogues) {
    using model = await train(withheld(documents));
    const truth = documents.some(({ tags }) => tags) ? { tags: documents } : { labels: documents };
    const { precision, items } = await evaluateSimilar(model, truth, { sample: DOCUMENTS_DRAWN });
    right += precision.mean * items;
    asked += items;
  }
  return right / asked;
}

export const trainedWith = (options?: RecommenderOptions) => (items: ReturnType<typeof withheld>) =>
  trainRecommender({ items }, options);

/** Readers of random subjects. Each figure is a mean over them. */
export async function feedFigures(model: Recommender, documents: DataDocument[], readers = 60) {
  const labelOf = new Map(documents.map(({ id, label }) => [id, label]));
  const labels = [...new Set(labelOf.values())];
  const rows: number[][] = [];
  for (let reader = 0; reader < readers; reader++) {
    const subjects = sampleOf(labels, 3, reader);
    const read = (subject: number, count: number) =>
      sampleOf(
        documents.filter(({ label }) => label === subjects[subject]),
        count,
        reader,
      ).map(({ id }) => id);
    const on = async (subject: number, history: string[], dislikes: string[] = []) =>
      (await model.recommend({ history, dislikes }))
        .map(({ item }) => String(item))
        .filter((item) => labelOf.get(item) === subjects[subject]);
    const mixed = [...read(0, 22), ...read(1, 5), ...read(2, 3)];
    const two = [...read(0, 10), ...read(1, 5)];
    const counts = [(await on(0, two)).length];
    const dismissed: string[] = [];
    // The reader dismisses the first of the larger subject each time, while there is one.
    for (let round = 0; round < 10; round++) {
      dismissed.push(...(await on(0, two, dismissed)).slice(0, 1));
      counts.push((await on(0, two, dismissed)).length);
    }
    rows.push([
      Number((await on(1, mixed)).length > 0),
      (await on(0, mixed)).length,
      counts[0],
      counts[1],
      counts[10],
      Number(counts[10] <= 5),
    ]);
  }
  const [sixthShown, largest, before, afterOne, afterTen, atMostHalf] = rows[0].map((_, at) =>
    average(rows.map((row) => row[at])),
  );
  return { sixthShown, largest, before, afterOne, afterTen, atMostHalf };
}

/** How often one of the top three is right, for questions that the model has not seen. */
export async function tagHitRate(questions = 2000): Promise<number> {
  const all = sampleOf(readDocuments("stack-exchange"), Infinity, 7);
  using model = await trainRecommender({ items: all.slice(questions) });
  const hits: number[] = [];
  for (const { text, tags } of all.slice(0, questions)) {
    const suggested = await model.suggestTags({ text }, { count: 3 });
    hits.push(Number(suggested.some(({ term }) => tags?.includes(term))));
  }
  return average(hits);
}

/** Tags that at least ten papers have, as typed words, and those papers. */
export function tagQueries(documents: DataDocument[], count: number) {
  const tagged = new Map<string, Set<string>>();
  for (const { id, tags = [] } of documents) {
    for (const tag of tags) tagged.set(tag, (tagged.get(tag) ?? new Set<string>()).add(id));
  }
  const common = [...tagged].filter(([, ids]) => ids.size >= 10);
  return sampleOf(common, count, 7).map(([tag, ids]) => ({ text: tag.replace(/[-_]/g, " "), ids }));
}

/** The share of the first ten places that hold a paper with the tag. */
export async function searchPrecision(
  queries: ReturnType<typeof tagQueries>,
  search: (text: string) => unknown[] | Promise<unknown[]>,
): Promise<number> {
  const shares: number[] = [];
  for (const { text, ids } of queries) {
    shares.push((await search(text)).slice(0, 10).filter((id) => ids.has(String(id))).length / 10);
  }
  return average(shares);
}
