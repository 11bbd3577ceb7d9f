import type { Id, Interaction } from "shelfwise";
import type { FileDocument, ReadOptions } from "shelfwise/io";

/** The visitor's files, and their choices for reading them. */
export interface Source {
  name: string;
  /** The one folder that holds them all. Each file's name is its path within it. */
  folder?: string;
  files: File[];
  options: ReadOptions;
  /** Absent where the library is left to find it. */
  language?: string;
}

export interface Library {
  /** From its content. What the visitor does with it is stored under this. */
  key: string;
  name: string;
  /** Absent for the built-in library. */
  source?: Source;
  /** Follows the counts, to say where the data came from. */
  note?: string;
  /** What was left out of the files. */
  remarks: string[];
  /** As chosen, or as found. */
  languages: string[];
  documents: FileDocument[];
  interactions: Interaction[];
  /** What the reader of a one-person export likes. */
  ownLikes: Id[];
  /** Whether the list of items comes from elsewhere than the log, and so gives no reader away. */
  hasCatalogue: boolean;
  /** The documents, and then the items that only the log names. */
  items: FileDocument[];
  indexOf: Map<string, number>;
  hasText: boolean;
  hasTags: boolean;
  /** Whether there are enough readers to learn from. */
  hasLog: boolean;
}

export const hasReaders = (log: Interaction[]) => log.some(({ user }) => user !== log[0].user);

export function libraryOf(
  given: Omit<Library, "items" | "indexOf" | "hasText" | "hasTags" | "hasLog">,
): Library {
  const { documents, interactions } = given;
  const items = [...documents];
  const indexOf = new Map(items.map(({ id }, index) => [String(id), index]));
  for (const { item } of interactions) {
    if (!indexOf.has(String(item)))
      indexOf.set(String(item), items.push({ id: item, title: String(item) }) - 1);
  }
  const hasTags = documents.some(({ tags }) => tags?.length);
  return {
    ...given,
    items,
    indexOf,
    hasTags,
    hasText: hasTags || documents.some(({ text, tokens }) => text?.trim() || tokens?.length),
    hasLog: hasReaders(interactions),
  };
}

export const textOf = ({ text, tokens }: FileDocument) => text ?? tokens?.join(" ") ?? "";

/** Whether a text says so little that its tags should help. Broad tags would outweigh a longer one. */
export const isTerse = (document: FileDocument) => textOf(document).length < 200;

/** The `text` option, where the visitor chose a language. */
export const textOptions = ({ source }: Library) =>
  source?.language ? { text: { language: source.language } } : {};

export const sampleStep = (length: number, count: number) => Math.ceil(length / count);

/** At most `count`, evenly spread. */
export function sampleOf<Value>(list: Value[], count: number): Value[] {
  return list.filter((_, index) => index % sampleStep(list.length, count) === 0);
}
