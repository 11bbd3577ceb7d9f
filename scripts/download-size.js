import { build } from "esbuild";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { ROOT, SetupError, say } from "./shell.js";

/** The aim is 300 KB; docs/benchmarks.md says what stands in its way. */
const BUDGET_BYTES = 440_000;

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

export async function checkDownloadSize() {
  const size = await downloadSize();
  say(`The first call downloads ${JSON.stringify(size)} bytes, gzipped`);
  if (size.total > BUDGET_BYTES) {
    throw new SetupError(`That is past the budget of ${BUDGET_BYTES} bytes.`);
  }
}
