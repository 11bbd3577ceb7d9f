// Whole default calls, from a cold engine to the result, beside release 1.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as core from "shelfwise";
import * as evaluate from "shelfwise/evaluate";
import { speechLibrary } from "../../demo/build/speeches.js";
import {
  DATA,
  readDocuments,
  readLeaveOneOut,
  readMovieLens,
} from "../../wasm-tests/real-data/data.js";
import { labelsOf, readCiteULike } from "../../wasm-tests/real-data/quality.js";
import { plantedTastes } from "../../wasm-tests/support/long-tail.js";
import { interleaved, timed } from "../support/measure.js";
import { type Library, loadRelease } from "../support/release.js";
import type { Row } from "../support/row.js";

const CURRENT: Library = { ...core, ...evaluate };

/** Makes the call with these options added, and returns what measures its quality afterwards. */
type Call = (
  library: Library,
  options: Pick<core.RecommenderOptions, "onProgress">,
) => Promise<() => Promise<string>>;

async function measure(library: Library, call: Call, threads: number) {
  library.configure({ threads });
  globalThis.gc?.();
  const before = process.memoryUsage.rss();
  let [peak, silence, last] = [before, 0, 0];
  const phases = new Map<string, number>();
  let phase = "start";
  const onProgress = (progress: { phase: string }) => {
    const seconds = performance.now() / 1000 - last;
    phases.set(phase, (phases.get(phase) ?? 0) + seconds);
    [phase, silence, last] = [progress.phase, Math.max(silence, seconds), last + seconds];
  };
  const sampler = setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 20);
  last = performance.now() / 1000;
  const { value: judge, ...times } = await timed(() => call(library, { onProgress })).finally(() =>
    clearInterval(sampler),
  );
  onProgress({ phase: "" });
  return { ...times, silence, phases, megabytes: (peak - before) / 1e6, quality: await judge() };
}

function callRow(name: string, title: string, prepare: () => Call | Promise<Call>): Row {
  return {
    name: `calls/${name}`,
    async run({ rounds, cpuOnly, alone }) {
      const call = await prepare();
      const release = alone ? undefined : await loadRelease();
      const side = (library: Library, threads: number) => async () => {
        const result = await measure(library, call, threads);
        return cpuOnly ? { ...result, seconds: result.cpuSeconds } : result;
      };
      const { one, two, released } = await interleaved(rounds, {
        ...(release && { released: side(release, 1) }),
        one: side(CURRENT, 1),
        ...(!cpuOnly && { two: side(CURRENT, 2) }),
      } as Record<"one" | "two" | "released", ReturnType<typeof side>>);
      if (two && two.quality !== one.quality) throw new Error("Two threads changed the result.");
      const row = {
        "one thread, s": one.seconds,
        ...(two && { "two, s": two.seconds, "two over one": one.seconds / two.seconds }),
        quality: one.quality,
        // After release 1 has run, the process has memory to spare.
        ...(alone && { MB: one.megabytes }),
        "longest silence, s": one.silence,
        ...(released && {
          "release 1, s": released.seconds,
          "×": released.seconds / one.seconds,
          "its quality": released.quality,
        }),
      };
      const phases = [one, two].flatMap((each, index) =>
        each ? { threads: index + 1, ...Object.fromEntries(each.phases) } : [],
      );
      return [
        { title, rows: [row] },
        { title: "Seconds by phase", rows: phases },
      ];
    },
  };
}

interface Log {
  data: Parameters<typeof core.trainRecommender>[0];
  cases: evaluate.TestCase[];
}

function recommender(name: string, source: string, read: () => Log | Promise<Log>, own = {}): Row {
  return callRow(name, `${JSON.stringify(own)} on ${source}; NDCG@100`, async () => {
    const { data, cases } = await read();
    return async (library, options) => {
      const model = await library.trainRecommender(data, { ...own, ...options });
      return async () => {
        const { ndcg } = await library.evaluateRecommender(model, cases, { cutoffs: [100] });
        model.dispose();
        return `${ndcg[100].mean.toFixed(4)} ± ${ndcg[100].standardError.toFixed(4)}`;
      };
    };
  });
}

function movieLens(): Log {
  const { training: interactions, test: cases } = readMovieLens();
  return { data: { interactions }, cases };
}

/** Without times, which release 1 does not read. */
function byUsers(rows: Iterable<{ user: core.Id; item: core.Id }>): Log {
  const pairs = Array.from(rows, ({ user, item }) => ({ user, item }));
  const { training: interactions, cases } = evaluate.splitByUsers(pairs, { share: 0.3 });
  return { data: { interactions }, cases };
}

function smallMovieLens(): Log {
  const [, ...lines] = readFileSync(join(DATA, "ml-latest-small/ratings.csv"), "utf8").split("\n");
  const ratings = lines.map((line) => line.split(","));
  return byUsers(ratings.flatMap(([user, item, stars]) => (+stars >= 4 ? { user, item } : [])));
}

const simulated = (users: number, items: number, perUser: number) => (): Log => {
  const { interactions, cases } = plantedTastes(users, items, perUser);
  return { data: { interactions }, cases };
};

const VAE = { method: "mult-vae" };
const TEN_THOUSAND = [
  "20,000 simulated users of 10,000 items",
  simulated(20_000, 10_000, 50),
] as const;

export const rows = [
  recommender("mult-vae/ml-1m", "ml-1m", movieLens, VAE),
  recommender("mult-vae/ml-latest-small", "ml-latest-small", smallMovieLens, VAE),
  recommender("mult-vae/demo", "the demo's log", () => byUsers(speechLibrary().interactions), VAE),
  recommender("auto/ml-1m", "ml-1m", movieLens),
  recommender("auto/citeulike-a", "citeulike-a, log and catalogue", () =>
    readCiteULike("citeulike-a")("in-matrix", 0),
  ),
  recommender("auto/20k", "a million simulated rows", simulated(20_000, 20_000, 50)),
  recommender("auto/200k", "ten million simulated rows", simulated(200_000, 200_000, 50)),
  ...["ease", "slim"].flatMap((method) => [
    recommender(`${method}/ml-1m`, "ml-1m", movieLens, { method }),
    recommender(`${method}/10k`, ...TEN_THOUSAND, { method }),
  ]),
  callRow("ncf", "ncf on ml-1m, leave-one-out; HR@10", () => {
    const { training: interactions, test } = readLeaveOneOut();
    return async (library, options) => {
      const model = await library.trainRecommender({ interactions }, { method: "ncf", ...options });
      return async () => {
        const { hitRate } = await library.evaluateRecommender(model, test, { cutoffs: [10] });
        model.dispose();
        return hitRate[10].mean.toFixed(3);
      };
    };
  }),
  callRow("clusters", "clusterDocuments on 20-newsgroups; NMI", () => {
    const posts = readDocuments("20-newsgroups");
    const texts = posts.map(({ text = "" }) => text);
    return async (library, options) => {
      const { assignments, clusters } = await library.clusterDocuments(texts, options);
      const nmi = evaluate.nmi(labelsOf(posts), assignments);
      return async () => `${nmi.toFixed(3)}, ${clusters.length} clusters`;
    };
  }),
  callRow("topics", "trainTopics on 20-newsgroups; log-likelihood per token", () => {
    const texts = readDocuments("20-newsgroups").map(({ text = "" }) => text);
    return async (library, options) => {
      const model = await library.trainTopics(texts, options);
      return async () => {
        model.dispose();
        return `${model.report.logLikelihood?.toFixed(3)}, ${model.report.options.topics} topics`;
      };
    };
  }),
];
