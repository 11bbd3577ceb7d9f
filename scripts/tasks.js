// Every npm script starts here. No npm package is loaded until they have been installed.
import { buildDemo, buildPackage } from "./build.js";
import { findChromium } from "./browser.js";
import { testCpp } from "./cmake.js";
import { startDemo } from "./demo.js";
import { installDependencies } from "./dependencies.js";
import { fuzz } from "./fuzz.js";
import { format, tidy } from "./lint.js";
import { SetupError, run, runBin } from "./shell.js";

/** @type {Record<string, (args: string[]) => Promise<unknown>>} */
const TASKS = {
  async build() {
    await buildPackage();
    await buildDemo();
  },
  "build:package": () => buildPackage(),
  "build:quick": () => buildPackage({ quick: true }),
  start: startDemo,
  async test() {
    await testCpp();
    await TASKS.build([]);
    await findChromium();
    await runBin("vitest", ["run", "--project", "quick"]);
  },
  "test:cpp": ([only]) => testCpp({ only }),
  async "test:sanitizers"() {
    await testCpp({ sanitize: "address,undefined" });
    await testCpp({ sanitize: "thread" });
  },
  async "test:slow"(args) {
    await TASKS.build([]);
    await findChromium();
    await runBin("vitest", ["run", "--project", "slow", ...args]);
  },
  async "test:long"() {
    await buildPackage();
    const env = { ...process.env, SHELFWISE_LONG: "1" };
    await runBin("vitest", ["run", "--silent=false", "wasm-tests/robustness", "web/io/fuzz"], {
      env,
    });
    await fuzz(120);
  },
  fuzz: ([seconds = "60"]) => fuzz(Number(seconds)),
  async check() {
    await format({ check: true });
    await TASKS.build([]);
    await (await import("./download-size.js")).checkDownloadSize();
    await (await import("./api.js")).writeApi({ check: true });
    for (const project of [".", "demo/build"]) await runBin("tsc", ["--project", project]);
    await runBin("eslint", ["--max-warnings=0", "."]);
    await tidy();
  },
  format: () => format(),
  tidy,
  api: async () => (await import("./api.js")).writeApi(),
  async golden() {
    await buildPackage();
    const env = { ...process.env, SHELFWISE_GOLDEN: "1" };
    await runBin("vitest", ["run", "wasm-tests/golden", "wasm-tests/rank/files"], { env });
  },
  async bench(args) {
    await buildPackage();
    await TASKS["bench:only"](args);
  },
  // The empty configuration makes "shelfwise" mean the built package, not its source.
  "bench:only": (args) =>
    run(process.execPath, ["--expose-gc", "--import", "tsx", "bench/main.ts", ...args], {
      stdio: "inherit",
      env: { ...process.env, TSX_TSCONFIG_PATH: "bench/tsconfig.runtime.json" },
    }),
};

const [task, ...args] = process.argv.slice(2);
try {
  await installDependencies();
  await TASKS[task](args);
} catch (error) {
  if (!(error instanceof SetupError)) throw error;
  console.error(`[shelfwise] ${error.message}`);
  process.exit(1);
}
