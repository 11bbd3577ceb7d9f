import { type TopicModel, trainTopics } from "shelfwise";
import { readDocuments } from "../../wasm-tests/real-data/data.js";
import { mean, timed } from "../support/measure.js";
import type { Row, Table } from "../support/row.js";

const DOCUMENTS = 3000;

/** The topics that have half of their ten best words at the same index in both. */
async function keptTopics(before: TopicModel, after: TopicModel): Promise<number> {
  const [old, now] = [await before.topics(), await after.topics()];
  const shared = (topic: number) =>
    old[topic].words.filter(({ term }) => now[topic].words.some((word) => word.term === term));
  return old.filter((_, topic) => shared(topic).length >= 5).length;
}

const previous: Row = {
  name: "topics/previous",
  async run() {
    const rows: Table["rows"] = [];
    for (const set of ["stack-overflow", "ag-news", "20-newsgroups"]) {
      const all = readDocuments(set);
      const more = all
        .filter((_, i) => i % Math.floor(all.length / (1.1 * DOCUMENTS)) === 0)
        .slice(0, 1.1 * DOCUMENTS);
      const options = { topics: 20, threads: 1 };
      const first = await trainTopics(
        more.filter((_, i) => i % 11 > 0),
        options,
      );
      const fresh = await timed(() => trainTopics(more, options));
      const warm = await timed(() => trainTopics(more, { previous: first, threads: 1 }));
      rows.push({
        set,
        "kept with previous": await keptTopics(first, warm.value),
        "kept without": await keptTopics(first, fresh.value),
        "share of a fresh run's time": warm.cpuSeconds / fresh.cpuSeconds,
        "mean coherence": mean((await first.topics()).map(({ coherence }) => coherence)),
      });
      for (const model of [first, fresh.value, warm.value]) model.dispose();
    }
    return { title: "20 topics of 3,000 documents, and then of a tenth more", rows };
  },
};

export const rows = [previous];
