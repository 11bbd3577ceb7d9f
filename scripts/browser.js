import { existsSync } from "node:fs";
import { SetupError, run, runBin, say, which } from "./shell.js";

const MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

/** @param {...string} names */
async function installWithApt(...names) {
  if (process.getuid?.() !== 0 || !which("apt-get")) return false;
  say(`Installing ${names.join(", ")} with apt-get`);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  await run("apt-get", ["update", "-qq"], { env });
  await run("apt-get", ["install", "-y", "-qq", "--no-install-recommends", ...names], { env });
  return true;
}

/** The path of a Chromium: the one that CHROMIUM names, one on PATH, or one that this installs. */
export async function findChromium() {
  const installed = () =>
    process.env.CHROMIUM ??
    which("chromium", "chromium-browser", "google-chrome", "chrome") ??
    (existsSync(MAC_CHROME) ? MAC_CHROME : undefined);
  const found = installed() ?? ((await installWithApt("chromium")) ? installed() : undefined);
  if (found) return found;

  const path = (await import("playwright-core")).chromium.executablePath();
  if (!existsSync(path)) {
    say("Downloading Chromium with Playwright. Set CHROMIUM to use a browser of your own.");
    await runBin("playwright-core", ["install", "chromium"]);
  }
  return path;
}

/** The path of a Firefox: the one that FIREFOX names, one on PATH, or one that this installs. */
export async function findFirefox() {
  const installed = () => process.env.FIREFOX ?? which("firefox-esr", "firefox");
  const found = installed() ?? ((await installWithApt("firefox-esr")) ? installed() : undefined);
  if (found) return found;
  throw new SetupError("These tests need Firefox. Install it, or set FIREFOX to its path.");
}

/** The paths of WebKitGTK's driver, and of xvfb-run, which gives it a screen. */
export async function findWebKit() {
  const installed = () => ({ driver: which("WebKitWebDriver"), xvfb: which("xvfb-run") });
  if (!Object.values(installed()).every(Boolean))
    await installWithApt("webkit2gtk-driver", "xvfb", "xauth");
  const { driver, xvfb } = installed();
  if (driver && xvfb) return { driver, xvfb };
  throw new SetupError("These tests need Linux, with WebKitWebDriver and xvfb-run on PATH.");
}
