// Builds each example as its reader would, and drives it in Chromium under a strict CSP.
import { execFile } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { ROOT } from "../../scripts/shell.js";
import { launchChromium } from "../support/chromium.js";
import { serveFolder } from "../support/server.js";

let browser;
beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => browser?.close());

async function openExample(name: string) {
  // Inside the package, where "shelfwise" names the package itself.
  const cwd = join(ROOT, "build/examples", name);
  rmSync(cwd, { recursive: true, force: true });
  cpSync(join(ROOT, "examples", name), cwd, { recursive: true });
  const headers = { "Content-Security-Policy": "default-src 'self'; img-src data:" };
  const server = await serveFolder(join(cwd, "site"), { headers });
  const page = await browser.newPage({ viewport: { width: 900, height: 620 } });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  onTestFinished(() => {
    server.close();
    expect(errors).toEqual([]);
  });
  return {
    page,
    server,
    node: (...args) => promisify(execFile)(process.execPath, args, { cwd }),
    texts: (selector) =>
      expect.poll(() => page.locator(selector).allTextContents(), { timeout: 20_000 }),
    screenshot: () => page.screenshot({ path: `${cwd}.png` }),
  };
}

it("the blog shows related posts, and what follows from the reader's history", async () => {
  const { page, server, node, texts, screenshot } = await openExample("blog");
  await node("build.js");
  await page.goto(`${server.url}saturn.html`);
  await texts("#next a").toHaveLength(3);
  const sky = ["Choosing a first telescope", "Craters of the moon", "Where the sky is still dark"];
  expect((await page.locator("#related a").allTextContents()).sort()).toEqual(sky);

  await page.goto(`${server.url}rye-bread.html`);
  await texts("#next a").toHaveLength(3);
  expect((await page.locator("#next a").allTextContents()).sort()).toEqual(sky);
  await texts("#related a").toContain("Keeping a sourdough starter");
  await screenshot();
  expect(server.requests.at(-1)).toBe("/posts.shelf");
  await page.locator("#next a").first().click();
  await texts("h1").toSatisfy(([title]) => sky.includes(title));
});

it("the shop explains, filters, and takes the night's file with the history intact", async () => {
  const { page, server, node, texts, screenshot } = await openExample("shop");
  const night = async (hit) => {
    await node("simulate.js", hit);
    await node("nightly.js");
  };
  await night("mug");
  await page.goto(server.url);
  await texts("#trending button:first-child b").toEqual(["Enamel mug"]);
  expect(await page.locator("#for-you").isVisible()).toBe(false);

  await page.selectOption("select", "Camping");
  await texts("#trending span").toEqual(Array(4).fill(expect.stringMatching(/^Camping, €\d+$/)));
  const viewed = await page.locator("#trending b").first().textContent();
  await page.locator("#trending button").first().click();
  await page.selectOption("select", "");
  await texts("#trending button:first-child b").toEqual(["Enamel mug"]);
  await texts("#for-you button:first-child small").toEqual([`Because you viewed ${viewed}`]);
  await texts("#for-you button:first-child span").toEqual([expect.stringMatching(/^Camping/)]);
  await screenshot();
  expect(server.requests.at(-1)).toBe("/shop.shelf");

  await night("lock");
  await page.reload();
  await texts("#trending button:first-child b").toEqual(["Folding lock"]);
  await texts("#for-you button:first-child small").toEqual([`Because you viewed ${viewed}`]);
});
