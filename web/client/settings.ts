import type { WasmSettings } from "../contract/protocol.js";

const DEFAULT_IDLE_SECONDS = 30;

/** What `configure` last set. */
export const settings = {
  wasm: {} as WasmSettings,
  idleSeconds: DEFAULT_IDLE_SECONDS,

  replace(wasm: WasmSettings, idleSeconds = DEFAULT_IDLE_SECONDS): void {
    Object.assign(settings, { wasm, idleSeconds });
  },
};
