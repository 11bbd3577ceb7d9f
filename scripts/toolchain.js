import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { condaEnvironment, condaFolders, findConda } from "./conda.js";
import { CACHE, SetupError, outputOf, run, say, which } from "./shell.js";

const EMSCRIPTEN = "4.0.9";

/**
 * @typedef {object} Toolchain
 * @property {NodeJS.ProcessEnv} env Has emcmake and cmake on its PATH. It may have another Node
 *   there too, so tests do not run in it.
 * @property {string[]} cmakeArgs
 */

/** The environment with these folders first on its path. @param {string[]} folders */
function withPath(folders) {
  // Windows spells it Path, and a child that is given both takes either.
  const others = Object.entries(process.env).filter(([name]) => name.toUpperCase() !== "PATH");
  return { ...Object.fromEntries(others), PATH: [...folders, process.env.PATH].join(delimiter) };
}

function hasRecentEmcc() {
  const version = outputOf("emcc", ["-dumpversion"]) ?? "";
  return /^\d/.test(version) && version.localeCompare(EMSCRIPTEN, "en", { numeric: true }) >= 0;
}

/** @returns {Promise<Toolchain>} */
async function condaToolchain() {
  const prefix = await condaEnvironment(`emscripten-${EMSCRIPTEN}`, [
    `emscripten=${EMSCRIPTEN}`,
    "eigen=5.0.1",
    "doctest=2.4.12",
    "cmake=4",
    "ninja=1.13",
  ]);
  // That Emscripten comes with binaryen 117, which fails at -O3.
  const binaryen = await condaEnvironment("binaryen-121", ["binaryen=121"]);
  const { root, programs } = condaFolders(prefix);
  return {
    env: { ...withPath(programs), EM_BINARYEN_ROOT: condaFolders(binaryen).root },
    cmakeArgs: ["-G", "Ninja", `-DSHELFWISE_HEADERS=${join(root, "include")}`],
  };
}

/** @returns {Promise<Toolchain>} */
async function emsdkToolchain() {
  const folder = join(CACHE, `emsdk-${EMSCRIPTEN}`);
  if (!existsSync(join(folder, ".emscripten"))) {
    say(`Installing emsdk ${EMSCRIPTEN} into ${folder}`);
    if (!existsSync(folder)) {
      await run("git", ["clone", "--depth=1", "https://github.com/emscripten-core/emsdk", folder]);
    }
    await run(join(folder, "emsdk"), ["install", EMSCRIPTEN]);
    await run(join(folder, "emsdk"), ["activate", EMSCRIPTEN]);
  }
  return { env: withPath([join(folder, "upstream/emscripten")]), cmakeArgs: [] };
}

/**
 * Finds or installs Emscripten and CMake.
 * @returns {Promise<Toolchain>}
 */
export async function findToolchain() {
  const hasCmake = which("cmake") !== undefined;
  if (hasCmake && hasRecentEmcc()) return { env: process.env, cmakeArgs: [] };
  if (findConda()) return condaToolchain();
  if (hasCmake && which("git") && which("python3", "python")) return emsdkToolchain();
  throw new SetupError(
    `Building shelfwise needs Emscripten ${EMSCRIPTEN} or later and CMake. Install micromamba, ` +
      "mamba or conda, and both are fetched for you; or install cmake, git and python3 for emsdk.",
  );
}

/** The pinned clang-format and clang-tidy, whose verdicts vary by version, and clang++ for libFuzzer. */
export async function findClangTools() {
  const packages = ["clang-tools", "clangxx", "compiler-rt"].map((name) => `${name}=22.1.0`);
  return join(condaFolders(await condaEnvironment("clang-22", packages)).root, "bin");
}

/** The folder of Emscripten's own headers and libraries. */
export async function emscriptenSysroot() {
  const { env } = await findToolchain();
  const cache = outputOf("em-config", ["CACHE"], env);
  if (!cache) throw new SetupError("Emscripten's em-config cannot be run.");
  return join(cache, "sysroot");
}
