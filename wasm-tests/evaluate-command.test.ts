import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { toCsv } from "shelfwise/io";
import { expect, it } from "vitest";
import { ROOT } from "../scripts/shell.js";
import { plantedDocuments, plantedLog } from "./support/planted.js";
import { scratchFolder } from "./support/scratch.js";

const log = plantedLog(90, 60);
const cwd = scratchFolder({
  "posts.csv": toCsv(plantedDocuments(90)),
  "ratings.csv": toCsv(log),
  "reversed.csv": toCsv(log.toReversed()),
  "timed.csv": toCsv(log.map((row, index) => ({ ...row, time: (index * 7919) % 10_007 }))),
  "train.csv": toCsv(log.filter((_, index) => index % 4 > 0)),
  "test.csv": toCsv(log.filter((_, index) => index % 4 === 0)),
});

const compare = (line) =>
  spawnSync(process.execPath, [join(ROOT, "dist/cli.js"), "compare", ...line.split(" ")], {
    cwd,
    encoding: "utf8",
  });

function output(line) {
  const { status, stdout, stderr } = compare(line);
  expect(status, stderr).toBe(0);
  return stdout;
}

const manual = readFileSync(join(ROOT, "docs/evaluation.md"), "utf8");

it.each(manual.match(/(?<=^npx shelfwise compare ).*/gm))("runs the manual's %s", (line) => {
  const text = output(line);
  expect(text).toMatch(/Seeds? 1/);
  expect(text).toMatch(/The winner is|No winner/);
});

it("runs five folds, and states the sizes, the split, the seed and the winner", () => {
  const text = output("ratings.csv --methods ease --seed 7");
  expect(text).toMatch(/^ease +0\.\d+ ± 0\.\d+/m);
  for (const part of [
    `${log.length.toLocaleString("en")} rows of 90 users`,
    "90 cases",
    "folds, 5 folds",
    "Seed 7",
    "The winner is ease,",
  ])
    expect(text).toContain(part);
});

it("replays a log with times beside trending", () => {
  const { design, results } = JSON.parse(output("timed.csv --methods ease --json"));
  expect(design).toMatchObject({ split: "replay", folds: 5 });
  expect(results.map(({ name }) => name).sort()).toEqual(["ease", "popularity", "trending"]);
});

it("tells a sweep's rows apart, and calls a tie a tie", () => {
  const text = output("ratings.csv --methods ease --regularization 100,100.001");
  expect(text).toMatch(
    /^ease regularization=100 .*\n(.*\n)*No winner|^ease regularization=100\.001 .*\n(.*\n)*No winner/m,
  );
  expect(text.match(/^ease regularization/gm)).toHaveLength(2);
});

it("gives the same table for the rows in another order", () => {
  const scores = (file) => output(`${file} --methods ease,wmf`).replace(/ +[\d.]+$/gm, "");
  expect(scores("reversed.csv")).toBe(scores("ratings.csv"));
});

it("keeps users' text as text in Markdown and LaTeX", () => {
  const line =
    "posts.csv --methods k-means --features words --repeats 2 --stop-words \\input{x},<b>|[a](b),5%_&";
  expect(output(`${line} --markdown`)).toContain("\\<b\\>\\|\\[a\\](b)");
  output(`${line} -o table.tex`);
  const latex = readFileSync(join(cwd, "table.tex"), "utf8");
  expect(latex).toContain("\\textbackslash{}input\\{x\\}");
  expect(latex).toContain("5\\%\\_\\&");
});

it.each([
  [
    "ratings.csv --split weekly",
    'no split "weekly". The data can give: users, folds, leave-one-out, in-matrix.',
  ],
  ["ratings.csv --split replay", "a log with times. The data can give: users, folds,"],
  ["posts.csv --split folds", "The data can give: history-trials."],
  ["ratings.csv --language es", "--language does not apply"],
  ["ratings.csv --linkage ward", "--linkage does not apply"],
  ["ratings.csv --methods ease --factors 8", "--factors does not apply"],
  ["ratings.csv --split users --negatives 9", 'no option "negatives"'],
  ["posts.csv --methods lda,ease", "Recommenders need a log"],
  ["posts.csv --cutoffs 5", "--cutoffs does not apply"],
  ["train.csv --test test.csv -o test.csv", "would replace the input"],
])("refuses %s", (line, message) => {
  expect(compare(line)).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
});
