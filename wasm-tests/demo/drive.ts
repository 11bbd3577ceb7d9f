// Walks the built demo as a visitor does. SHELFWISE_SCREENSHOTS names a folder for pictures of each view.
import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import axe from "axe-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { ROOT } from "../../scripts/shell.js";
import { launchChromium } from "../support/chromium.js";
import { scratchFolder } from "../support/scratch.js";
import { ISOLATION, serveFolder } from "../support/server.js";
import { SMALL } from "./libraries.js";

export const PHONE = { width: 390, height: 844 };
const DESKTOP = { width: 1280, height: 860 };
const PATIENCE = Number(process.env.SHELFWISE_PATIENCE ?? 90_000);

export let browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

export const eventually = (read) => expect.poll(read, { timeout: PATIENCE, interval: 50 });

/** Lets a test keep the page's messages from its workers, so that a run lasts as long as the test needs. */
function installBrake(isOn) {
  const post = Worker.prototype.postMessage;
  let held = isOn ? [] : undefined;
  Worker.prototype.postMessage = function (...message) {
    if (held) held.push(() => post.apply(this, message));
    else post.apply(this, message);
  };
  globalThis.hold = () => void (held ??= []);
  globalThis.release = () => {
    held?.forEach((send) => send());
    held = undefined;
  };
}
export const hold = (page) => page.evaluate("hold()");
export const release = (page) => page.evaluate("release()");

/**
 * The demo under a sub-path, with a small library in place of the built-in one unless `isWhole`. The test
 * fails if the page has an error or asks another origin for anything. `before` runs on a blank page of the site.
 */
export async function visit(settings = {}) {
  const { isolated = true, isWhole, isHeld, view = "", intercept, before, ...options } = settings;
  const server = await serveFolder(join(ROOT, "demo/dist"), {
    base: "/site/demo/",
    headers: isolated ? ISOLATION : {},
    intercept: (request, response) =>
      intercept?.(request, response) ||
      (!isWhole &&
        request.url.endsWith("speeches.json") &&
        Boolean(response.end(JSON.stringify(SMALL)))),
  });
  const context = await browser.newContext({
    viewport: DESKTOP,
    serviceWorkers: "block",
    ...options,
  });
  const faults = [];
  onTestFinished(async () => {
    await context.close();
    server.close();
    expect(faults).toEqual([]);
  });
  context.setDefaultTimeout(PATIENCE);
  context.on("request", (request) => {
    if (new URL(request.url()).origin !== server.origin) faults.push(request.url());
  });
  await context.addInitScript(`(${installBrake})(${Boolean(isHeld)})`);
  const page = await context.newPage();
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "console",
    (message) => message.type() === "error" && !intercept && faults.push(message.text()),
  );
  page.on("dialog", (dialog) => dialog.accept());
  if (before) await page.goto(`${server.url}blank`).then(() => before(page));
  await page.goto(server.url + (view && `#${view}`));
  if (!isHeld && !intercept) await settled(page);
  return { page, server };
}

export const button = (page, name) => page.getByRole("button", { name }).first();
export const press = (page, name) => button(page, name).click();
export const texts = (page, selector) => page.locator(selector).allInnerTexts();
export const groupNames = (page) => texts(page, ".group strong");
export const suggestions = (page) => texts(page, "#suggestions .document");
export const focused = (page) =>
  page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.tagName");

/** Waits until a library is open, and nothing is running. */
export async function settled(page) {
  await page.waitForSelector("#library-size");
  const isQuiet = async () => {
    // One result may start when another ends.
    for (let frame = 0; frame < 2; frame++) {
      await new Promise(requestAnimationFrame);
      if (document.querySelector("main").ariaBusy === "true") return false;
    }
    return true;
  };
  await eventually(() => page.evaluate(isQuiet)).toBe(true);
}

export async function show(page, view) {
  await page.getByRole("navigation").getByRole("link", { name: view }).click();
  await page.waitForSelector(`nav [aria-current]:text-is("${view}")`);
  await settled(page);
}

export async function reload(page) {
  await page.reload();
  await settled(page);
}

export const field = (page, label) => page.getByLabel(label, { exact: true }).first();

export async function choose(page, label, value) {
  await field(page, label).selectOption(value);
  await settled(page);
}

export const chooseFiles = (page, files) => page.getByLabel("Open your files").setInputFiles(files);

export async function confirmFiles(page) {
  await press(page, "Open the library");
  await page.waitForSelector("dialog", { state: "detached" });

  await settled(page);
}

export async function openFiles(page, files) {
  await chooseFiles(page, files);
  await confirmFiles(page);
}

export async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return readFileSync(await download.path());
}

export async function search(page, query) {
  await page.getByLabel("Search the documents").fill(query);
  await settled(page);
}

export async function pick(page, query) {
  await page.getByLabel("Find an item to pick").fill(query);
  await settled(page);
  await page.locator('#matches [name="pick"]').first().click();
  await settled(page);
}

export async function compare(page, contest) {
  await press(page, `Compare ${contest}`);
  await page.getByRole("group", { name: `${contest} compared` }).waitFor();
}

/** Runs a program in Node beside these files, with the package installed, and gives the lines that it prints. */
export async function runCode(code, files) {
  const cwd = scratchFolder({
    ...Object.fromEntries(files.map(({ name, buffer }) => [name, buffer])),
    "program.mjs": code,
  });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/shelfwise"), "junction");
  const { stdout } = await promisify(execFile)(process.execPath, ["program.mjs"], { cwd });
  return stdout.trim().split("\n");
}

export const codeOn = (page) => page.getByRole("group", { name: "The same in Node" }).innerText();
export const numbered = (names) => names.map((name, place) => `${place + 1} ${name}`);

/** Holds the view to axe and to the screen's width: light on a desktop, and dark on a phone. */
export async function inspect(page, name) {
  await page.evaluate(axe.source);
  for (const [device, size, colorScheme] of [
    ["phone", PHONE, "dark"],
    ["desktop", DESKTOP, "light"],
  ]) {
    await page.setViewportSize(size);
    await page.emulateMedia({ colorScheme });
    await eventually(() => page.evaluate("document.documentElement.scrollWidth")).toBe(size.width);
    const { violations } = await page.evaluate("axe.run()");
    const folder = process.env.SHELFWISE_SCREENSHOTS;
    const fullPage = (await page.locator("dialog[open]").count()) === 0;
    if (folder) {
      await page.evaluate("scrollTo(0, 0)");
      await page.screenshot({ path: join(folder, `${name}-${device}.png`), fullPage });
    }
    expect
      .soft(violations.map(({ id, nodes }) => `${name}, ${device}: ${id}: ${nodes[0].html}`))
      .toEqual([]);
  }
}
