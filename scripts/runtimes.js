// The other JavaScript runtimes that the slow tests run the package in. Each is installed once.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { condaEnvironment, condaFolders } from "./conda.js";
import { CACHE, run, say } from "./shell.js";

/** @param {string} name @param {string} version */
async function fromNpm(name, version) {
  const folder = join(CACHE, `${name}-${version}`);
  const program = join(folder, "node_modules/.bin", name);
  if (existsSync(program)) return program;
  say(`Installing ${name} ${version} from npm into ${folder}`);
  await run("npm", [
    "install",
    "--prefix",
    folder,
    "--no-audit",
    "--no-fund",
    `${name}@${version}`,
  ]);
  return program;
}

export const findBun = () => fromNpm("bun", "1.5.0");

export const findWorkerd = () => fromNpm("workerd", "1.20261211.1");

export async function findDeno() {
  return join(condaFolders(await condaEnvironment("deno-2.8", ["deno=2.8"])).root, "bin/deno");
}
