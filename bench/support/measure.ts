import { spawn } from "node:child_process";
import type { Page } from "playwright-core";
import { type Configuration, configure, engineInfo, preload } from "shelfwise";
import { launchChromium, openLibrary } from "../../wasm-tests/support/chromium.js";

export interface Timing {
  seconds: number;
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export const mean = (values: number[]) => values.reduce((a, b) => a + b, 0) / values.length;

/** `cpuSeconds` is of all the process's threads, the compiler's included. Other processes hardly change it. */
export async function timed<Value>(work: () => Promise<Value>) {
  const [start, before] = [performance.now(), process.cpuUsage()];
  const value = await work();
  const { user, system } = process.cpuUsage(before);
  return { value, seconds: (performance.now() - start) / 1000, cpuSeconds: (user + system) / 1e6 };
}

/** `timed` on a new engine, with the peak of its wasm memory, and the process's growth beside it. */
export async function profiled<Value>(work: () => Promise<Value>, configuration?: Configuration) {
  configure(configuration);
  globalThis.gc?.();
  await preload();
  const before = process.memoryUsage.rss();
  let peak = before;
  const sampler = setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 20);
  const result = await timed(work).finally(() => clearInterval(sampler));
  const { memory } = await engineInfo();
  return {
    ...result,
    peakMegabytes: memory.peak / 1e6,
    estimatedMegabytes: memory.estimated / 1e6,
    /** All that the process took on top of what it held before, wasm included. */
    totalMegabytes: (peak - before) / 1e6,
  };
}

/** Runs the sides in turn, round after round, and gives each one's last result with its median time. */
export async function interleaved<Sides extends Record<string, () => Promise<Timing>>>(
  rounds: number,
  sides: Sides,
) {
  const runs = Object.keys(sides).map((name) => ({ name, results: [] as Timing[] }));
  for (let round = 0; round < rounds; round++) {
    for (const { name, results } of runs) results.push(await sides[name]());
  }
  return Object.fromEntries(
    runs.map(({ name, results }) => [
      name,
      { ...results.at(-1), seconds: median(results.map(({ seconds }) => seconds)) },
    ]),
  ) as { [Name in keyof Sides]: Awaited<ReturnType<Sides[Name]>> };
}

/** Gives `work` an isolated Chromium page that has the package as the global `shelfwise`. */
export async function inChromium<Value>(work: (page: Page) => Promise<Value>): Promise<Value> {
  const browser = await launchChromium();
  const library = await openLibrary(browser, { isolated: true });
  try {
    return await work(library.page);
  } finally {
    await library.close();
    await browser.close();
  }
}

/** Does `work` while another process keeps a core busy. */
export async function besideBusyCore<Value>(work: () => Promise<Value>): Promise<Value> {
  const spinner = spawn(process.execPath, [
    "-e",
    "for (const t = Date.now(); Date.now() - t < 6e5; );",
  ]);
  try {
    return await work();
  } finally {
    spinner.kill();
  }
}
