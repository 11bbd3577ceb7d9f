import { createRequire } from "node:module";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** Outside the checkout, so that clones and installs from git share one toolchain. */
export const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "shelfwise");

// Packages are loaded when they are used, since this file is loaded before they are installed.
const require = createRequire(import.meta.url);
/** On Windows it finds .exe, .cmd and .bat files, and quotes their arguments. */
const crossSpawn = () => /** @type {typeof import("cross-spawn")} */ (require("cross-spawn"));

/** A failure that its message explains, so that no stack is printed. */
export class SetupError extends Error {}

/** @param {string} message */
export function say(message) {
  console.error(`[shelfwise] ${message}`);
}

/**
 * The first of the programs that is on PATH.
 * @param {...string} names
 */
export function which(...names) {
  const { sync } = /** @type {typeof import("which")} */ (require("which"));
  return names.map((name) => sync(name, { nothrow: true }) ?? undefined).find(Boolean);
}

/**
 * What a program prints, or undefined if it cannot be run.
 * @param {string} program
 * @param {string[]} args
 */
export function outputOf(program, args, env = process.env) {
  const { status, stdout } = crossSpawn().sync(program, args, { env, encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}

/**
 * Runs a program from the project's root. Its output goes to stderr, which keeps stdout clean for
 * `npm pack --json`.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnOptions} [options]
 */
export function run(program, args, options = {}) {
  const child = crossSpawn()(program, args, { cwd: ROOT, stdio: ["inherit", 2, 2], ...options });
  return finished(child, program, args);
}

/**
 * @param {import("node:child_process").ChildProcess} child
 * @param {string} program
 * @param {string[]} args
 * @returns {Promise<void>}
 */
export function finished(child, program, args) {
  return new Promise((resolve, reject) => {
    child
      .on("error", (error) => reject(new SetupError(`Cannot run ${program}: ${error.message}`)))
      .on("exit", (status, signal) => {
        if (status === 0) resolve();
        else reject(new SetupError(`${program} ${args[0] ?? ""} failed (${status ?? signal}).`));
      });
  });
}

/**
 * Runs a program of one of the project's npm packages.
 * @param {string} name
 * @param {string[]} args
 * @param {import("node:child_process").SpawnOptions} [options]
 */
export function runBin(name, args, options) {
  return run(join(ROOT, "node_modules/.bin", name), args, { stdio: "inherit", ...options });
}
