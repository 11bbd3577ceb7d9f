import { trainRecommender } from "shelfwise";
import { readSequences, scoreNext } from "../../wasm-tests/real-data/sequences.js";
import { plantedTastes } from "../../wasm-tests/support/long-tail.js";
import { interleaved, median, profiled, timed } from "../support/measure.js";
import { runPeer } from "../support/peers.js";
import type { Row, Table } from "../support/row.js";

const SETS = ["amazon-beauty", "amazon-sports"];

/** The default call: with the tags where it is refitted, and without them as in the papers. */
const quality = (set: string, protocol: "refitted" | "strict"): Row => ({
  name: `next-item/${protocol}/${set}`,
  async run() {
    const { interactions, items, cases } = readSequences(set, protocol);
    const data = protocol === "refitted" ? { interactions, items } : { interactions };
    const { value, seconds, totalMegabytes } = await profiled(() => trainRecommender(data));
    using model = value;
    const [ordered, asSet] = [await scoreNext(model, cases), await scoreNext(model, cases, false)];
    const row = {
      "HR@10": ordered.hitRate.toFixed(4),
      "NDCG@10": ordered.ndcg.toFixed(4),
      "HR@10 as a set": asSet.hitRate.toFixed(4),
      seconds,
      "memory, MB": totalMegabytes,
    };
    return { title: `${set}, ${protocol}, no options`, rows: [row] };
  },
});

const GIVEN = { method: "next-item", ageDecay: 0.9, halfLife: false, threads: 1 } as const;

async function fitSpeed(rounds: number): Promise<Table> {
  const rows = [];
  for (const set of SETS) {
    const { interactions } = readSequences(set, "refitted");
    const { ours, peer } = await interleaved(rounds, {
      ours: () => timed(async () => (await trainRecommender({ interactions }, GIVEN)).dispose()),
      peer: () => runPeer<{ seconds: number }>("scipy_next_item.py", [set]),
    });
    rows.push({
      set,
      "ours, s": ours.seconds,
      "SciPy, s": peer.seconds,
      "×": peer.seconds / ours.seconds,
    });
  }
  return { title: "next-item with given settings, on one thread", rows };
}

async function querySpeed(): Promise<Table> {
  const { interactions, cases } = plantedTastes(30_000, 20_000, 15);
  const times = interactions.users.map((_, row) => row);
  const items = Array.from({ length: 20_000 }, (_, id) => ({
    id,
    group: id >> 2,
    fields: { price: id % 97, category: `c${id % 7}` },
  }));
  using model = await trainRecommender({ interactions: { ...interactions, times }, items }, GIVEN);
  const filters = { where: { category: ["c1", "c2"], price: { max: 50 } }, perGroup: 1 };
  const row: Record<string, number> = {};
  for (const [name, options] of Object.entries({ "plain, ms": {}, "with filters, ms": filters })) {
    const seconds = [];
    for (const { history } of cases)
      seconds.push(
        (await timed(() => model.recommend({ history, ordered: true }, options))).seconds,
      );
    row[name] = 1000 * median(seconds);
  }
  return { title: "An ordered query among 20,000 simulated items", rows: [row] };
}

export const rows: Row[] = [
  ...(["refitted", "strict"] as const).flatMap((protocol) =>
    SETS.map((set) => quality(set, protocol)),
  ),
  { name: "next-item/fit", run: ({ rounds }) => fitSpeed(rounds) },
  { name: "next-item/query", run: querySpeed },
];
