import { build } from "esbuild";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { ROOT, SetupError, say } from "./shell.js";

/** The aim is 300 KB; docs/benchmarks.md says what stands in its way. */
const BUDGET_BYTES = 440_000;
const RANKER_BUDGET_BYTES = 6000;

/** @param {Uint8Array} bytes */
const gzipped = (bytes) => gzipSync(bytes, { level: 9 }).length;

/** An entry of dist/ with all that it imports, minified as an app's bundler would. @param {string} entry */
async function bundled(entry) {
  const { outputFiles } = await build({
    entryPoints: [join(ROOT, "dist", entry)],
    bundle: true,
    format: "esm",
    minify: true,
    write: false,
  });
  return outputFiles[0].contents;
}

/** The gzipped bytes that a page fetches for its first call, with the larger of the two builds. */
export async function downloadSize() {
  const script = gzipped(await bundled("index.js"));
  const worker = gzipped(await bundled("worker.js"));
  const wasm = gzipped(readFileSync(join(ROOT, "dist/shelfwise-threads.wasm")));
  return { script, worker, wasm, total: script + worker + wasm };
}

/** The gzipped bytes of shelfwise/rank, alone and in one bundle with shelfwise/profile. */
export async function rankerSize() {
  const { outputFiles } = await build({
    stdin: {
      contents: 'export { loadRanker } from "./rank.js"; export * from "./profile.js";',
      resolveDir: join(ROOT, "dist"),
    },
    bundle: true,
    format: "esm",
    minify: true,
    write: false,
  });
  const alone = gzipped(readFileSync(join(ROOT, "dist/rank.js")));
  return { alone, withProfile: gzipped(outputFiles[0].contents) };
}

export async function checkDownloadSize() {
  const ranker = await rankerSize();
  say(`The ranker takes ${JSON.stringify(ranker)} bytes, gzipped`);
  if (ranker.alone > RANKER_BUDGET_BYTES) {
    throw new SetupError(`That is past the budget of ${RANKER_BUDGET_BYTES} bytes.`);
  }
  const size = await downloadSize();
  say(`The first call downloads ${JSON.stringify(size)} bytes, gzipped`);
  if (size.total > BUDGET_BYTES) {
    throw new SetupError(`That is past the budget of ${BUDGET_BYTES} bytes.`);
  }
}
