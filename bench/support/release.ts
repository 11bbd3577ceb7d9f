// Release 1, built from this repository's history, as the peer of whole calls.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type * as Evaluate from "shelfwise/evaluate";
import type * as Core from "shelfwise";
import { CACHE, ROOT, run } from "../../scripts/shell.js";

const COMMIT = "168c5cf";

export type Library = typeof Core & typeof Evaluate;

export async function loadRelease(): Promise<Library> {
  const folder = join(CACHE, `release-${COMMIT}`);
  if (!existsSync(join(folder, "dist/types"))) {
    rmSync(folder, { recursive: true, force: true });
    await run("git", ["clone", "--quiet", "--no-checkout", ROOT, folder]);
    await run("git", ["checkout", "--quiet", COMMIT], { cwd: folder });
    await run("npm", ["run", "build:package"], { cwd: folder });
  }
  const entry = (name: string) => import(pathToFileURL(join(folder, `dist/${name}.node.js`)).href);
  return { ...(await entry("index")), ...(await entry("evaluate")) };
}
