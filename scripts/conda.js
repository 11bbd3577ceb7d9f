import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CACHE, SetupError, run, say, which } from "./shell.js";

export function findConda() {
  return which("micromamba", "mamba", "conda");
}

/** Where an environment has its `bin` and `include`, and its folders of programs. @param {string} prefix */
export function condaFolders(prefix) {
  if (process.platform !== "win32") return { root: prefix, programs: [join(prefix, "bin")] };
  const root = join(prefix, "Library");
  return { root, programs: [prefix, join(prefix, "Scripts"), join(root, "bin")] };
}

/**
 * Makes an environment of conda-forge packages in the cache, once, and returns its folder.
 * @param {string} name
 * @param {string[]} packages
 */
export async function condaEnvironment(name, packages) {
  const prefix = join(CACHE, name);
  // Written last, so that an interrupted install is done again.
  const stamp = join(prefix, ".shelfwise-packages");
  const wanted = packages.join(" ");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return prefix;

  const conda = findConda();
  if (!conda) throw new SetupError(`Install micromamba, mamba or conda, which fetch ${wanted}.`);
  say(`Installing ${wanted} from conda-forge into ${prefix}`);
  rmSync(prefix, { recursive: true, force: true });
  const channel = ["--override-channels", "-c", "conda-forge"];
  await run(conda, ["create", "-q", "-y", "-p", prefix, ...channel, ...packages]);
  writeFileSync(stamp, wanted);
  return prefix;
}
