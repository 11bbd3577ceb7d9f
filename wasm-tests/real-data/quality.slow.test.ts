// Floors under the figures of docs/, on the public data sets. They check quality, never time.
import { trainRecommender, trainTopics } from "shelfwise";
import { evaluateTrials } from "shelfwise/evaluate";
import { beforeEach, expect, it, vi } from "vitest";
import { needsData } from "../support/real-data.js";
import { readDocuments, readMovieLens } from "./data.js";
import { ndcgAt100, readCiteULike, readTrials, scoreClustering, textOf } from "./quality.js";

vi.setConfig({ testTimeout: 400_000 });
beforeEach(needsData);

it("LDA reaches an exact sampler's likelihood on citeulike-t", async () => {
  const options = {
    method: "lda",
    topics: 80,
    alpha: 0.1,
    iterations: 200,
    text: { minDocuments: 1, maxWords: 1e6 },
  };
  using model = await trainTopics(readDocuments("citeulike-t"), options);
  expect(model.report.logLikelihood).toBeGreaterThan(-7.76);
});

it("tags help LDA on stack-exchange", async () => {
  const score = async (method) =>
    (await scoreClustering(readDocuments("stack-exchange"), { method })).nmi;
  expect(await score("mm-lda")).toBeGreaterThan((await score("lda")) + 0.1);
});

it.each([
  ["20-newsgroups", 0.533],
  ["stack-exchange", 0.368],
  ["spanish-news", 0.394],
])("auto clusters %s better than scikit-learn", async (set, best) => {
  const { nmi } = await scoreClustering(readDocuments(set), {
    features: "words",
    text: textOf(set),
  });
  expect(nmi).toBeGreaterThan(best);
});

it.each([
  [{ method: "ease" }, 0.413],
  [{ method: "wmf" }, 0.413],
  [{ method: "slim" }, 0.408],
  [{ method: "mult-vae" }, 0.395],
  [{}, 0.425],
  [{ maxBytes: 1e6 }, 0.425],
])("%j on ml-1m reaches %f", async (options, floor) => {
  const { training, test } = readMovieLens();
  using model = await trainRecommender({ interactions: training }, options);
  expect(await ndcgAt100(model, test)).toBeGreaterThan(floor);
});

it("MM-CTR ranks unread papers of citeulike-a", async () => {
  const { train, recall } = readCiteULike("citeulike-a")("out-of-matrix", 0);
  using model = await train({ method: "mm-ctr" });
  expect((await recall(model, [100]))[0]).toBeGreaterThan(0.53);
});

it("auto finds a lone reader's three subjects in 20-newsgroups", async () => {
  using model = await trainRecommender({ items: readDocuments("20-newsgroups") });
  expect((await evaluateTrials(model, readTrials("20-newsgroups").get(3))).mean).toBeGreaterThan(
    0.42,
  );
});
