// The ranker runs where the engine cannot.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadRanker } from "shelfwise/rank";
import { expect, it, onTestFinished } from "vitest";
import { findWorkerd } from "../../scripts/runtimes.js";
import { ROOT } from "../../scripts/shell.js";
import { runIn } from "../install/apps.js";
import { launchChromium } from "../support/chromium.js";
import { scratchFolder } from "../support/scratch.js";
import { serveFolder } from "../support/server.js";

const bytes = readFileSync(join(import.meta.dirname, "golden/low-rank-1.shelf"));
const ASK = '.recommend({ history: ["d0", "d3"] }).map(({ item }) => item).join()';
const expected = (await loadRanker(bytes))
  .recommend({ history: ["d0", "d3"] })
  .map(({ item }) => item)
  .join();

const site = scratchFolder({
  "site.shelf": bytes,
  "rank.js": readFileSync(join(ROOT, "dist/rank.js")),
  "rank.global.js": readFileSync(join(ROOT, "dist/rank.global.js")),
  "index.html": '<script src="rank.global.js"></script><script src="page.js"></script>',
  "page.js": `fetch("site.shelf").then(shelfwise.loadRanker).then((ranker) => (window.list = ranker${ASK}));`,
  "service.js": `import { loadRanker } from "./rank.js";
    onmessage = async ({ source }) => source.postMessage((await loadRanker(await fetch("site.shelf")))${ASK});`,
  "edge.js": `import { loadRanker } from "./rank.js";
    import file from "./site.shelf";
    export default { async test() { console.log((await loadRanker(file))${ASK}); } };`,
  "edge.capnp": `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (services = [(name = "main", worker = (modules = [
      (name = "edge.js", esModule = embed "edge.js"), (name = "rank.js", esModule = embed "rank.js"),
      (name = "site.shelf", data = embed "site.shelf")], compatibilityDate = "2026-01-01"))]);`,
});

it("runs from a script tag and in a service worker, under a CSP that allows no wasm", async () => {
  const server = await serveFolder(site, {
    headers: { "Content-Security-Policy": "default-src 'self'" },
  });
  const browser = await launchChromium();
  onTestFinished(async () => {
    server.close();
    await browser.close();
  });
  const page = await browser.newPage();
  await page.goto(server.url);
  await expect.poll(() => page.evaluate("window.list"), { timeout: 20_000 }).toBe(expected);
  const answer = await page.evaluate(`new Promise(async (resolve) => {
    navigator.serviceWorker.onmessage = ({ data }) => resolve(data);
    await navigator.serviceWorker.register("service.js", { type: "module" });
    (await navigator.serviceWorker.ready).active.postMessage("");
  })`);
  expect(answer).toBe(expected);
});

it("runs in workerd", async () => {
  const { stdout, stderr } = await runIn(site, await findWorkerd(), ["test", "edge.capnp"]);
  expect(stdout + stderr).toContain(expected);
});
