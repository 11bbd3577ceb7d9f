import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect } from "vitest";
import { ROOT } from "../../scripts/shell.js";

export const COMMAND = join(ROOT, "dist/cli.js");

/** Runs the built command in a folder. A line is split at its spaces. */
export function commandIn(cwd: string) {
  function shelfwise(line: string | string[]) {
    const args = typeof line === "string" ? line.split(" ") : line;
    const { status, stdout, stderr } = spawnSync(process.execPath, [COMMAND, ...args], {
      cwd,
      encoding: "utf8",
    });
    return { status, stdout, stderr };
  }

  /** What a run prints, which must succeed with nothing to say but the library's warnings. */
  function output(line: string): string {
    const { status, stdout, stderr } = shelfwise(line);
    expect({ status, stderr: stderr.replace(/^shelfwise: Warning.*\n/gm, "") }).toEqual({
      status: 0,
      stderr: "",
    });
    return stdout;
  }

  return { shelfwise, output, json: (line: string) => JSON.parse(output(`${line} --json`)) };
}
