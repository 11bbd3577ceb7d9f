import { randomUUID } from "node:crypto";
import { closeSync, fchmodSync, fsyncSync, openSync, rmSync, writeFile } from "node:fs";
import { realpath, rename, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Renaming is atomic, so the old file stays until the new one is whole. */
export async function replaceFile(name: string, content: string | Uint8Array): Promise<void> {
  const path = await realpath(name).catch(() => name);
  const mode = (await stat(path).catch(() => undefined))?.mode;
  const partial = join(dirname(path), `.shelfwise-${randomUUID()}.partial`);
  function cleanUp(): void {
    rmSync(partial, { force: true });
    for (const signal of SIGNALS) process.off(signal, stop);
  }
  function stop(signal: NodeJS.Signals): void {
    cleanUp();
    process.kill(process.pid, signal);
  }

  for (const signal of SIGNALS) process.on(signal, stop);
  try {
    // Opened at once, so that it cannot appear after a signal has cleaned up.
    const file = openSync(partial, "wx", mode);
    try {
      // The umask has narrowed the mode that it was opened with.
      if (mode !== undefined) fchmodSync(file, mode);
      await promisify(writeFile)(file, content);
      fsyncSync(file);
    } finally {
      closeSync(file);
    }
    await rename(partial, path);
  } finally {
    cleanUp();
  }
}
