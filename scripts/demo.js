// `npm start`.
import { cpSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { buildPackage, buildWasm } from "./build.js";
import { ROOT, runBin, say } from "./shell.js";

const NO_SINGLE_BUILD =
  "This browser has no threads, and npm start built only the module with them. Run npm run build, and start again.";

/**
 * Builds what a page with threads needs, and returns its folder. The build without threads would
 * compile Emscripten's libraries a second time, which is most of the wait.
 */
export async function buildForDemo() {
  say("Step 1 of 2: compiling the models to WebAssembly. The first time takes a few minutes");
  const wasm = await buildWasm({ targets: ["threads-demo"] });
  say("Step 2 of 2: bundling the library, and starting Vite");
  const folder = join(ROOT, "build/demo-package");
  rmSync(folder, { recursive: true, force: true });
  cpSync(join(wasm, "demo"), folder, { recursive: true });
  const refusal = `export default () => { throw new Error(${JSON.stringify(NO_SINGLE_BUILD)}); };`;
  writeFileSync(join(folder, "shelfwise-single.js"), refusal);
  for (const name of ["single", "documents-single", "documents-threads"])
    writeFileSync(join(folder, `shelfwise-${name}.wasm`), "");
  const { bundleLanguages, bundleLibrary } = await import("./bundle.js");
  await Promise.all([bundleLibrary("web", folder), bundleLanguages(folder)]);
  return folder;
}

/** @param {string[]} args `--data FOLDER` preloads a folder; the others are Vite's. */
export async function startDemo(args) {
  const { values, tokens } = parseArgs({
    args,
    strict: false,
    tokens: true,
    options: { data: { type: "string" }, host: { type: "string" } },
  });
  // A page that another machine opens is no secure context, and so has no threads.
  const isLocal = /^(localhost|127\.0\.0\.1)$/.test(String(values.host ?? "localhost"));
  const wasBuilt = existsSync(join(ROOT, "build/wasm/web/shelfwise-single.wasm"));
  const built = isLocal && !wasBuilt ? await buildForDemo() : await buildPackage();

  const own = tokens.flatMap((token) =>
    token.kind === "option" && token.name === "data"
      ? [token.index, token.inlineValue ? token.index : token.index + 1]
      : [],
  );
  const data = values.data && resolve(process.env.INIT_CWD ?? ".", String(values.data));
  await runBin("vite", ["demo", ...args.filter((_, index) => !own.includes(index))], {
    env: {
      ...process.env,
      SHELFWISE_DEMO_DATA: data || undefined,
      SHELFWISE_DEMO_PACKAGE: built || undefined,
    },
  });
}
