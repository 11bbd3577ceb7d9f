import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { file } from "./fixtures/files.js";
import { previewFiles, readDocuments, readInteractions } from "./index.js";

const textsOf = async (input, options) =>
  (await readDocuments(input, options)).map(({ text }) => text);

test("windows-1252 is not Latin-1", async () => {
  const bytes = Buffer.concat([Buffer.from("text\n"), Buffer.from("9c75669280", "hex")]);
  expect(await textsOf(file("a.csv", bytes), { encoding: "windows-1252" })).toEqual(["œuf’€"]);
});

test("a byte-order mark decides the encoding", async () => {
  const little = Buffer.from("\ufeffid\ttext\r\n1\tœuf 日\r\n", "utf16le");
  for (const bytes of [little, Buffer.from(little).swap16()]) {
    expect(await textsOf(file("a.txt", bytes))).toEqual(["œuf 日"]);
    expect(await textsOf(file("a.txt", bytes), { encoding: "windows-1252" })).toEqual(["œuf 日"]);
  }
});

test("a character that two pieces share is whole", async () => {
  const text = "日".repeat(800_000);
  expect(await textsOf(file("a.csv", `text\n${text}`))).toEqual([text]);
});

test("MovieLens 1M is Latin-1, and nothing else is guessed to be", async () => {
  const bytes = Buffer.from("2::Amélie::Comedy\n", "latin1");
  expect(await textsOf(file("ml-1m/movies.dat", bytes))).toEqual(["Amélie"]);
  await expect(textsOf(file("movies.dat", bytes))).rejects.toMatchObject({ option: "encoding" });
});

test.each([
  ["a.txt", "", /a.txt: It is empty/],
  ["a.md", " \n", /It is empty/],
  ["photo", Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"), /a picture \(PNG\)/],
  ["a.jpg", Buffer.from("ffd8ffe000104a46494600", "hex"), /a picture \(JPE?G\)/],
  ["a.svg", '<svg xmlns="x"></svg>', /a picture \(SVG\)/],
  ["a.pdf", "%PDF-1.4\n1 0 obj", /PDF/],
  ["a.db", "SQLite format 3\0", /SQLITE/],
  ["a.xls", Buffer.from("d0cf11e0a1b11ae10000", "hex"), /binary file/],
  [
    "model.bin",
    '\x90\0\0\0\0\0\0\0{"__metadata__":{}}'.split("").map((c) => c.charCodeAt(0)),
    /saved model/,
  ],
])("%s is named for what it is", async (name, content, message) => {
  const error = await readDocuments(file(name, content)).catch((error) => error);
  expect(error).toMatchObject({
    code: "invalid-file",
    file: name,
    message: expect.stringMatching(message),
  });
  expect(error.message).not.toContain("UTF-8");
});

test("an error has its facts as fields", async () => {
  await expect(readInteractions(file("a.csv", "user,item,rating\nu,a,good"))).rejects.toMatchObject(
    {
      file: "a.csv",
      line: 2,
      role: "weight",
      columns: ["user", "item", "rating"],
    },
  );
  await expect(readInteractions(file("a.csv", "user,Was\nu,a"))).rejects.toMatchObject({
    role: "item",
    columns: ["user", "Was"],
    option: "columns",
  });
});

test("paths, folders and file addresses are read", async () => {
  const root = mkdtempSync(join(tmpdir(), "shelfwise-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const name of ["a/index.md", "b/index.md", "b/deep/c.md", ".git/d.md"]) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), "Rye");
  }
  symlinkSync(root, join(root, "a/circle"));
  symlinkSync(join(root, "gone"), join(root, "broken.md"));
  const idsOf = async (input) => (await readDocuments(input)).map(({ id }) => id);

  expect(await idsOf(root)).toEqual(["a/index.md", "b/deep/c.md", "b/index.md"]);
  expect((await previewFiles(root)).skipped).toEqual([".git", "broken.md"]);
  expect(await idsOf(pathToFileURL(join(root, "b")))).toEqual(["deep/c.md", "index.md"]);
  expect(
    await idsOf([join(root, "a/index.md"), join(root, "b/index.md"), file("e.md", "Oats")]),
  ).toEqual(["a/index.md", "b/index.md", "e.md"]);
  await expect(idsOf(join(root, "nothing.csv"))).rejects.toMatchObject({
    code: "invalid-file",
    file: join(root, "nothing.csv"),
  });
});
