// The splits that a comparison can be asked for by name.
import * as v from "valibot";
import type { RecommenderData } from "../client/recommenders.js";
import { listDocuments } from "../contract/documents.js";
import { ShelfwiseError, describe, messageOf } from "../core/errors.js";
import { isRecord } from "../core/lists.js";
import type { DocumentInput, Id } from "../core/types.js";
import type { Log, Split } from "./cases.js";
import { historyTrials, splitInMatrix, splitOutOfMatrix } from "./content-protocols.js";
import { splitAsGiven, splitByUsers, splitIntoFolds, splitLeaveOneOut } from "./splits.js";
import { splitByTime, splitForReplay } from "./time-splits.js";
import { UserRows } from "./user-rows.js";

/** A comparison's data, held so that it can be read many times. */
export class Material {
  readonly log: UserRows;
  readonly items: DocumentInput[];
  readonly test?: Log;

  constructor({ interactions, items }: RecommenderData, test?: Log, minRating?: number) {
    this.log = UserRows.read(interactions ?? [], minRating);
    this.items = listDocuments(items ?? [], "items") as DocumentInput[];
    this.test = test && UserRows.read(test, this.log.minRating);
  }

  get rows(): Log {
    if (this.log.size > 0) return this.log;
    throw new ShelfwiseError("invalid-input", "It needs a log of interactions.");
  }
}

type Settings = { seed: number; minRating?: number };

interface Protocol {
  split(data: Material, settings: Settings): Split | Split[];
  /** The options of a comparison that it takes, beside `repeats` and `minRating`. */
  takes: string[];
  /** The default methods. */
  methods: string[];
  /** Where training holds a case's owner, it holds the case's history and no more. */
  knowsOwners?: boolean;
  /** The targets came after all training rows, so what is trending is a fair baseline. */
  isInTime?: boolean;
}

function need<Value>(value: Value | undefined | false, what: string): Value {
  if (value) return value;
  throw new ShelfwiseError("invalid-input", `It needs ${what}.`);
}

function trialsOf({ items }: Material, { minRating, ...settings }: Settings): Split {
  const labelled = items.flatMap((item, index) =>
    isRecord(item) && "label" in item && item.label !== undefined
      ? { id: (item.id ?? index) as Id, label: item.label as Id }
      : [],
  );
  need(labelled.length > 0, "items with labels");
  return { training: [], cases: historyTrials(labelled, settings) };
}

function timed(data: Material): Log {
  return need(data.log.hasTimes && data.rows, "a log with times");
}

const PROTOCOLS = {
  users: { split: ({ rows }, settings) => splitByUsers(rows, settings), takes: ["share"] },
  folds: { split: ({ rows }, settings) => splitIntoFolds(rows, settings), takes: ["folds"] },
  "leave-one-out": {
    split: ({ rows }, settings) => splitLeaveOneOut(rows, settings),
    takes: ["negatives"],
    knowsOwners: true,
  },
  time: {
    split: (data, settings) => splitByTime(timed(data), settings),
    takes: ["share"],
    knowsOwners: true,
    isInTime: true,
  },
  replay: {
    split: (data, settings) => splitForReplay(timed(data), settings),
    takes: ["share", "folds", "maxCases"],
    isInTime: true,
  },
  "in-matrix": {
    split: ({ rows }, settings) => splitInMatrix(rows, settings),
    takes: ["folds"],
    knowsOwners: true,
  },
  "out-of-matrix": {
    split: ({ rows, items }, settings) =>
      splitOutOfMatrix(need(items.length > 0 && rows, "a catalogue beside the log"), settings),
    takes: ["folds"],
    methods: ["auto", "tf-idf", "ctr"],
    knowsOwners: true,
  },
  "history-trials": {
    split: trialsOf,
    takes: ["subjects", "trials"],
    methods: ["auto", "tf-idf", "topic-clusters"],
  },
  given: {
    split: ({ rows, test }, settings) => splitAsGiven(rows, need(test, "a test log"), settings),
    takes: ["test"],
    knowsOwners: true,
  },
} satisfies Record<string, Omit<Protocol, "methods"> & Partial<Protocol>>;

export type SplitName = keyof typeof PROTOCOLS;
export const SPLIT_NAMES = Object.keys(PROTOCOLS) as SplitName[];

export const protocolOf = (name: SplitName): Protocol => ({
  methods: ["auto", "ease", "wmf", "mult-vae"],
  ...PROTOCOLS[name],
});

/** Each split function checks the values. */
export const protocolEntries = Object.fromEntries(
  SPLIT_NAMES.flatMap((name) => protocolOf(name).takes).map((option) => [
    option,
    v.optional(v.unknown()),
  ]),
);

function attempt(name: SplitName, data: Material, settings: Settings): Split[] | ShelfwiseError {
  try {
    return [protocolOf(name).split(data, { ...settings, minRating: data.log.minRating })].flat();
  } catch (error) {
    if (error instanceof ShelfwiseError && error.code === "invalid-input") return error;
    throw error;
  }
}

const canGive = (data: Material, name: SplitName) =>
  Array.isArray(attempt(name, data, { seed: 1 }));

function refusal(data: Material, fault: string, code: "invalid-option" | "invalid-input") {
  const possible = SPLIT_NAMES.filter((name) => canGive(data, name));
  const ways =
    possible.length > 0
      ? `The data can give: ${possible.join(", ")}.`
      : "The data can give no split.";
  return new ShelfwiseError(code, `${fault} ${ways}`);
}

/** A replay needs most rows to have times, and cases that have something to go on. */
function suitsReplay(data: Material): boolean {
  if (2 * data.log.times.length <= data.log.size) return false;
  const splits = attempt("replay", data, { seed: 1 });
  return Array.isArray(splits) && splits[0].cases.some(({ history }) => history?.length);
}

/** The split that was asked for, or the one that suits the data and the options. */
export function chooseSplit(
  data: Material,
  asked: unknown,
  options: string[],
  timeless: SplitName = "users",
): SplitName {
  let name = asked as SplitName;
  if (asked === undefined) {
    const first = suitsReplay(data) ? "replay" : canGive(data, timeless) ? timeless : "users";
    const order: SplitName[] = data.log.size > 0 ? [first, ...SPLIT_NAMES] : ["history-trials"];
    name =
      order.find((each) => options.every((option) => protocolOf(each).takes.includes(option))) ??
      order[0];
  } else if (!SPLIT_NAMES.includes(name)) {
    throw refusal(data, `There is no split ${describe(asked)}.`, "invalid-option");
  }
  const { takes } = protocolOf(name);
  const stray = options.find((option) => !takes.includes(option));
  if (stray === undefined) return name;
  throw new ShelfwiseError(
    "invalid-option",
    `The split "${name}" has no option "${stray}". It takes: ${takes.join(", ")}.`,
  );
}

export function splitsOf(name: SplitName, data: Material, settings: Settings): Split[] {
  const splits = attempt(name, data, settings);
  if (Array.isArray(splits)) return splits;
  throw refusal(data, `The split "${name}" cannot be made. ${messageOf(splits)}`, "invalid-input");
}
