import * as v from "valibot";
import { ShelfwiseError, describe } from "../core/errors.js";
import { checkLimit } from "../core/limits.js";
import type { Id } from "../core/types.js";

/** The version of both the database and the exported file, which hold the same entries. */
export const VERSION = 2;
const FORMAT = "shelfwise-profile";

/** `relative` marks a weight that nobody gave, which counts as that many of a log's usual ones. */
export type Liking = { weight: number; relative?: true };

/** What the profile knows of one item. `time` is in milliseconds since 1970. */
export type Entry = { item: Id; time: number } & (Liking | { disliked: true });

/** Version 1 stored an entry with no weight as one of weight 1. */
export const fromVersion1 = (entry: Entry): Entry =>
  "weight" in entry && entry.weight === 1 ? { ...entry, relative: true } : entry;

const finite = v.pipe(v.number(), v.finite());
const item = v.union([v.string(), finite]);

const HEADER = v.object({ format: v.literal(FORMAT), version: v.pipe(finite, v.minValue(1)) });
const BODY = v.object({
  history: v.array(
    v.object({
      item,
      time: finite,
      weight: v.pipe(finite, v.minValue(0)),
      relative: v.optional(v.literal(true)),
    }),
  ),
  dislikes: v.array(v.object({ item, time: finite })),
});

export function serialize(entries: readonly Entry[]): string {
  return JSON.stringify({
    format: FORMAT,
    version: VERSION,
    history: entries.filter((entry) => "weight" in entry),
    dislikes: entries.flatMap(({ item, time, ...rest }) =>
      "weight" in rest ? [] : { item, time },
    ),
  });
}

export async function deserialize(exported: string | Blob): Promise<Entry[]> {
  if (typeof exported !== "string" && typeof exported?.text !== "function") {
    throw new ShelfwiseError(
      "invalid-input",
      `profile.import takes the text of profile.export(), or a File of it, not ${describe(exported)}.`,
    );
  }
  const isText = typeof exported === "string";
  checkLimit("fileBytes", isText ? exported.length : exported.size, "bytes in the profile");
  const notAProfile = "This is not a whole shelfwise profile. Import what profile.export() gave.";
  let value: unknown;
  try {
    value = JSON.parse(isText ? exported.trim() : await exported.text());
  } catch (cause) {
    throw new ShelfwiseError("invalid-file", notAProfile, { cause });
  }
  if (!v.is(HEADER, value)) throw new ShelfwiseError("invalid-file", notAProfile);
  if (value.version > VERSION) throw newerFormat();

  const body = v.safeParse(BODY, value, { abortEarly: true });
  if (!body.success) {
    const [issue] = body.issues;
    throw new ShelfwiseError(
      "invalid-file",
      `The profile is damaged: ${v.getDotPath(issue)} cannot be ${describe(issue.input)}. Nothing was imported.`,
    );
  }
  const { history, dislikes } = body.output;
  checkLimit("items", history.length + dislikes.length, "items in the profile");
  const likes = value.version === 1 ? history.map(fromVersion1) : history;
  return [...likes, ...dislikes.map((entry) => ({ ...entry, disliked: true as const }))];
}

export function newerFormat(): ShelfwiseError {
  return new ShelfwiseError(
    "newer-format",
    `The profile comes from a later release of shelfwise; this one reads version ${VERSION}. Reload the page, or update the package.`,
  );
}
