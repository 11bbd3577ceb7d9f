// The `compare` command.
import { type Command } from "commander";
import { SPLIT_NAMES } from "../evaluate/protocols.js";
import { ofClusterings } from "./compare-clusterings.js";
import { SPLIT_FLAGS, ofRecommenders } from "./compare-recommenders.js";
import { toLatex, toMarkdown, toPlain, toRows } from "./compare-table.js";
import { CLUSTER_FLAGS } from "./documents.js";
import {
  type Flags,
  RATING_FLAGS,
  READ_FLAGS,
  RUN_FLAGS,
  TEXT_FLAGS,
  type Values,
} from "./flags.js";
import { addFlags, pick, refuseFlags } from "./flags.js";
import { dataIn } from "./inputs.js";
import { addOutput, deliver } from "./outputs.js";
import { addDataArguments, methodFlags } from "./recommenders.js";
import { tell } from "./terminal.js";

const FLAGS: Flags = {
  methods: "names with commas, or a JSON list of sets of options",
  repeats: "runs, each with the next seed (default: 5, or 1 where there are folds)",
};
const RECOMMENDER_FLAGS: Flags = {
  split: `${SPLIT_NAMES.join(", ")} (default: replay where the log has times, else folds)`,
  ...SPLIT_FLAGS,
  cutoffs: "the values of k",
};

/** Every option of a method that is compared. A list of values sweeps it. */
function sweepFlags(): Flags {
  // `--negatives` is the split's, so NCF's goes in the JSON of `--methods`.
  const { method, query, seeds, minRating, negatives, ...flags }: Flags = {
    ...methodFlags(),
    ...CLUSTER_FLAGS,
  };
  return {
    ...flags,
    features: "feature spaces (default for clusters: all that the documents have)",
    clusters: "how many (default for clusters: the number of labels)",
  };
}

export function addCompare(program: Command): void {
  const description = "compares recommenders on a log, or clusterings on labelled documents";
  const command = addDataArguments(program.command("compare").description(description));
  command.option("--test <files...>", "a test log of your own: the other files are trained on");
  addOutput(command, "a .csv, .json, .md or .tex file for the results", { papers: true });
  const sweeps = sweepFlags();
  addFlags(command, {
    Comparison: { ...FLAGS, ...RUN_FLAGS },
    "For recommenders": RECOMMENDER_FLAGS,
    "Methods' options (values with commas give a row each)": sweeps,
    Text: TEXT_FLAGS,
    Files: { ...READ_FLAGS, ...RATING_FLAGS },
  }).action(async (paths: string[], values: Values) => {
    const data = await dataIn(paths, values);
    const flags = pick(values, { ...sweeps, ...TEXT_FLAGS });
    const isOfClusters =
      !data.interactions &&
      ["split", "subjects", "trials"].every((name) => values[name] === undefined);
    if (isOfClusters) refuseFlags(values, { ...RECOMMENDER_FLAGS, test: "" }, "without a log");
    const { json, table } = await (isOfClusters
      ? ofClusterings(data.items ?? [], values, flags)
      : ofRecommenders(data, values, flags));
    const texts = { plain: toPlain(table), markdown: toMarkdown(table), latex: toLatex(table) };
    await deliver(values, { json, table: toRows(table), texts });
    for (const { name, message } of json.skipped) tell(`Skipped ${name}. ${message}`);
  });
}
