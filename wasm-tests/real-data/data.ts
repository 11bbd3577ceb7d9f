// The public data sets that docs/benchmarks.md credits. None of them is in the repository.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { ROOT } from "../../scripts/shell.js";

export const DATA = process.env.SHELFWISE_DATA ?? join(ROOT, "../shared/data");

export const hasData = () => existsSync(join(DATA, "ml-1m"));

export interface DataDocument {
  id: string;
  title?: string;
  text?: string;
  tokens?: string[];
  tags?: string[];
  label: string;
  fold: number;
}

function readLines(set: string, file: string): string[] {
  return gunzipSync(readFileSync(join(DATA, set, file)))
    .toString()
    .trimEnd()
    .split("\n");
}

export function readJsonLines<Row>(set: string, name: string): Row[] {
  return readLines(set, `${name}.jsonl.gz`).map((line) => JSON.parse(line) as Row);
}

export const readDocuments = (set: string) => readJsonLines<DataDocument>(set, "documents");

/** The rows of a table, keyed by its header. */
export function readTable<Column extends string>(set: string, name: string) {
  const [header, ...rows] = readLines(set, `${name}.tsv.gz`).map((line) => line.split("\t"));
  return rows.map(
    (cells) =>
      Object.fromEntries(header.map((column, i) => [column, cells[i]])) as Record<Column, string>,
  );
}

/** ml-1m: the training users' rows, and a case for each validation and test user. */
export function readMovieLens() {
  const rows = readTable<"user" | "item" | "part">("ml-1m", "interactions");
  const casesOf = (part: string) => {
    const cases = new Map<string, { history: string[]; targets: string[] }>();
    for (const row of rows.filter((each) => each.part.startsWith(part))) {
      const entry = cases.get(row.user) ?? { history: [], targets: [] };
      entry[row.part.endsWith("history") ? "history" : "targets"].push(row.item);
      cases.set(row.user, entry);
    }
    return [...cases.values()];
  };
  return {
    training: rows.filter(({ part }) => part === "train").map(({ user, item }) => ({ user, item })),
    validation: casesOf("validation"),
    test: casesOf("test"),
  };
}

/** ml-1m-leave-one-out: each user's held-out item, to be ranked among it and 99 others. */
export function readLeaveOneOut() {
  const set = "ml-1m-leave-one-out";
  return {
    training: readTable<"user" | "item">(set, "interactions"),
    test: readTable<"user" | "item" | "negatives">(set, "test").map(
      ({ user, item, negatives }) => ({
        user,
        targets: [item],
        among: [item, ...negatives.split(" ")],
      }),
    ),
  };
}
