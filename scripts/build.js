import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { cmakeBuild } from "./cmake.js";
import { writeNotices } from "./notices.js";
import { ROOT, runBin, say } from "./shell.js";

/** @param {string} path @returns {string[]} */
function filesUnder(path) {
  if (!existsSync(path)) return [];
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesUnder(join(path, name)));
}

/**
 * Does `work` unless the inputs and outputs are what they were when it was last done.
 * @param {string} name
 * @param {string[]} paths Files and folders: the inputs, and the outputs too.
 * @param {() => Promise<void>} work
 */
async function unlessCurrent(name, paths, work) {
  const fingerprint = () => {
    const hash = createHash("sha256");
    for (const file of paths.flatMap((path) => filesUnder(resolve(ROOT, path)))) {
      hash.update(file).update(readFileSync(file));
    }
    return hash.digest("hex");
  };
  const stamp = join(ROOT, "build", `${name}.stamp`);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === fingerprint()) return;
  say(`Building the ${name}`);
  await work();
  mkdirSync(dirname(stamp), { recursive: true });
  writeFileSync(stamp, fingerprint());
}

export function buildWasm({ quick = false, targets = ["all"] }) {
  const defines = { SHELFWISE_QUICK_LINK: quick ? "ON" : "OFF" };
  return cmakeBuild(quick ? "wasm-quick" : "wasm", { wasm: true, defines, targets });
}

/** Writes dist/. A quick build is as fast to run, but larger, and has no types or notices. */
export async function buildPackage({ quick = false } = {}) {
  const folder = await buildWasm({ quick });
  const types = execFileSync(process.execPath, [join(folder, "describe.cjs")]);
  writeFileSync(join(ROOT, "web/wasm/bindings.ts"), types);
  const inputs = [
    "web",
    "scripts",
    "package-lock.json",
    ...["web", "node", "documents"].map((name) => join(folder, name)),
  ];
  await unlessCurrent("package", [...inputs, "dist"], async () => {
    const { bundle } = await import("./bundle.js");
    const sources = await bundle(folder);
    if (quick) return;
    writeNotices(sources);
    await (await import("./types.js")).writeTypes();
  });
}

export function buildDemo() {
  return unlessCurrent("demo", ["demo", "dist", "package-lock.json"], () =>
    runBin("vite", ["build", "demo"]),
  );
}
