// The libraries that come from the page's own server.
import { type Library, type Source, libraryOf } from "../state/library.js";

export const BUILT_IN = {
  key: "speeches",
  name: "State of the Union addresses since 1901",
  file: "speeches.json",
};

export async function fetchFile(path: string, signal?: AbortSignal): Promise<Blob> {
  const response = await fetch(path, { signal }).catch(() => undefined);
  if (!response?.ok) throw new Error(`${path} could not be fetched. Check the connection.`);
  return response.blob();
}

export async function builtInLibrary(signal: AbortSignal): Promise<Library> {
  const { key, name, file } = BUILT_IN;
  const json = await (await fetchFile(file, signal)).text();
  return libraryOf({
    ...(JSON.parse(json) as Pick<Library, "documents" | "interactions">),
    key,
    name,
    note: "The readers are simulated. The passages are real, and in the public domain.",
    remarks: [],
    languages: ["en"],
    ownLikes: [],
    hasCatalogue: true,
  });
}

export async function preloadedSource(
  { name, files }: NonNullable<typeof PRELOADED>,
  signal: AbortSignal,
): Promise<Source> {
  const fetched = files.map(
    async (path, index) => new File([await fetchFile(`preloaded/${index}.bin`, signal)], path),
  );
  return { name, folder: name, files: await Promise.all(fetched), options: {} };
}
