// Which library is open, and the files that may take its place.
import { batch, signal } from "@preact/signals";
import { BUILT_IN, builtInLibrary, preloadedSource } from "../library/built-in.js";
import { inspect, sourceOf } from "../library/inspect.js";
import { Job } from "./job.js";
import type { Library, Source } from "./library.js";
import { Result } from "./result.js";
import { forgetDocument, showView, viewName } from "./route.js";
import { type Session, sessionOf } from "./session.js";
import * as storage from "./storage.js";

/** In place of a library's key, for the settings of the page itself. */
const PAGE = "";

export const session = signal<Session | undefined>(undefined);
export const opening = new Job({ label: "Opening the library" });
/** Files whose preview is on show. */
export const draft = signal<Source | undefined>(undefined);
export const inspection = new Result({
  label: "Reading the files",
  input: () => draft.value,
  work: inspect,
});
inspection.start();

function closeSession(): void {
  const old = session.value;
  if (!old) return;
  batch(() => {
    session.value = undefined;
    forgetDocument();
    old.close();
  });
}

function open(load: (signal: AbortSignal) => Promise<Library>): Promise<void> {
  return opening.run(async ({ signal }) => {
    const library = await load(signal);
    const stored = await storage.readSettings(library.key);
    signal.throwIfAborted();
    void storage.writeSetting(PAGE, "library", library.key);
    batch(() => {
      closeSession();
      session.value = sessionOf(library, stored);
      if (!library.hasText && viewName.value === "explore") showView("for-you");
    });
  });
}

async function read(source: Source, signal: AbortSignal): Promise<Library> {
  const { library, problem } = await inspect(source, { signal });
  if (!library) throw new Error(problem);
  return library;
}

async function storedLibrary(key: string, signal: AbortSignal): Promise<Library> {
  const source = await storage.readSource(key);
  // The stored key holds, even where a later release reads the files a little differently.
  return source ? { ...(await read(source, signal)), key } : builtInLibrary(signal);
}

export const openStored = (key: string) => open((signal) => storedLibrary(key, signal));

export function openFirstLibrary(): Promise<void> {
  void storage.readListings();
  return open(async (signal) => {
    if (PRELOADED) return read(await preloadedSource(PRELOADED, signal), signal);
    const last = (await storage.readSettings(PAGE)).get("library");
    return storedLibrary(typeof last === "string" ? last : BUILT_IN.key, signal);
  });
}

export function previewFiles(files: File[]): void {
  if (files.length > 0) draft.value = sourceOf(files);
}

export function openInspected(library: Library): Promise<void> {
  draft.value = undefined;
  return open(async () => (await storage.writeLibrary(library), library));
}

const otherTabs = new BroadcastChannel("shelfwise-demo");
// A tab that still showed an erased library would store its settings again.
otherTabs.onmessage = ({ data: key }: MessageEvent<string>) => {
  if (key === PAGE || key === session.value?.library.key) location.reload();
};

export async function eraseLibrary(key: string): Promise<void> {
  const isOpen = session.value?.library.key === key;
  if (isOpen) closeSession();
  await storage.deleteLibrary(key);
  otherTabs.postMessage(key);
  if (isOpen) await openStored(BUILT_IN.key);
}

export function eraseEverything(): Promise<void> {
  closeSession();
  return open(async (signal) => {
    await storage.deleteEverything();
    otherTabs.postMessage(PAGE);
    return builtInLibrary(signal);
  });
}
