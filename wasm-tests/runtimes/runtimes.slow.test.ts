import { createHash } from "node:crypto";
import { cpSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { trainRecommender } from "shelfwise";
import { beforeAll, expect, it } from "vitest";
import { findWebKit } from "../../scripts/browser.js";
import { findBun, findDeno, findWorkerd } from "../../scripts/runtimes.js";
import { ROOT } from "../../scripts/shell.js";
import {
  REPORT,
  expected,
  jobFrom,
  pageWith,
  reportWhile,
  runIn,
  whileRunning,
} from "../install/apps.js";
import { plantedDocuments, plantedLog } from "../support/planted.js";
import { scratchFolder } from "../support/scratch.js";
import { ISOLATION, serveFolder } from "../support/server.js";

const [documents, interactions] = [plantedDocuments(60), plantedLog(90, 60)];
const DATA = `const [documents, interactions] = ${JSON.stringify([documents, interactions])};\n`;
const DIST = "./node_modules/shelfwise/dist";

const app = scratchFolder({
  "package.json": '{ "type": "module", "dependencies": { "shelfwise": "*" } }',
  "posts/rye.md": "---\ntags: rye bread\n---\nKnead.",
  "posts/oeuf.csv": Buffer.concat([Buffer.from("id,text\n1,"), Buffer.from("9c7566", "hex")]),
  "train.js": `${DATA}import { clusterDocuments, trainRecommender, trainTopics } from "shelfwise";
    import { readDocuments } from "shelfwise/io";
    import { loadRanker } from "shelfwise/rank";
    const topics = await (await trainTopics(documents, { topics: 10 })).topics();
    const { clusters } = await clusterDocuments(documents);
    const recommender = await trainRecommender({ interactions, items: documents });
    const list = await recommender.recommend({ history: ["d0", "d3"] });
    const ranked = (await loadRanker(await recommender.publish())).similar("d0").map(({ item }) => item);
    const posts = await readDocuments("posts", { encoding: "windows-1252" });
    const saved = Array.from(await recommender.save({ users: true })).join();
    console.log(JSON.stringify({ topics, clusters, list, ranked, posts, saved }));`,
  "index.html": pageWith("./page.js"),
  "job.js": jobFrom(`${DIST}/index.js`),
  "page.js": `${DATA}import { job as first } from "./job.js";
    import { trainRecommender } from "${DIST}/index.js";
    import { readDocuments } from "${DIST}/io.js";
    async function job() {
      const bytes = await (await trainRecommender({ interactions, items: documents })).save();
      const hash = btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.digest("SHA-256", bytes))));
      const [{ tags }] = await readDocuments(new File(["Rye #bread"], "a.md"));
      return { ...(await first()), hash, tags };
    }
    ${REPORT.replace("job()", "job().catch((error) => ({ error: String(error) }))")}`,
  "worker.js": `import { trainTopics } from "shelfwise";
    export default { async test() { console.log(await trainTopics(["rye"]).catch(({ code, message }) => code + ": " + message)); } };`,
  "worker.capnp": `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (services = [(name = "main", worker = (
      modules = [(name = "worker", esModule = embed "bundle.js")], compatibilityDate = "2026-01-01"))]);`,
});
beforeAll(() => {
  for (const name of ["dist", "package.json"]) {
    cpSync(join(ROOT, name), join(app, "node_modules/shelfwise", name), { recursive: true });
  }
});

it.each([
  ["Deno", findDeno, ["run", "--allow-read", "--no-lock"]],
  ["Bun", findBun, ["--no-install"]],
])("%s trains, publishes and reads a folder, with Node's results", async (_, find, args) => {
  const resultOf = async (program, flags) =>
    JSON.parse((await runIn(app, program, [...flags, "train.js"])).stdout);
  const inNode = await resultOf(process.execPath, []);
  expect(inNode.posts.map(({ text }) => text)).toEqual(["œuf", "rye\nKnead."]);
  expect(inNode.list).toHaveLength(10);
  expect(await resultOf(await find(), args)).toEqual(inNode);
});

it("workerd says what it cannot do", async () => {
  buildSync({
    absWorkingDir: app,
    entryPoints: ["worker.js"],
    outfile: "bundle.js",
    bundle: true,
    format: "esm",
  });
  const { stdout, stderr } = await runIn(app, await findWorkerd(), ["test", "worker.capnp"]);
  expect(stdout + stderr).toContain("unsupported: Cloudflare Workers cannot");
});

async function freePort() {
  const server = createServer();
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

it.each([
  { isolated: false, sharedMemory: false },
  { isolated: true, sharedMemory: false },
  { isolated: true, sharedMemory: true },
])("WebKit gives Node's bytes: %o", async ({ isolated, sharedMemory }) => {
  using model = await trainRecommender({ interactions, items: documents });
  const hash = createHash("sha256")
    .update(await model.save())
    .digest("base64");
  const [{ driver, xvfb }, port] = await Promise.all([findWebKit(), freePort()]);
  const post = async (path, body) =>
    (
      await fetch(`http://127.0.0.1:${port}${path}`, { method: "POST", body: JSON.stringify(body) })
    ).json();

  const home = scratchFolder();
  const env = {
    HOME: home,
    TMPDIR: home,
    JSC_useSharedArrayBuffer: sharedMemory ? "1" : undefined,
  };
  const args = ["-a", driver, "--host=127.0.0.1", `--port=${port}`];
  const report = await reportWhile(
    (intercept) => serveFolder(app, { intercept, headers: isolated ? ISOLATION : {} }),
    (url, wait) =>
      whileRunning(
        home,
        xvfb,
        args,
        async () => {
          const isUp = () =>
            fetch(`http://127.0.0.1:${port}/status`).then(
              () => true,
              () => false,
            );
          await expect.poll(isUp, { timeout: 60_000 }).toBe(true);
          const { value } = await post("/session", { capabilities: {} });
          await post(`/session/${value.sessionId}/url`, { url });
          await wait();
        },
        env,
        "SIGTERM",
      ),
  );
  expect(report).toEqual({ ...expected(sharedMemory), hash, tags: ["bread"] });
});
