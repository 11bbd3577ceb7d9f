// Each input is read in a process of its own, under a cap on its heap and its time.
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { ROOT } from "../../scripts/shell.js";
import { scratchFolder } from "../support/scratch.js";

const MOST_MEGABYTES = 1000;
const folder = scratchFolder();

const SCRIPT = `
  import { readFileSync } from "node:fs";
  import { loadModel } from "shelfwise";
  import * as io from "shelfwise/io";
  const [, call, path] = process.argv;
  const outcome = await (call === "loadModel" ? loadModel(readFileSync(path)) : io[call](path)).then(
    () => "read", (error) => error.code + ": " + error.message);
  const { maxRSS } = process.resourceUsage();
  console.log(JSON.stringify({ outcome, megabytes: maxRSS / 1000 }));`;

/** Gzip members may follow each other, so a large file is made from one small block. */
function packed(start, row, millions, end = "") {
  const block = gzipSync(row.repeat(100_000));
  return Buffer.concat([
    gzipSync(start),
    ...Array(Math.round(millions * 10)).fill(block),
    gzipSync(end),
  ]);
}

function modelWithHeader(header) {
  const length = Buffer.alloc(8);
  length.writeUInt32LE(header.length);
  return Buffer.concat([length, Buffer.from(header)]);
}

const keys = (count) => Array.from({ length: count }, (_, i) => `key${i}: 1\n`).join("");

it.each([
  [
    "documents.jsonl.gz",
    "readDocuments",
    /too-large.*documents/,
    () => packed("", '{"text":"a"}\n', 30),
  ],
  [
    "documents.json.gz",
    "previewFiles",
    /too-large.*documents/,
    () => packed("[", '{"text":"a"},', 30, "{}]"),
  ],
  ["documents.csv.gz", "readDocuments", /too-large.*documents/, () => packed("text\n", "a\n", 30)],
  [
    "papers.ris.gz",
    "readDocuments",
    /too-large.*documents/,
    () => packed("", "TY  - JOUR\nER  - \n", 10),
  ],
  [
    "log.csv.gz",
    "readInteractions",
    /too-large.*rows/,
    () => packed("user,item\n", "12,345\n", 50.1),
  ],
  ["wide.csv.gz", "readDocuments", /too-large.*separators/, () => packed("text", ",", 100)],
  ["note.md.gz", "readDocuments", /too-large.*characters/, () => packed("", "- a\n", 50)],
  ["deep.json", "readDocuments", /too-large.*nesting/, () => "[".repeat(40e6)],
  ["deep.html", "readDocuments", /^read/, () => `${"<div>".repeat(300_000)}Rye`],
  [
    "deep.md",
    "readDocuments",
    /^read/,
    () => `${"<div>".repeat(300_000)}\n\n${"> ".repeat(300_000)}Rye`,
  ],
  ["deep.csv", "readDocuments", /^read/, () => `text\n${"<div>".repeat(300_000)}Rye`],
  [
    "deep.xml",
    "readDocuments",
    /^read/,
    () => `<rss><item><description>${"<div>".repeat(300_000)}Rye</item>`,
  ],
  ["open.mdx", "readDocuments", /^read/, () => "<A {{ {% highlight [[ {/* ".repeat(50_000)],
  ["keys.md", "readDocuments", /too-large.*front matter/, () => `---\n${keys(60_000)}---\nRye`],
  ["nested.md", "readDocuments", /^read/, () => `---\na: ${"[".repeat(40_000)}\n---\nRye`],
  ["lists.md", "readDocuments", /^read/, () => `---\na:\n${"- ".repeat(20_000)}b\n---\nRye`],
  [
    "model.safetensors",
    "loadModel",
    /^(too-large|damaged-model|foreign-model)/,
    () => modelWithHeader(`{"a":${"[".repeat(40e6)}`),
  ],
  [
    "deep.safetensors",
    "loadModel",
    /^(too-large|damaged-model|foreign-model)/,
    () => modelWithHeader(`{"a":${"[".repeat(7e6)}`),
  ],
])("%s is done with in bounded memory and time", async (name, call, outcome, make) => {
  const path = join(folder, name);
  writeFileSync(path, make());
  const args = [
    `--max-old-space-size=${MOST_MEGABYTES}`,
    "--input-type=module",
    "-e",
    SCRIPT,
    call,
    path,
  ];
  const { stdout } = await promisify(execFile)(process.execPath, args, {
    cwd: ROOT,
    timeout: 60_000,
  });
  const result = JSON.parse(stdout);
  expect(result.outcome).toMatch(outcome);
  expect(result.megabytes).toBeLessThan(MOST_MEGABYTES);
});
