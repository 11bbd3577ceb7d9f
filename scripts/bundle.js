import { build } from "esbuild";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, SetupError } from "./shell.js";

const DIST = join(ROOT, "dist");

/** @type {import("esbuild").BuildOptions} */
const COMMON = {
  absWorkingDir: ROOT,
  outdir: DIST,
  bundle: true,
  format: "esm",
  target: "es2022",
  // Also for Node, where the browser builds of our dependencies need no `require`.
  platform: "browser",
  mainFields: ["module", "browser", "main"],
  // Whitespace stays: removing it drops the comments that tell bundlers to leave an import() alone.
  minifySyntax: true,
  minifyIdentifiers: true,
  metafile: true,
  logLevel: "warning",
};

/**
 * The public entries and the worker, for one platform. They share chunks, and all lie directly in
 * dist/, beside the wasm and languages/ that they name by relative address.
 * @param {"web" | "node"} platform
 */
export function bundleLibrary(platform, outdir = DIST) {
  const suffix = platform === "node" ? ".node" : "";
  return build({
    ...COMMON,
    outdir,
    entryPoints: {
      index: "web/index.ts",
      evaluate: "web/evaluate/index.ts",
      io: "web/io/index.ts",
      profile: "web/profile/index.ts",
      worker: `web/worker/worker-${platform}.ts`,
      ...(platform === "web" && { "worker-documents": "web/worker/worker-documents.ts" }),
    },
    entryNames: `[name]${suffix}`,
    chunkNames: `chunk-[hash]`,
    splitting: true,
    external: ["node:*"],
    plugins: [
      {
        name: "platform",
        setup(bundler) {
          bundler.onResolve({ filter: /^#platform$/ }, () => ({
            path: join(ROOT, `web/client/platform-${platform}.ts`),
          }));
          bundler.onResolve({ filter: /\/host-node\.js$/ }, () => ({
            path: join(ROOT, `web/io/host-${platform}.ts`),
          }));
          bundler.onResolve({ filter: /^#glue\// }, ({ path }) => ({
            path: path.replace("#glue", "."),
            external: true,
          }));
        },
      },
    ],
  });
}

/** Each language is one file with no imports, which bundlers copy as an asset. */
export function bundleLanguages(outdir = DIST) {
  return build({
    ...COMMON,
    entryPoints: ["web/text/languages/*.ts"],
    outdir: join(outdir, "languages"),
    minify: true,
    charset: "utf8",
  });
}

/**
 * The ranker is one minified file that a site can copy: a module, or a classic script that defines `shelfwise`.
 * @param {"esm" | "iife"} format
 */
function bundleRanker(format) {
  return build({
    ...COMMON,
    entryPoints: { [format === "esm" ? "rank" : "rank.global"]: "web/rank/index.ts" },
    format,
    globalName: "shelfwise",
    minify: true,
  });
}

function bundleCommand() {
  return build({
    ...COMMON,
    entryPoints: { cli: "web/cli/main.ts" },
    platform: "node",
    mainFields: ["module", "main"],
    external: ["shelfwise", "shelfwise/*"],
    tsconfigRaw: {},
    banner: {
      // commander is CommonJS.
      js: '#!/usr/bin/env node\nimport { createRequire } from "node:module";\nconst require = createRequire(import.meta.url);',
    },
  });
}

/** @param {string} name @param {RegExp} pattern @param {string} replacement */
function patchGlue(name, pattern, replacement) {
  const source = readFileSync(join(DIST, name), "utf8");
  if (!pattern.test(source)) throw new SetupError(`Emscripten's ${name} does not hold ${pattern}.`);
  writeFileSync(join(DIST, name), source.replace(pattern, replacement));
}

function suitGlueToTurbopack() {
  // It hangs on a script that names itself as a worker, so the glue asks our worker for each thread.
  const ownWorker = /new Worker\(new URL\(.shelfwise-threads\.js.[^}]*\}\)/;
  // It takes a bare address for the name of a package.
  const wasm = /(new URL\(.)(shelfwise-\w+\.wasm)/;
  patchGlue("shelfwise-single.js", wasm, "$1./$2");
  for (const [folder, back] of [
    [".", "."],
    ["node", ".."],
  ]) {
    patchGlue(`${folder}/shelfwise-threads.js`, ownWorker, "Module.startThread()");
    patchGlue(`${folder}/shelfwise-threads.js`, wasm, `$1${back}/$2`);
  }
}

/** Both editions run under the whole one's glue. @param {string} whole @param {string} part */
function requireSameGlue(whole, part) {
  const [all, some] = [whole, part].map((path) => new WebAssembly.Module(readFileSync(path)));
  const lacking = (
    /** @type {{ name: string }[]} */ needed,
    /** @type {{ name: string }[]} */ given,
  ) =>
    needed.filter(({ name }) => !given.some((each) => each.name === name)).map(({ name }) => name);
  const { imports, exports } = WebAssembly.Module;
  const missing = [
    ...lacking(imports(some), imports(all)),
    ...lacking(exports(all), exports(some)),
  ];
  if (missing.length > 0)
    throw new SetupError(`The editions' wasm differ in ${missing.join(", ")}.`);
}

/** @param {string} wasmFolder */
function copyWasm(wasmFolder) {
  const [web, node] = ["web", "node"].map((folder) => join(wasmFolder, folder));
  const threadsIn = (/** @type {string} */ folder) => join(folder, "shelfwise-threads.wasm");
  if (!readFileSync(threadsIn(web)).equals(readFileSync(threadsIn(node)))) {
    throw new SetupError("The web and Node links gave different wasm, so they cannot share one.");
  }
  cpSync(web, DIST, { recursive: true });
  for (const build of ["threads", "single"]) {
    const [whole, part] = [web, join(wasmFolder, "documents")].map((folder) =>
      join(folder, `shelfwise-${build}.wasm`),
    );
    requireSameGlue(whole, part);
    cpSync(part, join(DIST, `shelfwise-documents-${build}.wasm`));
  }
  cpSync(join(node, "shelfwise-threads.js"), join(DIST, "node/shelfwise-threads.js"));
  suitGlueToTurbopack();
}

/**
 * Writes dist/, less the types, and returns the source files that went into it.
 * @param {string} wasmFolder
 */
export async function bundle(wasmFolder) {
  rmSync(DIST, { recursive: true, force: true });
  copyWasm(wasmFolder);
  const results = await Promise.all([
    bundleLibrary("web"),
    bundleLibrary("node"),
    bundleLanguages(),
    bundleRanker("esm"),
    bundleRanker("iife"),
    bundleCommand(),
  ]);
  return results.flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {}));
}
