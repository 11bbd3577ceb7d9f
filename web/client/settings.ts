import type { WasmSettings } from "../contract/protocol.js";

const DEFAULT_IDLE_SECONDS = 30;

/** What `configure` last set. */
export const settings = {
  wasm: {} as WasmSettings,
  idleSeconds: DEFAULT_IDLE_SECONDS,
  /** Modules cannot be posted, so only an engine that runs in place gets these. */
  languages: {} as Record<string, object | undefined>,

  replace(wasm: WasmSettings, idleSeconds = DEFAULT_IDLE_SECONDS): void {
    Object.assign(settings, { wasm, idleSeconds });
  },
};
