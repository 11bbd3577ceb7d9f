// The view and the open document are the address, as in #explore?document=p12, so that Back closes a document.
import { computed, signal } from "@preact/signals";
import type { Id } from "shelfwise";

const OPENED_HERE = "document";
const hash = signal(location.hash);
addEventListener("popstate", () => (hash.value = location.hash));

export const viewName = computed(() => hash.value.slice(1).split("?")[0] || "explore");
export const openId = computed(
  () => new URLSearchParams(hash.value.split("?")[1]).get("document") ?? undefined,
);

function go(method: "pushState" | "replaceState", to: string, state?: unknown): void {
  history[method](state, "", `#${to}`);
  hash.value = location.hash;
}

export const showView = (name: string) => go("pushState", name);

export function openDocument(id: Id): void {
  const to = `${viewName.value}?${new URLSearchParams({ document: String(id) })}`;
  if (openId.value === undefined) go("pushState", to, OPENED_HERE);
  else go("replaceState", to, history.state);
}

/** For when the document is gone, and there is nothing to come forward to. */
export const forgetDocument = () => go("replaceState", viewName.value);

export function closeDocument(): void {
  if (history.state === OPENED_HERE) history.back();
  else forgetDocument();
}
