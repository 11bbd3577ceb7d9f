// From files to a library.
import { signal } from "@preact/signals";
import type { Interaction } from "shelfwise";
import type { FileDocument, FileFacts, FilePreview, ReadOptions } from "shelfwise/io";
import { explore, usualSettings } from "./exploration.js";
import { Job } from "./job.js";
import { libraryOf, sampleOf } from "./library.js";

/** The languages on offer, each with its ISO 639-3 code for guessing. */
export const LANGUAGES = {
  ar: "arb",
  bg: "bul",
  cs: "ces",
  de: "deu",
  el: "ell",
  en: "eng",
  es: "spa",
  fa: "pes",
  fr: "fra",
  hi: "hin",
  hu: "hun",
  id: "ind",
  it: "ita",
  ja: "jpn",
  ko: "kor",
  nl: "nld",
  pl: "pol",
  pt: "por",
  ro: "ron",
  ru: "rus",
  sv: "swe",
  th: "tha",
  tr: "tur",
  uk: "ukr",
  vi: "vie",
  zh: "cmn",
  und: "und",
};

export interface Draft {
  name: string;
  files: File[];
  options: ReadOptions;
  language: string;
  /** Absent while the files cannot be read with these options. */
  preview?: FilePreview;
  error?: string;
}

export const opening = new Job();
/** Files whose preview is on show. */
export const draft = signal<Draft | undefined>(undefined);

async function guessLanguage({ tables }: FilePreview): Promise<string> {
  const cells = tables.flatMap(({ rows, columns, picked }) =>
    rows.flatMap((row) => row.filter((_, index) => picked.text?.includes(columns[index]))),
  );
  const text = sampleOf(cells, 40)
    .map((cell) => cell.slice(0, 200))
    .join(" ");
  const { francAll } = await import("franc-min");
  const scores = new Map(francAll(text, { only: Object.values(LANGUAGES) }));
  // Titles and names say little, so English stays unless another is well ahead.
  if (scores.has("und") || (scores.get("eng") ?? 0) > 0.85) return "en";
  return Object.entries(LANGUAGES).find(([, code]) => scores.get(code) === 1)?.[0] ?? "en";
}

/** Liking starts at four stars of five, or seven of ten. A count of plays has no such line. */
function usualRating({ tables }: FilePreview): number | undefined {
  const table = tables.find(({ interactions, picked }) => interactions && picked.rating);
  return table && (table.format === "imdb" ? 7 : 4);
}

async function draftOf(name: string, files: File[]): Promise<Draft> {
  const { previewFiles } = await import("shelfwise/io");
  const preview = await previewFiles(files);
  return {
    name,
    files,
    preview,
    options: { minRating: usualRating(preview) },
    language: await guessLanguage(preview),
  };
}

export function previewDropped(files: File[]): Promise<void> {
  const name =
    files.length === 1 ? files[0].name : `${files[0]?.name} and ${files.length - 1} more`;
  return opening.run("Reading the files", async ({ signal }) => {
    const next = await draftOf(name, files).catch((error: Error & FileFacts): Draft => {
      // The dialog has this setting.
      if (error.option !== "encoding") throw error;
      return { name, files, options: {}, language: "en", error: error.message };
    });
    if (!signal.aborted) draft.value = next;
  });
}

export async function changeDraft(from: Draft, change: ReadOptions): Promise<void> {
  const { previewFiles } = await import("shelfwise/io");
  const options = { ...from.options, ...change };
  const outcome = await previewFiles(from.files, options).then(
    (preview) => ({ preview, error: undefined }),
    (error: Error) => ({ error: error.message }),
  );
  if (draft.value?.files === from.files) draft.value = { ...draft.value, options, ...outcome };
}

async function readDraft({ name, files, options, language, preview }: Draft, signal: AbortSignal) {
  const { readDocuments, readInteractions } = await import("shelfwise/io");
  const hasLog = preview?.tables.some((table) => table.interactions);
  const hasDocuments = !hasLog || preview?.tables.some((table) => table.documents);
  const documents = hasDocuments ? await readDocuments(files, { ...options, signal }) : [];
  const interactions = hasLog ? await readInteractions(files, { ...options, signal }) : [];
  return libraryOf({ name, language, documents, interactions });
}

export function openDraft(chosen: Draft): Promise<void> {
  return opening.run("Reading the files", async ({ signal }) => {
    try {
      const library = await readDraft(chosen, signal);
      draft.value = undefined;
      void explore(library, usualSettings(library));
    } catch (error) {
      if (!signal.aborted) draft.value = { ...chosen, error: (error as Error).message };
    }
  });
}

async function builtInLibrary() {
  const data = (await (await fetch("speeches.json")).json()) as {
    documents: FileDocument[];
    interactions: Interaction[];
  };
  const note = "from simulated readers. The passages are real, and in the public domain.";
  return libraryOf({
    name: "State of the Union addresses since 1901",
    note,
    language: "en",
    ...data,
  });
}

async function preloadedLibrary(
  { name, files }: NonNullable<typeof PRELOADED>,
  signal: AbortSignal,
) {
  const fetchFile = async (path: string, index: number) =>
    new File([await (await fetch(`preloaded/${index}.bin`)).blob()], path);
  return readDraft(await draftOf(name, await Promise.all(files.map(fetchFile))), signal);
}

export function openFirstLibrary(): Promise<void> {
  return opening.run("Opening the library", async ({ signal }) => {
    const library = await (PRELOADED ? preloadedLibrary(PRELOADED, signal) : builtInLibrary());
    if (!signal.aborted) void explore(library, usualSettings(library));
  });
}
