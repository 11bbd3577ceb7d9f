import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { trainRecommender } from "shelfwise";
import webpack from "webpack";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { findChromium } from "../../scripts/browser.js";
import { ROOT } from "../../scripts/shell.js";
import { launchChromium } from "../support/chromium.js";
import { plantedLog, subjectOf } from "../support/planted.js";
import { scratchFolder, writeFiles } from "../support/scratch.js";
import { ISOLATION, serveFolder } from "../support/server.js";
import { REPORT, addressIn, binOf, expected, install, jobFrom, pack, pageWith } from "./apps.js";
import { reportOf, reportOfFirefox, runIn, whileRunning } from "./apps.js";

const RECIPES = readFileSync(join(ROOT, "docs/recipes.md"), "utf8");
const CSP = /```text\n(default-src.*)\n```/.exec(
  readFileSync(join(ROOT, "docs/install.md"), "utf8"),
)[1];
const PLAIN = "./node_modules/shelfwise/dist/index.js";

let browser;
let tarball;
let app;
beforeAll(async () => {
  [browser, tarball] = await Promise.all([launchChromium(), pack()]);
  app = await install([tarball], {
    "index.html": pageWith("./main.js"),
    "main.js": jobFrom("shelfwise") + REPORT,
    "plain.html": pageWith("./plain.js"),
    "plain.js": jobFrom(PLAIN) + REPORT,
  });
});
afterAll(() => browser?.close());

async function expectJob(folder, { page = "", headers = {}, ...options } = {}) {
  for (const isolated of [true, false]) {
    const server = await serveFolder(folder, {
      ...options,
      headers: { ...headers, ...(isolated && ISOLATION) },
    });
    expect(await reportOf(browser, server.url + page).finally(server.close)).toEqual(
      expected(isolated),
    );
  }
}

async function expectJobInFirefox(folder, base) {
  for (const isolated of [true, false]) {
    const serve = (intercept) =>
      serveFolder(folder, { base, intercept, headers: isolated ? ISOLATION : {} });
    expect(await reportOfFirefox(serve)).toEqual(expected(isolated));
  }
}

describe("the tarball", () => {
  it("passes publint and attw", async () => {
    await runIn(app, binOf("publint"), ["run", tarball, "--strict"]);
    const { stdout } = await runIn(app, binOf("attw"), [
      tarball,
      "--profile",
      "esm-only",
      "--exclude-entrypoints",
      "shelfwise-single.wasm",
      "shelfwise-threads.wasm",
    ]);
    expect(stdout).toContain("shelfwise/profile");
  });

  it("runs in Node, as a command, and under a strict type checker", async () => {
    const typed = `import { loadModel, trainRecommender } from "shelfwise";
      const model = await loadModel(new Uint8Array(), { kind: "topics" });
      export const share: number = (await model.topics())[0].share;
      // @ts-expect-error The option belongs to another method.
      await trainRecommender({}, { method: "ease", latent: 2 });`;
    writeFiles(app, {
      "node.js": `${jobFrom("shelfwise")}console.log(JSON.stringify(await job()));`,
      "typed.ts": typed,
    });
    expect(JSON.parse((await runIn(app, "node", ["node.js"])).stdout)).toEqual(expected(true));
    expect(
      (await runIn(app, join(app, "node_modules/.bin/shelfwise"), ["--help"])).stdout,
    ).toContain("recommend");
    await runIn(app, binOf("tsc"), [
      "--noEmit",
      "--strict",
      "--module",
      "nodenext",
      "--target",
      "es2022",
      "typed.ts",
    ]);
  });

  it("builds with Vite under a sub-path, and runs under a strict CSP and in Firefox", async () => {
    await runIn(app, binOf("vite"), ["build", "--base", "/shop/"]);
    await expectJob(join(app, "dist"), {
      base: "/shop/",
      headers: { "Content-Security-Policy": CSP },
    });
    await expectJobInFirefox(join(app, "dist"), "/shop/");
  });

  it.each([false, true])("runs on Vite's dev server; isolated: %s", async (isolated) => {
    writeFiles(app, {
      "isolated.config.js": `export default ${JSON.stringify({ server: { headers: ISOLATION } })}`,
    });
    const args = [
      "--base",
      "/shop/",
      "--host",
      "127.0.0.1",
      "--port",
      "0",
      ...(isolated ? ["--config", "isolated.config.js"] : []),
    ];
    await whileRunning(app, binOf("vite"), args, async (output) =>
      expect(await reportOf(browser, await addressIn(output))).toEqual(expected(isolated)),
    );
  });

  it("builds with webpack, minified, and runs in Firefox too", async () => {
    const path = join(app, "webpacked");
    const stats = await new Promise((resolve, reject) =>
      webpack(
        { mode: "production", context: app, entry: "./main.js", output: { path } },
        (error, result) => (error ? reject(error) : resolve(result)),
      ),
    );
    expect(stats.toJson().errors).toEqual([]);
    writeFiles(path, { "index.html": '<!doctype html><script src="main.js"></script>' });
    await expectJob(path);
    await expectJobInFirefox(path, "/");
  });

  it("gives a page with only topics the engine without recommenders", async () => {
    writeFiles(app, {
      "topics/index.html": pageWith("./main.js"),
      "topics/main.js": `import { engineInfo, trainTopics } from "shelfwise";
        const job = async () => [(await trainTopics(["a cat", "the cats"], { topics: 1 })).report.words, (await engineInfo()).build];
        ${REPORT}`,
    });
    await runIn(app, binOf("vite"), ["build", "topics"]);
    for (const [build, headers] of Object.entries({ single: {}, threads: ISOLATION })) {
      const server = await serveFolder(join(app, "topics/dist"), { headers });
      expect(await reportOf(browser, server.url).finally(server.close)).toEqual([1, build]);
      expect(server.requests.filter((path) => path.endsWith(".wasm"))).toEqual([
        expect.stringContaining(`shelfwise-documents-${build}`),
      ]);
    }
  });

  it("runs as plain modules, under a strict CSP", () =>
    expectJob(app, { page: "plain.html", headers: { "Content-Security-Policy": CSP } }));

  it("runs as plain modules from a second origin", async () => {
    const shared = {
      "Access-Control-Allow-Origin": "*",
      "Cross-Origin-Resource-Policy": "cross-origin",
    };
    const cdn = await serveFolder(join(app, "node_modules/shelfwise/dist"), { headers: shared });
    const site = scratchFolder({
      "index.html": pageWith("./main.js"),
      "main.js": jobFrom(`${cdn.url}index.js`) + REPORT,
    });
    await expectJob(site);
    await expectJobInFirefox(site, "/").finally(cdn.close);
  });

  it("runs in a Manifest V3 extension: in a page, and in place in its service worker", async () => {
    const languages = `import * as es from "./dist/languages/es.js"; import { configure } from "./dist/index.js";
      configure({ languages: { es } });`;
    const folder = scratchFolder({
      "manifest.json": JSON.stringify({
        manifest_version: 3,
        name: "scratch",
        version: "1",
        background: { service_worker: "background.js", type: "module" },
        content_security_policy: { extension_pages: "script-src 'self' 'wasm-unsafe-eval'" },
      }),
      "background.js": `${languages}${jobFrom("./dist/index.js")}globalThis.job = job;`,
      "page.html": pageWith("./page.js"),
      "page.js": `${jobFrom("./dist/index.js")}globalThis.job = job;`,
    });
    cpSync(join(app, "node_modules/shelfwise/dist"), join(folder, "dist"), { recursive: true });
    const context = await chromium.launchPersistentContext(scratchFolder(), {
      executablePath: await findChromium(),
      ignoreDefaultArgs: ["--disable-extensions"],
      args: [`--load-extension=${folder}`],
    });
    try {
      const worker = context.serviceWorkers()[0] ?? (await context.waitForEvent("serviceworker"));
      await expect.poll(() => worker.evaluate("typeof job")).toBe("function");
      expect(await worker.evaluate("job()")).toEqual({ ...expected(false), inPlace: true });
      const page = await context.newPage();
      await page.goto(new URL("page.html", worker.url()).href);
      expect(await page.evaluate("job()")).toEqual(expected(false));
    } finally {
      await context.close();
    }
  });
});

it.each(["text", "json", "nginx"])("the recipe's %s block turns threads on", async (kind) => {
  const [, block] = new RegExp(`^\`\`\`${kind}\\n([^]*?)\`\`\``, "m").exec(RECIPES);
  const headers = Object.fromEntries(
    Array.from(block.matchAll(/(Cross-[\w-]+)\W+(?:value\W+)?([\w-]+)/g), (match) =>
      match.slice(1),
    ),
  );
  const server = await serveFolder(app, { headers });
  expect(await reportOf(browser, `${server.url}plain.html`).finally(server.close)).toEqual(
    expected(true),
  );
});

it(
  "Next.js renders on the server, trains in the page, and runs the React recipe",
  { timeout: 400_000 },
  async () => {
    using model = await trainRecommender({ interactions: plantedLog(90, 60) }, { method: "ease" });
    const pairs = Object.entries(ISOLATION).map(([key, value]) => ({ key, value }));
    const next = await install([tarball, "next@16", "react@19", "react-dom@19"], {
      "next.config.js": `export default { headers: async () => [{ source: "/(isolated|_next.*)", headers: ${JSON.stringify(pairs)} }] };`,
      "public/model.safetensors": await model.save(),
      "app/layout.jsx": "export default ({ children }) => <html><body>{children}</body></html>;",
      "app/job.js": jobFrom("shelfwise"),
      "app/page.jsx": `"use client"; import { useEffect } from "react"; import { job } from "./job.js";
      export default function Page() { useEffect(() => { ${REPORT} }, []); return <p>Rendered</p>; }`,
      "app/on-server/route.js": `${jobFrom("shelfwise")}export const GET = async () => Response.json(await job());`,
      "app/isolated/page.jsx": 'export { default } from "../page.jsx";',
      "app/for-you/page.jsx": `"use client";\n${/```jsx\n([^]*?)```/.exec(RECIPES)[1].replace("export ", "export default ")}`,
    });
    const bin = join(next, "node_modules/.bin/next");
    await runIn(next, bin, ["build"]);
    await whileRunning(
      next,
      bin,
      ["start", "--hostname", "127.0.0.1", "--port", "0"],
      async (output) => {
        const url = await addressIn(output);
        expect(await (await fetch(url)).text()).toContain("<p>Rendered</p>");
        expect(await reportOf(browser, url)).toEqual(expected(false));
        expect(await reportOf(browser, `${url}/isolated`)).toEqual(expected(true));
        expect(await (await fetch(`${url}/on-server`)).json()).toEqual(expected(true));

        const page = await browser.newPage();
        await page.goto(`${url}/for-you`);
        const liked = await page.locator("button").first().innerText();
        await page.locator("button").first().click();
        await expect.poll(() => page.locator("button").allInnerTexts()).not.toContain(liked);
        expect(subjectOf(await page.locator("button").first().innerText())).toBe(subjectOf(liked));
        await page.close();
      },
    );
  },
);
