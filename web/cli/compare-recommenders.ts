import type { RecommenderData } from "shelfwise";
import {
  type ComparisonDesign,
  type RecommenderComparisonOptions,
  type RecommenderResult,
  type SplitName,
  compareRecommenders,
} from "shelfwise/evaluate";
import { Material, chooseSplit, protocolOf } from "../evaluate/protocols.js";
import { METHODS, METHOD_NAMES } from "../models/recommenders/registry.js";
import { commonOptions } from "../models/recommenders/train/choose-method.js";
import { entriesOf, fixedSettings, swept } from "./compare-sweeps.js";
import { type ComparisonTable, type Score, counted, seeds } from "./compare-table.js";
import { type Flags, type Values, pick, runOptions } from "./flags.js";
import { dataIn } from "./inputs.js";

export const SPLIT_FLAGS: Flags = {
  folds: "for folds, replay, in-matrix and out-of-matrix (default: 5)",
  share: "for users, time and replay: how much is held out (default: 0.2)",
  maxCases: "for replay: tests a sample of this many events (default: 50000)",
  negatives: "for leave-one-out: ranks among this many unread items (default: all)",
  subjects: "for history-trials: the labels that a reader is interested in (default: 1)",
  trials: "for history-trials (default: 30)",
};

const RUNS = 5;

const HELD_OUT: Record<SplitName, string> = {
  users: "whole users are held out, with a fifth of each one's items as targets",
  folds: "each user is held out once, with a fifth of their items as targets",
  "leave-one-out": "one item of each user is held out, the latest where there are times",
  time: "all after one moment is held out",
  replay: "each event of the log's last part is a case, with the history before it",
  "in-matrix": "pairs of items with several users are held out",
  "out-of-matrix": "whole items are held out, and ranked among themselves",
  "history-trials": "simulated readers have read 10 documents of their subjects",
  given: "the test files hold the targets",
};

/** The options that a method takes on this kind of data. */
function optionNames(method: string, reads: string): string[] {
  if (method === "trending" || method === "popularity") return [];
  const rows = METHODS.filter(({ name }) => name === method);
  return Object.keys({
    ...(rows.find((row) => row.reads === reads) ?? rows[0]).options,
    ...commonOptions,
  });
}

/** The measures that each protocol's papers report. */
function scoresOf(
  result: RecommenderResult,
  split: SplitName,
  showsAll: boolean,
): Record<string, Score> {
  const cutoffs = Object.keys(result.ndcg).map(Number);
  const [least, most] = [cutoffs[0], cutoffs[cutoffs.length - 1]];
  const column = (
    title: string,
    key: "ndcg" | "recall" | "recallOfAll" | "hitRate",
    ks: number[],
  ) =>
    (showsAll ? [...cutoffs].reverse() : ks).map((k) => [
      `${title}@${k}`,
      { ...result[key][k], runs: result.runs.map((run) => run[key][k].mean) },
    ]);
  const isOneTarget = split === "replay" || split === "leave-one-out";
  const isWangs = split === "in-matrix" || split === "out-of-matrix";
  const f = ["F", { ...result.score, runs: result.runs.map(({ score }) => score) }];
  return Object.fromEntries([
    ...(split === "history-trials" ? [f] : []),
    ...column("NDCG", "ndcg", isOneTarget ? [most, least] : [most]),
    ...(isOneTarget ? column("HR", "hitRate", [least]) : []),
    ...(isWangs ? column("recall of all", "recallOfAll", [most]) : []),
    ...(isOneTarget || isWangs ? [] : column("recall", "recall", [least])),
    [`coverage@${least}`, { mean: result.coverage[least] }],
  ] as [string, Score][]);
}

function captionOf(design: ComparisonDesign): string[] {
  const { split, folds, users, items, interactions, minRating, cases } = design;
  const likes = minRating === undefined ? "" : ` A rating of ${minRating} or more is a like.`;
  const protocol = `Split: ${split}${folds > 1 ? `, ${folds} folds` : ""} (${HELD_OUT[split]}). ${seeds(design)}`;
  if (split === "history-trials")
    return [`${counted(items, "item")}; ${counted(cases, "trial")} a run.`, protocol];
  return [
    `${counted(interactions, "row")} of ${counted(users, "user")} and ${counted(items, "item")}.${likes}`,
    `A run trains on ${counted(design.trainingInteractions, "row")}. Tested: ${counted(cases, "case")} of ${counted(design.testedUsers, "user")}.`,
    protocol,
  ];
}

export async function ofRecommenders(data: RecommenderData, values: Values, flags: Values) {
  const own = pick(values, SPLIT_FLAGS);
  const test = values.test
    ? (await dataIn([], { ...values, interactions: values.test, items: undefined })).interactions
    : undefined;
  const asked = [...Object.keys(own), ...(test ? ["test"] : [])];
  const minRating = values.minRating as number | undefined;
  const material = new Material(data, test, minRating);
  const split = chooseSplit(material, values.split, asked, "folds");
  const protocol = protocolOf(split);
  const hasFolds = protocol.takes.includes("folds");
  const hasLog = split !== "history-trials";
  const reads = hasLog ? (material.items.length > 0 ? "both" : "interactions") : "items";
  const json = await compareRecommenders({ interactions: material.log, items: material.items }, {
    ...(hasFolds && { folds: RUNS }),
    ...own,
    minRating,
    split,
    test,
    repeats: (values.repeats ?? (hasFolds && own.folds !== 1 ? 1 : RUNS)) as number,
    // Among a hundred items, every list of a hundred is a hit.
    cutoffs: (values.cutoffs ?? (own.negatives ? [10] : undefined)) as number[] | undefined,
    methods: swept(
      entriesOf(values.methods ?? protocol.methods, [...METHOD_NAMES, "trending"]),
      flags,
      (method) => optionNames(method, reads),
    ),
    ...runOptions(values),
  } as RecommenderComparisonOptions);

  const { results, verdict, design } = json;
  const { folds, ...others } = own;
  const table: ComparisonTable = {
    rows: results.map((result) => ({
      labels: { method: result.name },
      scores: scoresOf(result, split, values.cutoffs !== undefined),
      seconds: result.trainingSeconds,
    })),
    names: results.map(({ name }) => name),
    verdict,
    design: { ...design },
    caption: [...captionOf(design), ...fixedSettings({ ...others, ...flags })],
  };
  return { json, table };
}
