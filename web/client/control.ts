import * as v from "valibot";
import type { EngineInfo } from "../contract/protocol.js";
import { between, optionsOf, parseOptions, whole } from "../core/options.js";
import { Session } from "./session.js";
import { settings } from "./settings.js";

export interface Configuration {
  /** The threads that a call uses unless it says otherwise: by default one for each core, up to 8. 1 picks the build without threads. */
  threads?: number;
  /** The folder that holds the two `.wasm` files, or a function from a file's name to its address. */
  wasmUrl?: string | URL | ((file: string) => string | URL);
  /** Bytes of WebAssembly memory past which work is refused. 4 GiB by default. */
  memoryLimit?: number;
  /** How long the worker and its memory stay once no model or call is left. 30 by default; may be `Infinity`. */
  idleSeconds?: number;
  /**
   * For a service worker, which cannot load a language on demand: `{ es }`, after
   * `import * as es from "shelfwise/languages/es"`.
   */
  languages?: Record<string, { stopWords: readonly string[] }>;
}

const configuration = optionsOf({
  threads: v.optional(whole(1, 16)),
  wasmUrl: v.optional(
    v.union([v.string(), v.instance(URL), v.function()], "an address or a function"),
  ),
  memoryLimit: v.optional(whole(2 ** 25, 2 ** 32)),
  idleSeconds: v.optional(
    v.union([between(0, 86_400), v.literal(Infinity)], "a number of seconds"),
  ),
  languages: v.optional(
    v.record(
      v.string(),
      v.looseObject({ stopWords: v.array(v.string()) }, "a module of shelfwise/languages"),
    ),
  ),
});

function wasmUrls(wasmUrl: NonNullable<Configuration["wasmUrl"]>) {
  const locate = (file: string) => {
    const url =
      typeof wasmUrl === "function"
        ? String(wasmUrl(file))
        : String(wasmUrl).replace(/\/?$/, `/${file}`);
    // The worker would resolve a relative address against its own script, not the page.
    return "location" in globalThis ? new URL(url, location.href).href : url;
  };
  return { threads: locate("shelfwise-threads.wasm"), single: locate("shelfwise-single.wasm") };
}

/** Replaces the engine's settings for later training and loading. Live models keep their engine. */
export function configure(options: Configuration = {}): void {
  const { threads, memoryLimit, idleSeconds } = parseOptions(configuration, options, "configure");
  const urls = options.wasmUrl === undefined ? undefined : wasmUrls(options.wasmUrl);
  settings.replace({ threads, memoryLimit, wasmUrls: urls }, idleSeconds);
  settings.languages = { ...options.languages };
  Session.retire();
}

async function describeEngine(preloading: boolean): Promise<EngineInfo> {
  const session = Session.get();
  const info = await session.use(() => session.worker.info(preloading), { thenIdle: !preloading });
  return { ...info, inPlace: session.inPlace };
}

/** Starts the worker and its threads early. They wait for the first call, however late it comes. */
export function preload(): Promise<EngineInfo> {
  return describeEngine(true);
}

/** Says which build runs, why, and how much memory it holds. It starts the worker if need be. */
export function engineInfo(): Promise<EngineInfo> {
  return describeEngine(false);
}
