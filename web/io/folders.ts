import { readFile, readdir, realpath, stat } from "node:fs/promises";
import { basename, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { type InputFile, isHidden } from "./input-file.js";

/** The files that the paths name and all that is in their folders, each once. */
export async function listPaths(paths: readonly (string | URL)[]): Promise<InputFile[]> {
  const files: (InputFile & { origin: string })[] = [];
  const seen = new Set<string>();

  async function add(origin: string, path: string): Promise<void> {
    const found = await stat(origin);
    const real = await realpath(origin);
    // Links may lead to one file twice, or in a circle.
    if (seen.size === seen.add(real).size) return;
    if (found.isFile()) {
      const read = () => readFile(origin);
      return void files.push({ path: path || basename(origin), origin, size: found.size, read });
    }
    if (!found.isDirectory()) throw new Error(`${origin} is not a file or a folder`);
    for (const name of (await readdir(origin)).sort()) {
      const inner = { origin: join(origin, name), path: path ? `${path}/${name}` : name };
      const listUnread = () => void files.push({ ...inner, size: 0 });
      if (isHidden(name)) listUnread();
      else await add(inner.origin, inner.path).catch(listUnread);
    }
  }

  for (const path of paths)
    await add(resolve(path instanceof URL ? fileURLToPath(path) : path), "");
  if (new Set(files.map(({ path }) => path)).size === files.length) return files;

  // A note's path is its id, so a/index.md and b/index.md need their folders.
  let root = files[0].origin;
  const isOutside = ({ origin }: { origin: string }) =>
    relative(root, origin).startsWith(`..${sep}`);
  do root = resolve(root, "..");
  while (files.some(isOutside));
  return files.map((file) => ({ ...file, path: relative(root, file.origin).replaceAll(sep, "/") }));
}
