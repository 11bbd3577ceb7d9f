// The `train` and `recommend` commands.
import { type Command, Option } from "commander";
import { type RecommenderOptions, loadModel, trainRecommender } from "shelfwise";
import { methodNames, methods } from "../models/recommenders/registry.js";
import {
  type Flags,
  RATING_FLAGS,
  READ_FLAGS,
  RUN_FLAGS,
  TEXT_FLAGS,
  type Values,
  addFlags,
  pick,
  runOptions,
  textOption,
} from "./flags.js";
import { dataIn, openFile } from "./inputs.js";
import { reportRows } from "./inspect.js";
import { SAVE_FLAGS, addOutput, deliver } from "./outputs.js";

const RANKING_FLAGS: Flags = {
  count: "how many (default: 10)",
  diversity: "from 0 to 1: spreads the list over the history's interests",
  includeHistory: "lets the history's own items be returned",
};

/** Every method's own options, each with the methods that take it. */
function methodFlags(): Flags {
  const takers = new Map<string, Set<string>>();
  for (const { name, options } of methods()) {
    for (const option of Object.keys(options))
      takers.set(option, (takers.get(option) ?? new Set()).add(name));
  }
  takers.delete("text");
  return {
    method: methodNames().join(", "),
    maxBytes: "the largest that the model file may be",
    minUsers: "keeps rarer items out of the collaborative weights",
    ...Object.fromEntries(
      Array.from(takers, ([option, names]) => [option, `for ${[...names].join(", ")}`]),
    ),
  };
}

export function addDataArguments(command: Command): Command {
  return command
    .argument("[files...]", "files or folders with a log, a catalogue or both")
    .option("--interactions <files...>", "the log of who liked what")
    .option("--items <files...>", "the catalogue");
}

export function addTrain(program: Command): void {
  const command = addDataArguments(program.command("train").description("trains a recommender"));
  const flags = methodFlags();
  addFlags(addOutput(command, "the model file to write"), {
    Method: {
      ...flags,
      ...RUN_FLAGS,
      ...SAVE_FLAGS,
      users: "saves the users too: do not publish such a file",
    },
    Text: TEXT_FLAGS,
    Files: { ...READ_FLAGS, ...RATING_FLAGS },
  }).action(async (paths: string[], values: Values) => {
    if (!values.output) throw new Error("Name the model file to write, with --output.");
    const options = { ...pick(values, flags), ...textOption(values), ...runOptions(values) };
    const model = await trainRecommender(
      await dataIn(paths, values),
      options as RecommenderOptions,
    );
    await deliver(values, { json: model.report, table: reportRows(model), model });
  });
}

export function addRecommend(program: Command): void {
  const command = program
    .command("recommend")
    .description("ranks items for a history or a user, or by likeness to one item")
    .argument("<model>", "a file that `train` wrote")
    .option("--history <ids...>", "item ids, apart or with commas")
    .option("--user <id>", "a training user, if the model was saved with --users")
    .addOption(new Option("--similar <id>", "an item").conflicts(["history", "user", "dislikes"]))
    .option("--dislikes <ids...>", "never returned, and items like them are lowered")
    .option("--exclude <ids...>", "never returned")
    .option("--among <ids...>", "ranks only these");
  addFlags(addOutput(command, "a .csv or .json file for the list"), {
    Ranking: RANKING_FLAGS,
  }).action(async (path: string, values: Values) => {
    const model = await loadModel(await openFile(path), { kind: "recommender" });
    const known = new Set((await model.items()).map(String));
    // An id may have a comma of its own.
    const [history, dislikes, exclude, among] = ["history", "dislikes", "exclude", "among"].map(
      (name) =>
        (values[name] as string[] | undefined)?.flatMap((id) =>
          known.has(id) ? id : id.split(","),
        ),
    );
    const { user, similar } = values as { user?: string; similar?: string };
    const options = { ...pick<object>(values, RANKING_FLAGS), exclude, among };
    const list = await (similar === undefined
      ? model.recommend({ history, user, dislikes }, options)
      : model.similar(similar, options));
    const table = list.map(({ item, score, fallback }, index) => ({
      rank: index + 1,
      item: String(item),
      score,
      note: fallback && "by popularity",
    }));
    await deliver(values, { json: list, table });
  });
}
