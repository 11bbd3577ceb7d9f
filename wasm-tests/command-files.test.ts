// What the command reads, and what it may write.
import { spawnSync } from "node:child_process";
import { chmodSync, readFileSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { toCsv } from "shelfwise/io";
import { expect, it } from "vitest";
import { COMMAND, commandIn } from "./support/command.js";
import { plantedDocuments, plantedLog } from "./support/planted.js";
import { scratchFolder } from "./support/scratch.js";

const log = plantedLog(90, 60);
const sales = log.map(({ user, item }) => ({
  user_id: user,
  name: `Customer${user}`,
  product_id: item,
  product_name: `Product ${item}`,
  review: `grumble${user} noted`,
}));
const cwd = scratchFolder({
  "data/ratings.csv": toCsv(log),
  "data/photo.png": "not read",
  "posts/posts.csv": toCsv(plantedDocuments(60)),
  "sales.csv": toCsv(sales),
  "reversed.csv": toCsv(sales.toReversed()),
  "films.csv": toCsv(
    Array.from({ length: 60 }, (_, i) => ({ code: `d${59 - i}`, title: `Film${i % 3}` })),
  ),
  "nameless.csv": "title\nM\nFaust",
  "events.csv": toCsv([
    ...log.map((row) => ({ ...row, event: "view" })),
    { ...log[0], event: "refund" },
  ]),
  "latin.csv": Buffer.concat([Buffer.from("text\n"), Buffer.from("9c75669280", "hex")]),
  "old.csv": "the old file",
  // Sends Ctrl-C once the partial file is written.
  "interrupt.cjs": `const fs = require("node:fs");
    fs.promises.rename = () => new Promise((resolve) => { process.kill(process.pid, "SIGINT"); setTimeout(resolve, 60000); });
    require("node:module").syncBuiltinESMExports();`,
});
const { shelfwise, output, json } = commandIn(cwd);
const textOf = (name) => readFileSync(join(cwd, name), "latin1");

it("publishes nothing of a log but its items' names, and not the order of its rows", async () => {
  const [first, second] = ["sales", "reversed"].map((name) => ({
    report: json(`train ${name}.csv -o ${name}.safetensors`),
    file: textOf(`${name}.safetensors`),
    list: output(`recommend ${name}.safetensors --count 60`),
  }));
  expect(first.report.items).toBe(60);
  expect(first.file).not.toMatch(/customer|grumble/i);
  expect(second).toEqual(first);
  expect(shelfwise("train sales.csv --columns text=review -o x.safetensors").stderr).toContain(
    "would publish",
  );
  expect(json("cluster sales.csv --clusters 2 --method k-means").assignments).toHaveLength(
    sales.length,
  );
});

it("joins a catalogue by the column that the log's items are in", () => {
  for (const files of [
    "data/ratings.csv films.csv",
    "--interactions data/ratings.csv --items films.csv",
  ]) {
    expect(json(`train ${files} --method tf-idf -o films.safetensors`)).toMatchObject({
      items: 60,
      itemsWithoutDocuments: 0,
    });
  }
  expect(shelfwise("train data/ratings.csv nameless.csv -o x.safetensors").stderr).toContain(
    "None of its columns holds the log's items",
  );
});

it("says what it left out", () => {
  const train = "train events.csv --method ease -o events.safetensors";
  expect(shelfwise(train).stderr).toMatch(/events.csv: Left out: the event "refund".* --events /);
  expect(shelfwise(`${train} --events view=1,refund=2`)).toMatchObject({
    status: 0,
    stderr: expect.not.stringContaining("Left out"),
  });
  expect(shelfwise("train data --method ease -o data.safetensors")).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("Not read: photo.png"),
  });
});

it("decodes windows-1252", () => {
  expect(shelfwise("cluster latin.csv").stderr).toContain("give --encoding");
  expect(output("cluster latin.csv --encoding windows-1252 --csv")).toContain("œuf’€");
});

it("never replaces an input", () => {
  symlinkSync(join(cwd, "posts/posts.csv"), join(cwd, "link.csv"));
  const inputs = () => ["data/ratings.csv", "data/photo.png", "posts/posts.csv"].map(textOf);
  const before = inputs();
  for (const line of [
    "train data -o data/ratings.csv",
    "train --interactions data -o data/photo.png",
    "cluster posts -o posts/posts.csv",
    "topics posts -o link.csv",
  ]) {
    expect(shelfwise(line)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("would replace the input"),
    });
  }
  expect(inputs()).toEqual(before);
});

it("replaces its own earlier output in an input folder, and does not read it", () => {
  const lines = ["cluster", "topics"].flatMap((name) =>
    ["csv", "json", "safetensors"].map(
      (type) =>
        `${name} posts --method nmf --${name.replace(/r$/, "rs")} 3 -o posts/${name}.${type}`,
    ),
  );
  for (const line of lines) expect(shelfwise(line).status).toBe(0);
  const first = textOf("posts/cluster.csv");
  const { status, stderr } = shelfwise(lines[0]);
  expect([status, textOf("posts/cluster.csv")]).toEqual([0, first]);
  const own = readdirSync(join(cwd, "posts")).filter((name) => name !== "posts.csv");
  expect(stderr).toContain(`own output: ${own.sort().join(", ")}.`);
});

it("leaves no partial file on Ctrl-C, and keeps the mode of a file that it replaces", () => {
  const line = "topics posts/posts.csv --topics 2 -o old.csv";
  const before = readdirSync(cwd);
  const args = ["--require", "./interrupt.cjs", COMMAND, ...line.split(" ")];
  expect(spawnSync(process.execPath, args, { cwd }).signal).toBe("SIGINT");
  expect([readdirSync(cwd), textOf("old.csv")]).toEqual([before, "the old file"]);

  chmodSync(join(cwd, "old.csv"), 0o666);
  output(line);
  expect(statSync(join(cwd, "old.csv")).mode & 0o777).toBe(0o666);
  expect(textOf("old.csv")).toMatch(/^topic,/);
});
