// From files to a library, or to what stands in the way.
import crc from "crc-32";
import type { FileWithPath } from "file-selector";
import { type Interaction, trainRecommender } from "shelfwise";
import type { FileDocument, FilePreview } from "shelfwise/io";
import { type Library, type Source, hasReaders, libraryOf, sampleOf } from "../state/library.js";
import { problemOf, remarksOf } from "./wording.js";

const LANGUAGE_SAMPLE = 1000;

export interface Inspection {
  source: Source;
  preview?: FilePreview;
  library?: Library;
  problem?: string;
}

/** A dropped file and a chosen one have their paths in different places, and storage keeps neither. */
export function sourceOf(chosen: File[]): Source {
  const [{ name }] = chosen;
  const pathOf = (file: File & Partial<FileWithPath>) =>
    (file.webkitRelativePath || file.relativePath || file.name).replace(/^\.?\//, "");
  const paths = chosen.map(pathOf);
  const [top] = paths[0].split("/");
  const folder = paths.every((path) => path.startsWith(`${top}/`)) ? top : undefined;
  return {
    folder,
    name: chosen.length === 1 ? name : `${name} and ${chosen.length - 1} more`,
    files: chosen.map(
      (file, index) => new File([file], paths[index].slice(folder ? folder.length + 1 : 0)),
    ),
    options: {},
  };
}

function keyOf(documents: FileDocument[], interactions: Interaction[]): string {
  const sumOf = <Row>(rows: Row[], lineOf: (row: Row) => string) =>
    `${rows.length}.${rows.reduce((sum, row) => crc.str(`${lineOf(row)}\n`, sum), 0) >>> 0}`;
  return [
    sumOf(documents, ({ id, title, text }) => `${id}\t${title}\t${text}`),
    sumOf(interactions, ({ user, item }) => `${user}\t${item}`),
  ].join(".");
}

/** What the library finds in the texts, which the report of any model tells. */
async function languagesOf(documents: FileDocument[], signal: AbortSignal): Promise<string[]> {
  const texts = documents.flatMap(({ text }) => text?.slice(0, 400) || []);
  if (texts.length === 0) return [];
  const items = sampleOf(texts, LANGUAGE_SAMPLE);
  const model = await trainRecommender({ items }, { method: "tf-idf", signal });
  model.dispose();
  return model.report.text?.languages ?? [];
}

/** The items of a one-person log that reach the library's line for a like. */
async function ownLikesOf(interactions: Interaction[], signal: AbortSignal) {
  if (interactions.length === 0 || hasReaders(interactions)) return [];
  const model = await trainRecommender({ interactions }, { method: "popularity", signal });
  model.dispose();
  const { minRating = -Infinity } = model.report;
  const liked = interactions.filter(({ rating = Infinity }) => rating >= minRating);
  return [...new Set(liked.map(({ item }) => item))];
}

async function read(source: Source, preview: FilePreview, signal: AbortSignal): Promise<Library> {
  const { readDocuments, readInteractions } = await import("shelfwise/io");
  const { name, files, language } = source;
  const options = { ...source.options, signal };
  const hasLog = preview.tables.some((table) => table.interactions);
  const hasDocuments = !hasLog || preview.tables.some((table) => table.documents);
  const documents = hasDocuments ? await readDocuments(files, options) : [];
  const interactions = hasLog ? await readInteractions(files, options) : [];
  const skipped = new Set(preview.skipped);
  const library = libraryOf({
    key: keyOf(documents, interactions),
    name,
    // Of a folder's pictures, only the names are stored.
    source: {
      ...source,
      files: files.map((file) => (skipped.has(file.name) ? new File([], file.name) : file)),
    },
    remarks: remarksOf(preview),
    languages: language ? [language] : await languagesOf(documents, signal),
    documents,
    interactions,
    ownLikes: await ownLikesOf(interactions, signal),
    hasCatalogue: preview.tables.some((table) => table.documents && !table.interactions),
  });
  if (library.hasText || library.hasLog) return library;
  throw new Error(`${name} has no text or tags, and no log of several readers.`);
}

export async function inspect(
  source: Source,
  { signal }: { signal: AbortSignal },
  last?: Inspection,
): Promise<Inspection> {
  // After a choice that fails, the last preview keeps the controls that undo it.
  let preview = last?.source.files === source.files ? last.preview : undefined;
  try {
    const { previewFiles } = await import("shelfwise/io");
    preview = await previewFiles(source.files, { ...source.options, signal });
    return { source, preview, library: await read(source, preview, signal) };
  } catch (error) {
    return { source, preview, problem: problemOf(error) };
  }
}
