import type { Build, WasmSettings } from "../contract/protocol.js";
import { ShelfwiseError, messageOf } from "../core/errors.js";
import type { LanguageSource } from "../text/language.js";
import type { WasmModule } from "./module.js";

/** Emscripten's factory, with the settings that the link allows. */
export type Glue = (settings: {
  instantiateWasm: (
    imports: WebAssembly.Imports,
    receive: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
  ) => void;
  wasmMemory?: WebAssembly.Memory;
  /** Makes the worker of one thread: see scripts/bundle.js. */
  startThread?: () => unknown;
}) => Promise<WasmModule>;

/** What differs between a browser's worker, Node's worker and running in place. */
export interface Environment {
  single: Glue;
  /** The threaded build, or the reason why it cannot run here. */
  threads: Glue | string;
  cores: number;
  compile: (url: string) => Promise<WebAssembly.Module>;
  yieldToEvents: () => Promise<void>;
  /** Asked at each call, as `configure` may change them. */
  languages?: () => LanguageSource;
}

export interface LoadedWasm {
  module: WasmModule;
  build: Build;
  reason: string;
  /** The threads that a call uses unless it says otherwise. */
  threads: number;
  memoryLimit: number;
}

const PAGE = 65_536;
/** INITIAL_MEMORY and MAXIMUM_MEMORY of cpp/cmake/wasm.cmake. */
const INITIAL_BYTES = 2 ** 24;
const MOST_BYTES = 2 ** 32;
const LEAST_SHARED_BYTES = 2 ** 28;
const MOST_DEFAULT_THREADS = 8;

/** Shared memory reserves its maximum at once, and iOS refuses a large one. */
function largestSharedMemory(limit: number) {
  for (let bytes = limit; bytes >= Math.min(limit, LEAST_SHARED_BYTES); bytes /= 2) {
    try {
      const pages = { initial: INITIAL_BYTES / PAGE, maximum: Math.floor(bytes / PAGE) };
      return { memory: new WebAssembly.Memory({ ...pages, shared: true }), bytes };
    } catch {
      // Try half as much.
    }
  }
  return undefined;
}

async function instantiate(
  environment: Environment,
  glue: Glue,
  url: string,
  wasmMemory?: WebAssembly.Memory,
): Promise<WasmModule> {
  try {
    const compiled = await environment.compile(url);
    return await new Promise((resolve, reject) => {
      glue({
        wasmMemory,
        instantiateWasm(imports, receive) {
          WebAssembly.instantiate(compiled, imports)
            .then((instance) => receive(instance, compiled))
            .catch(reject);
        },
      }).then(resolve, reject);
    });
  } catch (error) {
    throw new ShelfwiseError(
      "load-failed",
      `Cannot load ${url}: ${messageOf(error)} Serve this release's file there as application/wasm, ` +
        "allow 'wasm-unsafe-eval' if the page has a CSP, or give its address with configure({ wasmUrl }).",
    );
  }
}

/** Picks the threaded build where it can run, and loads the one picked. */
export async function loadWasm(
  environment: Environment,
  settings: WasmSettings,
  urlOf: (build: Build) => string,
): Promise<LoadedWasm> {
  const memoryLimit = settings.memoryLimit ?? MOST_BYTES;
  const single = async (reason: string): Promise<LoadedWasm> => {
    const module = await instantiate(environment, environment.single, urlOf("single"));
    return { module, build: "single", reason, threads: 1, memoryLimit };
  };

  if (settings.threads === 1) return single("configure() asked for one thread.");
  if (typeof environment.threads === "string") return single(environment.threads);
  const shared = largestSharedMemory(memoryLimit);
  if (!shared) return single("The browser refused to allocate shared memory.");
  return {
    module: await instantiate(environment, environment.threads, urlOf("threads"), shared.memory),
    build: "threads",
    reason: "Shared memory is available.",
    threads: settings.threads ?? Math.min(environment.cores, MOST_DEFAULT_THREADS),
    memoryLimit: shared.bytes,
  };
}
