import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, finished, say } from "./shell.js";

/** @param {string} path */
const readJson = (path) => JSON.parse(readFileSync(join(ROOT, path), "utf8"));

function areInstalled() {
  const { packages } = readJson("package-lock.json");
  const { dependencies, devDependencies } = packages[""];
  return Object.keys({ ...dependencies, ...devDependencies }).every((name) => {
    const folder = `node_modules/${name}`;
    const manifest = `${folder}/package.json`;
    return (
      existsSync(join(ROOT, manifest)) && readJson(manifest).version === packages[folder].version
    );
  });
}

/** Installs the locked npm packages, unless they are there. */
export async function installDependencies() {
  if (areInstalled()) return;
  say("Installing the npm dependencies");
  // Without scripts, or `prepare` would start a build inside this one.
  const line = "npm ci --include=dev --ignore-scripts --no-audit --no-fund";
  // No package is there yet to find npm.cmd on Windows, so the shell does.
  const child = spawn(line, { cwd: ROOT, shell: true, stdio: ["inherit", 2, 2] });
  await finished(child, "npm", ["ci"]);
}
