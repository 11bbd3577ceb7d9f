import { clusterDocuments, trainRecommender, trainTopics } from "shelfwise";
import { readDocuments, readMovieLens } from "../../wasm-tests/real-data/data.js";
import { besideBusyCore, interleaved, timed } from "../support/measure.js";
import type { Row } from "../support/row.js";

const busyCore: Row = {
  name: "threads/busy-core",
  async run({ rounds }) {
    const papers = readDocuments("citeulike-t");
    const log = { interactions: readMovieLens().training };
    const dispose = (model: { dispose(): void }) => model.dispose();
    const trainers: Record<string, (threads: number) => Promise<unknown>> = {
      lda: (threads) =>
        trainTopics(papers, { method: "lda", topics: 80, iterations: 40, threads }).then(dispose),
      "k-means": (threads) =>
        clusterDocuments(papers, { method: "k-means", clusters: 20, threads }),
      "mult-vae": (threads) =>
        trainRecommender(log, { method: "mult-vae", epochs: 5, threads }).then(dispose),
      ease: (threads) => trainRecommender(log, { method: "ease", threads }).then(dispose),
    };
    const rows = [];
    for (const [trainer, train] of Object.entries(trainers)) {
      const { one, two } = await besideBusyCore(() =>
        interleaved(rounds, { one: () => timed(() => train(1)), two: () => timed(() => train(2)) }),
      );
      const speed = one.seconds / two.seconds;
      rows.push({ trainer, "1 thread, s": one.seconds, "2 threads, s": two.seconds, speed });
    }
    return { title: "Two threads over one while another process keeps a core busy", rows };
  },
};

export const rows = [busyCore];
