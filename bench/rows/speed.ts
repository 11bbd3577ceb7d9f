import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Clustering, type Recommender, type TopicModel, trainTopics } from "shelfwise";
import { nmi } from "shelfwise/evaluate";
import { cmakeBuild } from "../../scripts/cmake.js";
import { readDocuments, readMovieLens } from "../../wasm-tests/real-data/data.js";
import { labelsOf, ndcgAt100 } from "../../wasm-tests/real-data/quality.js";
import { interleaved, median, timed } from "../support/measure.js";
import { peerFile, runPeer } from "../support/peers.js";
import type { Row } from "../support/row.js";
import { LIANG_VAE } from "../support/sources.js";
import { type Call, type PeerResult, versus } from "../support/versus.js";

const PRIORS = { alpha: 0.1, eta: 0.01 };
const logLikelihood = ({ report }: TopicModel) => report.logLikelihood ?? NaN;

/** Numbers the values from 0, in order of first use. */
function numbered(lists: string[][]) {
  const numbers = new Map([...new Set(lists.flat())].map((value, index) => [value, index]));
  return {
    size: numbers.size,
    lists: lists.map((list) => list.map((value) => numbers.get(value))),
  };
}

const lda = (topics: number): Row => ({
  name: `speed/lda-${topics}-topics`,
  async run(settings) {
    const data = readDocuments("citeulike-t").map(({ tokens = [] }) => ({ tokens }));
    const { size, lists } = numbered(
      data.map(({ tokens }) => tokens).filter(({ length }) => length > 0),
    );
    const file = peerFile("tokens.txt", lists.map((list) => `${list.join(" ")}\n`).join(""));
    const options = {
      topics,
      iterations: 200,
      ...PRIORS,
      text: { minDocuments: 1, maxWords: size },
    };
    const peer = () =>
      runPeer<PeerResult>("lda.R", [file, size, topics, 200, PRIORS.alpha, PRIORS.eta]);
    const row = await versus(settings, { name: "trainTopics", data, options }, peer, logLikelihood);
    return {
      title: `LDA on citeulike-t, K = ${topics}, beside R lda; log-likelihood per token`,
      rows: [row],
    };
  },
});

const npmLda: Row = {
  name: "speed/npm-lda",
  async run(settings) {
    const data = readDocuments("stack-exchange")
      .slice(0, 2000)
      .map(({ text }) => text);
    const file = peerFile("texts.json", JSON.stringify(data));
    const options = { topics: 20, iterations: 1000, ...PRIORS, text: { minDocuments: 1 } };
    const peer = () => runPeer<PeerResult>("npm-lda.js", [file, 20]);
    const row = await versus(settings, { name: "trainTopics", data, options }, peer, logLikelihood);
    return { title: "LDA on 2,000 titles, K = 20, 1,000 sweeps, beside npm's lda", rows: [row] };
  },
};

/** Mult-VAE beside each of some peers, with the quality on ml-1m's validation users. */
const vae = (
  name: string,
  title: string,
  contests: (file: string) => [string, object, () => Promise<PeerResult>][],
): Row => ({
  name: `speed/vae-${name}`,
  async run(settings) {
    const { training: interactions, validation } = readMovieLens();
    const histories = new Map(interactions.map(({ user }) => [user, [] as string[]]));
    for (const { user, item } of interactions) histories.get(user)?.push(item);
    const file = peerFile(
      "histories.json",
      JSON.stringify(numbered([...histories.values()]).lists),
    );
    const rows = [];
    for (const [peer, own, run] of contests(file)) {
      const call: Call = {
        name: "trainRecommender",
        data: { interactions },
        options: { ...own, method: "mult-vae" },
      };
      rows.push({
        peer,
        ...(await versus(settings, call, run, (model: Recommender) =>
          ndcgAt100(model, validation),
        )),
      });
    }
    return { title: `${title}, on ml-1m; NDCG@100 on the validation users`, rows };
  },
});

const liang = (epochs: number) => ({ ...LIANG_VAE, epochs, validation: 0 });
const vaeRows = [
  vae(
    "default",
    "The default Mult-VAE call, beside peers that find their own stopping point",
    () => [
      ["PyTorch, Liang's network", {}, () => runPeer("pytorch.py", ["stop", "liang"])],
      ["PyTorch, a small network", {}, () => runPeer("pytorch.py", ["stop", "small"])],
    ],
  ),
  vae("pytorch", "5 epochs of Liang's Mult-VAE", () => [
    ["PyTorch", liang(5), () => runPeer("pytorch.py", ["epochs", 5])],
  ]),
  vae("tfjs", "1 epoch of Liang's Mult-VAE", (file) => [
    ["TensorFlow.js", liang(1), () => runPeer("tfjs.js", [file])],
  ]),
];

const product: Row = {
  name: "speed/product",
  async run({ rounds }) {
    const defines = { SHELFWISE_QUICK_LINK: "OFF" };
    const folder = await cmakeBuild("wasm", { wasm: true, defines, targets: ["product"] });
    const glue = (await import(pathToFileURL(join(folder, "product.js")).href)) as {
      default(): Promise<{ productSeconds(...shapeAndFixed: (number | boolean)[]): number }>;
    };
    const { productSeconds } = await glue.default();
    const rows = [];
    for (const shape of [
      [500, 600, 3476],
      [500, 3476, 600],
      [3476, 500, 600],
      [500, 600, 400],
    ]) {
      const ours = (fixed: boolean) => async () => ({
        seconds: median(Array.from({ length: 20 }, () => productSeconds(...shape, fixed))),
      });
      const peer = () => runPeer<PeerResult>("pytorch.py", ["product", ...shape]);
      const sides = await interleaved(rounds, { peer, float: ours(false), fixed: ours(true) });
      rows.push({
        shape: shape.join(" × "),
        "PyTorch, GFLOP/s": shape.reduce((a, b) => a * b, 2e-9) / sides.peer.seconds,
        "float32 ×": sides.peer.seconds / sides.float.seconds,
        "16-bit, as in training ×": sides.peer.seconds / sides.fixed.seconds,
      });
    }
    return { title: "The matrix product at the VAE's shapes, in Node", rows };
  },
};

const ease: Row = {
  name: "speed/ease",
  async run(settings) {
    const { training: interactions, validation } = readMovieLens();
    const options = { method: "ease", regularization: 500, popularityPenalty: 0, minUsers: 1 };
    const call: Call = { name: "trainRecommender", data: { interactions }, options };
    const inverses: number[] = [];
    const peer = async () => {
      const result = await runPeer<PeerResult & { inverseSeconds: number }>("scipy_ease.py", [500]);
      inverses.push(result.inverseSeconds);
      return result;
    };
    const row = await versus(settings, call, peer, (model: Recommender) =>
      ndcgAt100(model, validation),
    );
    return {
      title: "EASE with one λ on ml-1m, beside SciPy's spotrf and spotri; NDCG@100",
      rows: [{ ...row, "peer's inverse alone, s": median(inverses) }],
    };
  },
};

const clustering: Row = {
  name: "speed/clustering",
  async run(settings) {
    const posts = readDocuments("20-newsgroups");
    const data = posts.map(({ text }) => text);
    const quality = ({ assignments }: Clustering) => nmi(labelsOf(posts), assignments);
    const rows = [];
    for (const [work, method] of Object.entries({
      "k-means": "k-means",
      nmf: "nmf",
      ward: "agglomerative",
    })) {
      const call: Call = { name: "clusterDocuments", data, options: { method, clusters: 20 } };
      rows.push({
        work,
        ...(await versus(settings, call, () => runPeer("scikit.py", [work]), quality)),
      });
    }
    return { title: "20-newsgroups from raw text, beside scikit-learn; NMI", rows };
  },
};

const counts: Row = {
  name: "speed/counts",
  async run({ rounds }) {
    const texts = readDocuments("20-newsgroups").map(({ text = "" }) => text);
    // No public call stops at counts, so this one also fits the least possible model.
    const ours = () =>
      timed(async () =>
        (await trainTopics(texts, { topics: 1, iterations: 1, threads: 1 })).dispose(),
      );
    const toCounts = async () => {
      const start = performance.now();
      let seconds = 0;
      const onProgress = ({ phase }: { phase: string }) => {
        if (phase !== "text") seconds ||= (performance.now() - start) / 1000;
      };
      (await trainTopics(texts, { topics: 1, iterations: 1, threads: 1, onProgress })).dispose();
      return { seconds };
    };
    const peer = () => runPeer<PeerResult>("scikit.py", ["counts"]);
    const sides = await interleaved(rounds, { peer, ours, toCounts });
    const row = {
      "CountVectorizer, s": sides.peer.seconds,
      "to the sampler's first event ×": sides.peer.seconds / sides.toCounts.seconds,
      "the whole call, with a one-topic model ×": sides.peer.seconds / sides.ours.seconds,
    };
    return {
      title: "20-newsgroups from raw text to counts, with stemming on our side",
      rows: [row],
    };
  },
};

export const rows = [
  lda(80),
  lda(200),
  lda(1000),
  npmLda,
  ...vaeRows,
  product,
  ease,
  clustering,
  counts,
];
