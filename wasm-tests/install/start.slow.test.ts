import { join } from "node:path";
import { expect, it } from "vitest";
import { buildForDemo } from "../../scripts/demo.js";
import { ROOT } from "../../scripts/shell.js";
import { launchChromium } from "../support/chromium.js";
import { scratchFolder } from "../support/scratch.js";
import { addressIn, binOf, whileRunning } from "./apps.js";

it(
  "the part of the package that a first npm start builds runs the demo",
  { timeout: 600_000 },
  async () => {
    const env = {
      SHELFWISE_DEMO_PACKAGE: await buildForDemo(),
      SHELFWISE_DEMO_DATA: scratchFolder({
        "notes.csv": "text\nrocket orbit\ngarlic butter\nrocket comet\n",
      }),
    };
    const args = [join(ROOT, "demo"), "--host", "127.0.0.1", "--port", "0"];
    await using browser = await launchChromium();
    await whileRunning(
      ROOT,
      binOf("vite"),
      args,
      async (output) => {
        const page = await browser.newPage();
        await page.goto(await addressIn(output));
        await page
          .locator("[aria-labelledby=topics] li", { hasText: "rocket" })
          .first()
          .waitFor({ timeout: 90_000 });
        expect(await page.innerText(".threads")).toMatch(/^Threads on/);
      },
      env,
    );
  },
);
