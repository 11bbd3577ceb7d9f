// Scratch apps that install the package, and pages that run its main job.
import { execFile, spawn } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect } from "vitest";
import { findFirefox } from "../../scripts/browser.js";
import { ROOT } from "../../scripts/shell.js";
import { scratchFolder } from "../support/scratch.js";

const env = { ...process.env, NODE_ENV: undefined, NO_COLOR: "1", NEXT_TELEMETRY_DISABLED: "1" };

export const runIn = (cwd, program, args, timeout = 150_000) =>
  promisify(execFile)(program, args, { cwd, env, timeout }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });

export const binOf = (name) => join(ROOT, "node_modules/.bin", name);

export async function pack() {
  const folder = scratchFolder();
  await runIn(ROOT, "npm", ["pack", "--ignore-scripts", "--pack-destination", folder]);
  const { default: manifest } = await import("../../package.json");
  return join(folder, `shelfwise-${manifest.version}.tgz`);
}

export async function install(packages, files = {}) {
  const app = scratchFolder({ "package.json": '{ "type": "module", "private": true }', ...files });
  const args = ["install", "--no-audit", "--no-fund", "--prefer-offline", ...packages];
  await runIn(app, "npm", args, 800_000);
  return app;
}

/** Defines `job()`. Spanish is loaded on demand, and only its stemmer makes "gatos" and "gato" one word. */
export const jobFrom = (address) => `
import { engineInfo, trainRecommender, trainTopics } from "${address}";

export async function job() {
  try {
    const topics = await trainTopics(["los gatos", "el gato"], { topics: 1, text: { language: "es" } });
    const interactions = [{ user: 1, item: "a" }, { user: 1, item: "b" }, { user: 2, item: "c" }];
    const model = await trainRecommender({ interactions }, { method: "ease" });
    const [{ item }] = await model.recommend({ history: ["a"] });
    const { build, inPlace } = await engineInfo();
    return { words: topics.report.words, item, build, inPlace };
  } catch (error) {
    return { error: String(error) };
  }
}`;

/** The page reports by a request, so that Firefox needs no automation, under which threads can hang. */
export const REPORT = `job().then((result) => fetch("/report?" + encodeURIComponent(JSON.stringify(result))));`;

export const pageWith = (script) =>
  `<!doctype html><link rel="icon" href="data:,"><script type="module" src="${script}"></script>`;

export const expected = (isolated) => ({
  words: 1,
  item: "b",
  build: isolated ? "threads" : "single",
  inPlace: false,
});

const resultIn = (address) => JSON.parse(decodeURIComponent(address.split("/report?")[1]));

export async function reportOf(browser, url) {
  const page = await browser.newPage();
  const [request] = await Promise.all([
    page.waitForRequest(/\/report\?/, { timeout: 60_000 }),
    page.goto(url),
  ]);
  await page.close();
  return resultIn(request.url());
}

/** Starts a program in a group of its own, for as long as `use` runs. `use` can read its output so far. */
export async function whileRunning(cwd, program, args, use, extra = {}, signal = "SIGKILL") {
  const child = spawn(program, args, { cwd, env: { ...env, ...extra }, detached: true });
  let output = "";
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (chunk) => (output += chunk));
  const exited = new Promise((resolve) => child.on("exit", resolve));
  try {
    return await use(() => output);
  } finally {
    // An X server removes its lock file only if it is asked to stop.
    process.kill(-child.pid, signal);
    await exited;
  }
}

export async function addressIn(readOutput) {
  await expect.poll(readOutput, { timeout: 90_000 }).toMatch(/http:\/\/127\S+/);
  return /http:\/\/127\S+/.exec(readOutput())[0];
}

/** `serve` takes the handler that catches the report. `show` opens a page until `wait` resolves. */
export async function reportWhile(serve, show) {
  let result;
  const server = await serve(
    ({ url }) => void (url.startsWith("/report?") && (result = resultIn(url))),
  );
  const wait = () => expect.poll(() => result, { timeout: 90_000 }).toBeDefined();
  await show(server.url, wait).finally(server.close);
  return result;
}

export function reportOfFirefox(serve) {
  const profile = scratchFolder();
  return reportWhile(serve, async (url, wait) => {
    const args = ["--headless", "--no-remote", "--profile", profile, url];
    await whileRunning(profile, await findFirefox(), args, wait, { HOME: profile });
  });
}
