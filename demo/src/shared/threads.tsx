import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { type EngineInfo, engineInfo } from "shelfwise";

const engine = signal<EngineInfo | undefined>(undefined);
const isInstalled = signal(false);

async function installWorker(): Promise<void> {
  if (!import.meta.env.PROD) return;
  await navigator.serviceWorker.register("service-worker.js");
  await navigator.serviceWorker.ready;
  isInstalled.value = true;
}

/** Says whether threads are on. Where the host sends no headers, the service worker does after a reload. */
export function Threads() {
  // The page does without a service worker, and an engine that cannot start fails the first run too.
  useEffect(
    () =>
      void Promise.allSettled([
        engineInfo().then((info) => (engine.value = info)),
        installWorker(),
      ]),
    [],
  );
  const info = engine.value;
  if (!info) return null;
  const isOn = info.build === "threads";
  return (
    <span class="threads" title={info.reason}>
      {isOn ? `Threads on: ${info.threads}` : "Threads off"}
      {!isOn && isInstalled.value && !navigator.serviceWorker.controller && (
        <button class="link" onClick={() => location.reload()}>
          Reload to turn them on
        </button>
      )}
    </span>
  );
}
