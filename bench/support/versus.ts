// Times one public call in Node and in Chromium, beside a peer.
import type { Page } from "playwright-core";
import * as library from "shelfwise";
import { type Timing, inChromium, interleaved, timed } from "./measure.js";
import type { Settings } from "./row.js";

export interface Call {
  name: "trainTopics" | "clusterDocuments" | "trainRecommender";
  data: unknown;
  options: object;
}

export type PeerResult = Timing & { quality?: number };

export const perform = ({ name, data, options }: Call, threads: number) =>
  library[name](data as never, { ...options, threads }) as Promise<unknown>;

function timeInPage(page: Page, { name, options }: Call): Promise<Timing> {
  return page.evaluate(
    async ([name, options]) => {
      const start = performance.now();
      const result = await shelfwise[name](Reflect.get(globalThis, "data"), {
        ...options,
        threads: 1,
      });
      const seconds = (performance.now() - start) / 1000;
      if ("dispose" in result) result.dispose();
      return { seconds };
    },
    [name, options] as const,
  );
}

/** A table's row, in which a ratio above 1 means that we are faster. Node and the peer are timed in CPU seconds on one thread. */
export async function versus<Result>(
  { rounds, cpuOnly }: Settings,
  call: Call,
  peer: () => Promise<PeerResult>,
  qualityOf: (result: Result) => number | Promise<number>,
) {
  await library.preload();
  const inNode = (threads: number) => async () => {
    const { seconds, cpuSeconds, value } = await timed(() => perform(call, threads));
    const quality = await qualityOf(value as Result);
    (value as Partial<Disposable>)[Symbol.dispose]?.();
    return { seconds: cpuSeconds, clock: seconds, quality };
  };
  const cellsOf = (theirs: PeerResult, ours: Required<PeerResult>) => ({
    "peer, s": theirs.seconds,
    "Node, s": ours.seconds,
    "Node ×": theirs.seconds / ours.seconds,
    "peer's quality": theirs.quality?.toFixed(3) ?? "",
    "our quality": ours.quality.toFixed(3),
  });
  if (cpuOnly) {
    const sides = await interleaved(rounds, { peer, node: inNode(1) });
    return cellsOf(sides.peer, sides.node);
  }
  return inChromium(async (page) => {
    await page.evaluate(
      (json) => Reflect.set(globalThis, "data", JSON.parse(json)),
      JSON.stringify(call.data),
    );
    await page.evaluate(() => shelfwise.preload());
    const sides = { peer, node: inNode(1), chromium: () => timeInPage(page, call), two: inNode(2) };
    const { peer: theirs, node, chromium, two } = await interleaved(rounds, sides);
    if (two.quality !== node.quality) throw new Error("Two threads changed the result.");
    return {
      ...cellsOf(theirs, node),
      "Chromium ×": theirs.seconds / chromium.seconds,
      "2 threads over 1": node.clock / two.clock,
    };
  });
}
