import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { toCsv } from "shelfwise/io";
import { expect, it } from "vitest";
import { ROOT } from "../scripts/shell.js";
import { commandIn } from "./support/command.js";
import { plantedDocuments, plantedLog, subjectOf } from "./support/planted.js";
import { scratchFolder } from "./support/scratch.js";

const cwd = scratchFolder({
  "posts.csv": toCsv(plantedDocuments(60)),
  "ratings.csv": toCsv(plantedLog(90, 60).map((row) => ({ ...row, rating: 5 }))),
  "odd.json": JSON.stringify([
    { id: "=1+1\u001b[2J", text: "rocket" },
    { id: "007", text: "rocket orbit" },
  ]),
  "notes/a.md": "# Rye\ndough and oven",
  "tiny.csv": "user,item\nann,a\nann,b\nbob,b\nbob,c",
  "who.csv": "Wer,Was\nann,a",
  "kept.safetensors": "the old file",
});

const { shelfwise, output, json } = commandIn(cwd);

it("runs each line of the manual", () => {
  const lines = readFileSync(join(ROOT, "docs/command.md"), "utf8").match(
    /(?<=^npx shelfwise ).*/gm,
  );
  expect(lines.length).toBeGreaterThan(5);
  for (const line of lines) expect(output(line).split("\n").length).toBeGreaterThan(2);
});

it("passes flags on as options", () => {
  const { topics, report } = json(
    "topics posts.csv --topics 3 --count 2 --stop-words rocket --stem false --seed 4",
  );
  expect(topics.map(({ words }) => words.length)).toEqual([2, 2, 2]);
  expect(report.options).toMatchObject({ seed: 4, text: { stopWords: ["rocket"], stem: false } });
  expect(json("cluster posts.csv").clusters).toHaveLength(3);
  expect(json("cluster notes").assignments).toEqual([0]);
  const trained = json(
    "train ratings.csv --method mult-vae --hidden 8,4 --epochs 1 -o vae.safetensors",
  );
  expect(trained.options).toMatchObject({ hidden: [8, 4], epochs: 1 });
});

it("trains, inspects and recommends", () => {
  output("train --interactions ratings.csv --method ease --users -o ease.safetensors");
  expect(json("inspect ease.safetensors")).toMatchObject({
    kind: "recommender",
    report: { users: 90 },
  });
  for (const query of ["--history d0,d3", "--history d0 d3", "--user u0", "--similar d0"]) {
    expect(
      json(`recommend ease.safetensors ${query} --count 3`).map(({ item }) => subjectOf(item)),
    ).toEqual([0, 0, 0]);
  }
});

it("reads ids with spaces after their commas, and names those that are unknown", () => {
  output("train ratings.csv --method ease -o ids.safetensors");
  const list = (history) => shelfwise(["recommend", "ids.safetensors", "--history", history]);
  expect(list("d0, d1").stdout).toBe(list("d0,d1").stdout);
  expect(list("d0, d1").stdout).not.toBe(list("d0").stdout);
  expect(list("d0,nothing")).toMatchObject({
    status: 0,
    stdout: list("d0").stdout,
    stderr: expect.stringContaining('--history names "nothing"'),
  });
});

it("saves a small log's model in either way that it offers, and prints the warnings", () => {
  const warned = { status: 0, stderr: expect.stringMatching(/Warning: .*Do not publish/) };
  expect(shelfwise("train tiny.csv --users -o tiny.safetensors")).toMatchObject(warned);
  expect(shelfwise("inspect tiny.safetensors")).toMatchObject(warned);
  expect(shelfwise("train tiny.csv --min-users 1 -o tiny.safetensors")).toMatchObject({
    status: 0,
    stderr: "",
  });
});

it("keeps users' text from being a formula or a terminal command", () => {
  expect(output("cluster odd.json --csv")).toContain("'=1+1\ufffd[2J");
  output("train odd.json --method tf-idf -o odd.safetensors");
  expect(output("recommend odd.safetensors --history 007")).toContain("=1+1 [2J");
});

it.each([
  ["topics nothing.csv", "nothing.csv"],
  ["topics posts.csv --topics many", '"topics"'],
  ["topics posts.csv --topcis 3", "--topics"],
  ["topics posts.csv -o posts.csv", "would replace the input"],
  ["topics posts.csv -o missing/model", "missing"],
  ["train ratings.csv", "--output"],
  ["train ratings.csv --method ease --max-bytes 10 -o kept.safetensors", "maxBytes"],
  ["recommend posts.csv", "not a shelfwise model"],
  ["train tiny.csv -o kept.safetensors", "Add --users for a private copy"],
  ["train tiny.csv -o new.safetensors", "--min-users 1 keeps every item"],
  ["train ratings.csv -o model.json", ".safetensors for the model"],
  ["topics posts.csv -o out.tsv", ".csv or .json for the results"],
  ["cluster posts.csv -o t.tex", ".csv or .json for the results"],
  ["recommend kept.safetensors -o list", ".csv or .json for the results"],
  ["topics posts.csv --precision int8", "--precision does not apply"],
  ["train ratings.csv --language es -o kept.safetensors", "--language does not apply"],
  ["train posts.csv --min-rating 4 -o kept.safetensors", "--min-rating does not apply"],
  ["train posts.csv --users -o kept.safetensors", "--users does not apply"],
  ["recommend kept.safetensors --similar d0 --include-history", "cannot be used with"],
  ["train --interactions who.csv -o kept.safetensors", "with --columns user=NAME,item=NAME"],
])("%s fails with a message, and changes no file", (line, message) => {
  const before = readdirSync(cwd);
  const { status, stdout, stderr } = shelfwise(line);
  expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
  expect(stderr).toContain(message);
  expect(readdirSync(cwd)).toEqual(before);
  expect(readFileSync(join(cwd, "kept.safetensors"), "utf8")).toBe("the old file");
});
