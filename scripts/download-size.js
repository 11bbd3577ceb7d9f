import { build } from "esbuild";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { ROOT, SetupError, say } from "./shell.js";

const RANKER_BUDGET_BYTES = 6000;
/** docs/benchmarks.md gives the sizes, and what they are made of. */
const PAGES = {
  "topics and clusters": {
    calls: "trainTopics, clusterDocuments, trainClusters",
    edition: "-documents",
    budget: 345_000,
  },
  recommenders: { calls: "trainRecommender, loadModel", edition: "", budget: 600_000 },
};

/** @param {Uint8Array} bytes */
const gzipped = (bytes) => gzipSync(bytes, { level: 9 }).length;

/** A module with all that it imports from dist/, minified as an app's bundler would. @param {string} contents */
async function bundled(contents) {
  const { outputFiles } = await build({
    logLevel: "error",
    stdin: { contents, resolveDir: join(ROOT, "dist") },
    bundle: true,
    format: "esm",
    minify: true,
    write: false,
  });
  return outputFiles[0].contents;
}

/** The gzipped bytes that a page fetches for its first call, with the larger of the two builds. @param {keyof typeof PAGES} page */
export async function downloadSize(page) {
  const { calls, edition } = PAGES[page];
  const script = gzipped(await bundled(`export { ${calls} } from "./index.js";`));
  const worker = gzipped(await bundled(`import "./worker${edition}.js";`));
  const wasm = gzipped(readFileSync(join(ROOT, `dist/shelfwise${edition}-threads.wasm`)));
  return { script, worker, wasm, total: script + worker + wasm };
}

/** The gzipped bytes of shelfwise/rank, alone and in one bundle with shelfwise/profile. */
export async function rankerSize() {
  const alone = gzipped(readFileSync(join(ROOT, "dist/rank.js")));
  const both = 'export { loadRanker } from "./rank.js"; export * from "./profile.js";';
  return { alone, withProfile: gzipped(await bundled(both)) };
}

export async function checkDownloadSize() {
  const ranker = await rankerSize();
  say(`The ranker takes ${JSON.stringify(ranker)} bytes, gzipped`);
  if (ranker.alone > RANKER_BUDGET_BYTES) {
    throw new SetupError(`That is past the budget of ${RANKER_BUDGET_BYTES} bytes.`);
  }
  for (const page of /** @type {(keyof typeof PAGES)[]} */ (Object.keys(PAGES))) {
    const size = await downloadSize(page);
    say(`A page with ${page} first downloads ${JSON.stringify(size)} bytes, gzipped`);
    if (size.total > PAGES[page].budget)
      throw new SetupError(`That is past its budget of ${PAGES[page].budget} bytes.`);
  }
}
