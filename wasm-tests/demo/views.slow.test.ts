// Every view at its real size, held to axe and to a phone's width.
import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { ROOT } from "../../scripts/shell.js";
import { DATA, readDocuments } from "../real-data/data.js";
import { needsData } from "../support/real-data.js";
import { scratchFolder } from "../support/scratch.js";
import {
  browser,
  chooseFiles,
  compare,
  confirmFiles,
  eventually,
  inspect,
  openFiles,
  pick,
  press,
  reload,
  search,
  show,
  texts,
  visit,
} from "./drive.js";
import { fileOf, jsonLines } from "./libraries.js";

const LONG = { timeout: 300_000 };

it("shows every view of the built-in library", LONG, async () => {
  const { page } = await visit({ isWhole: true });
  await inspect(page, "start");
  await search(page, "power");
  expect((await texts(page, "#result-groups button")).length).toBeGreaterThan(1);
  await page.locator(".group").first().click();
  await inspect(page, "explore");
  await page.locator(".opened .document").first().click();
  await page.waitForSelector("dialog .prose mark");
  await page.waitForSelector("dialog .document");
  await inspect(page, "reader");
  await press(page, "Close");

  await show(page, "Clusters");
  await page.locator(".group").nth(1).click();
  await inspect(page, "clusters");

  await show(page, "For you");
  await pick(page, "teachers");
  await pick(page, "nuclear weapons");
  expect((await texts(page, "#suggestions .reason"))[0]).toContain("Because you picked");
  await press(page, "Publish the model");
  await page.getByText("KB gzipped").waitFor();
  await inspect(page, "for-you");
});

it("shows the comparisons and the list of libraries", async () => {
  const { page } = await visit({ view: "compare" });
  await compare(page, "clusterings");
  await compare(page, "recommenders");
  await inspect(page, "compare");
  await openFiles(page, fileOf("notes.csv", "text\nrocket orbit\ngarlic butter"));
  await press(page, "Libraries");
  await inspect(page, "libraries");
});

it("gains threads from its service worker, and works offline", async () => {
  const { page, server } = await visit({ isolated: false, serviceWorkers: "allow" });
  await page.getByRole("button", { name: "Reload to turn them on" }).waitFor();
  server.close();
  await reload(page);
  await page.waitForSelector(".map-label");
  expect(await page.innerText(".threads")).toMatch(/^Threads on/);
});

it("npm start -- --data FOLDER preloads the folder", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "notes.csv"), "text\nrocket orbit\ngarlic butter\nrocket comet\n");
  const args = ["start", "--", "--data", folder, "--host", "127.0.0.1", "--port", "0"];
  const server = spawn("npm", args, {
    cwd: ROOT,
    detached: true,
    env: { ...process.env, NO_COLOR: "1", NODE_ENV: undefined },
  });
  try {
    let output = "";
    server.stdout.on("data", (chunk) => (output += chunk));
    await eventually(() => output).toMatch(/http:\S+/);
    const page = await browser.newPage();
    await page.goto(/http:\S+/.exec(output)[0]);
    await page.getByText("3 documents").waitFor();
    await eventually(async () => (await texts(page, ".group")).join()).toContain("rocket");
    await page.close();
  } finally {
    process.kill(-server.pid);
  }
});

it("opens ml-latest-small, and finds Up (2009)", LONG, async (test) => {
  needsData(test);
  const { page } = await visit();
  const files = ["movies.csv", "ratings.csv", "tags.csv", "links.csv"];
  await chooseFiles(
    page,
    files.map((name) => fileOf(name, readFileSync(join(DATA, "ml-latest-small", name)))),
  );
  await page.getByRole("dialog").getByText("9,742 documents").waitFor();
  await inspect(page, "movies-import");
  await confirmFiles(page);
  await inspect(page, "movies-explore");
  expect(await page.locator("main button").count()).toBeLessThan(50);
  await show(page, "For you");
  await pick(page, "Up");
  expect(await texts(page, "#picked .document")).toEqual(["Up (2009)"]);
  await inspect(page, "movies-for-you");
});

it("reads and searches Japanese", async (test) => {
  needsData(test);
  const { page } = await visit();
  const articles = readDocuments("livedoor").filter((_, index) => index % 40 === 0);
  await openFiles(page, jsonLines("news.jsonl", articles));
  expect(await page.innerText("#library-size")).toContain("Japanese");
  await search(page, "映画");
  expect(await texts(page, ".results mark")).toContain("映画");
  await inspect(page, "japanese");
});
