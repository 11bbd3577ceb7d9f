import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { ROOT } from "../../scripts/shell.js";
import { DATA, readDocuments } from "../real-data/data.js";
import { launchChromium } from "../support/chromium.js";
import { longTailData } from "../support/long-tail.js";
import { needsData } from "../support/real-data.js";
import { scratchFolder } from "../support/scratch.js";
import {
  chooseFiles,
  downloaded,
  eventually,
  fileOf,
  openFiles,
  pick,
  press,
  settled,
  texts,
  useMethod,
  visit,
  walkCompare,
  walkExplore,
  walkForYou,
} from "./drive.js";

const jsonLines = (name, rows) => fileOf(name, rows.map((row) => JSON.stringify(row)).join("\n"));

let browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

describe("on the built-in data", () => {
  it("shows every view", async () => {
    const { page, close } = await visit(browser);
    await walkExplore(page, "built-in", "power");
    await walkForYou(page, "built-in", "teachers");
    await walkCompare(page, "built-in", ["clusterings", "recommenders"]);
    expect(await page.getByRole("group", { name: "Recommenders compared" }).innerText()).toContain(
      "popularity",
    );
    await close();
  });

  it("renames a topic, bans a word, and hands over results, a model and code", async () => {
    const { page, close } = await visit(browser, {
      permissions: ["clipboard-read", "clipboard-write"],
    });
    await page.locator(".topics button").first().press("Enter");
    await page.getByLabel("Name").fill("=Mine");
    await page.waitForSelector('.topics strong:text-is("=Mine")');
    expect(String(await downloaded(page, "Download CSV"))).toContain("'=Mine");
    expect(JSON.parse(await downloaded(page, "Download JSON"))[0]).toHaveProperty("topic");
    await page
      .getByLabel("Open a saved model")
      .setInputFiles(fileOf("saved", await downloaded(page, "Download the model")));
    await page.getByRole("group", { name: "The topics of saved" }).waitFor();

    const word = (await page.getByRole("button", { name: /^Ban / }).first().innerText()).split(
      " ",
    )[0];
    await press(page, `Ban ${word}`);
    await page.getByRole("button", { name: `Allow ${word}` }).waitFor();
    expect((await texts(page, ".topics li")).join(" ").split(/[\s,]+/)).not.toContain(word);
    await press(page, "Copy the code");
    await eventually(() => page.evaluate("navigator.clipboard.readText()")).toContain(
      `["${word}"]`,
    );
    await close();
  });

  it("keeps the results through a failed file and a cancelled run", async () => {
    const { page, close } = await visit(browser);
    const before = await texts(page, ".topics li");
    await chooseFiles(page, fileOf("broken.json", '[{"text": "a"'));
    expect(await page.getByRole("alert").innerText()).toContain("broken.json");
    await page.getByLabel("Number").selectOption("48");
    await page.waitForSelector(".topics.live");
    await page.getByRole("button", { name: "Cancel" }).dispatchEvent("click");
    await settled(page);
    expect(await texts(page, ".topics li")).toEqual(before);
    await close();
  });

  it("recommends a pasted item, keeps the profile, and erases it", async () => {
    const { page, close } = await visit(browser);
    await page.getByRole("link", { name: "For you" }).click();
    await useMethod(page, "tf-idf");
    await page.waitForSelector("#suggestions li");
    await pick(page, "teachers");
    await page
      .locator("textarea")
      .fill("Good teachers in every school, and students who learn in the classroom");
    await press(page, "Add it");
    await page.waitForSelector("#suggestions .tag");
    await page
      .getByLabel("Open a saved model")
      .setInputFiles(fileOf("saved", await downloaded(page, "Download the model")));
    await eventually(() => page.getByLabel("Method").inputValue()).toBe("");
    await page.reload();
    await page.waitForSelector("#picked li");
    await press(page, "Erase my profile");
    await page.waitForSelector("#picked li", { state: "detached" });
    await close();
  });

  it("gains threads from its service worker, and works offline", async () => {
    const { page, server, close } = await visit(browser, { isolated: false });
    await page.getByRole("button", { name: "Reload to turn them on" }).waitFor();
    server.close();
    await page.reload();
    await settled(page);
    await page.waitForSelector(".map-label");
    expect(await page.innerText(".threads")).toMatch(/^Threads on/);
    await close();
  });
});

it("lets the visitor choose columns, keeps markup as text, and lists 20,000 documents by a window", async () => {
  const { page, close } = await visit(browser);
  const markup = "<img src=x onerror=alert(1)>";
  const rows = longTailData(1, 20_000).documents.map(({ text }) => ({
    Kopf: markup,
    Inhalt: text.slice(0, 100),
  }));
  await chooseFiles(page, jsonLines("many.jsonl", rows));
  await page.locator("dialog").getByLabel("Title").selectOption("Kopf");
  await page.locator("dialog").getByLabel("Text").selectOption("Inhalt");
  await press(page, "Find topics");
  await page.getByText("20,000 documents").waitFor();
  await page.locator(".window").evaluate((list) => list.scrollTo(0, 500_000));
  await eventually(() =>
    page.locator(".window ul").evaluate((list) => parseInt(list.style.paddingTop)),
  ).toBeGreaterThan(490_000);
  const shown = await texts(page, ".window li");
  expect(shown.length).toBeLessThan(30);
  expect(shown[0]).toBe(markup);
  expect(await page.locator("img").count()).toBe(0);
  await close();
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
    expect((await texts(page, ".topics li")).join()).toContain("rocket");
    await page.close();
  } finally {
    process.kill(-server.pid);
  }
});

describe("on real files", () => {
  it.for([true, false])(
    "trains all three models on ml-latest-small; isolated: %s",
    { timeout: 300_000 },
    async (isolated, test) => {
      needsData(test);
      const { page, close } = await visit(browser, { isolated });
      const files = ["movies.csv", "ratings.csv", "tags.csv", "links.csv"];
      await openFiles(
        page,
        files.map((name) => fileOf(name, readFileSync(join(DATA, "ml-latest-small", name)))),
        "movies",
      );
      expect(await page.innerText("#library-size")).toContain("9,742 documents");
      if (isolated) {
        await walkExplore(page, "movies", "love");
        await walkForYou(page, "movies", "toy story");
        await walkCompare(page, "movies", ["clusterings", "recommenders"]);
        await page.getByRole("link", { name: "Explore" }).click();
      }
      await page.getByLabel("Use tags").click();
      await page.waitForSelector('#topic-method:text-is("LDA")');
      await page.getByRole("link", { name: "For you" }).click();
      await useMethod(page, "mult-vae");
      await page.waitForSelector("#suggestions li");
      await pick(page, "godfather");
      await close();
    },
  );

  it("shows every view on Japanese text", async (test) => {
    needsData(test);
    const { page, close } = await visit(browser);
    const articles = readDocuments("livedoor").filter((_, index) => index % 12 === 0);
    await openFiles(page, [jsonLines("news.jsonl", articles)], "japanese");
    expect(await page.innerText("pre")).toContain('"language":"ja"');
    await walkExplore(page, "japanese", "映画");
    await walkForYou(page, "japanese", "スマートフォン");
    await walkCompare(page, "japanese", ["clusterings"]);
    await close();
  });
});
