// The `train` and `recommend` commands.
import { type Command, Option } from "commander";
import type { Recommender, RecommenderData, RecommenderOptions } from "shelfwise";
import { loadModel, trainRecommender } from "shelfwise";
import { loadRanker } from "shelfwise/rank";
import { METHODS, METHOD_NAMES } from "../models/recommenders/registry.js";
import {
  type Flags,
  RATING_FLAGS,
  READ_FLAGS,
  RUN_FLAGS,
  TEXT_FLAGS,
  type Values,
  addFlags,
  pick,
  refuseFlags,
  runOptions,
  textOption,
} from "./flags.js";
import { dataIn, kindOfFile, modelFile } from "./inputs.js";
import { reportRows } from "./inspect.js";
import { SAVE_FLAGS, addOutput, deliver } from "./outputs.js";
import { someOf, tell } from "./terminal.js";

const RANKING_FLAGS: Flags = {
  count: "how many (default: 10)",
  diversity: "from 0 to 1: spreads the list over the history's interests",
  includeHistory: "lets the history's own items be returned",
  where: 'conditions on fields, as JSON: {"category":"shoes","price":{"max":50}}',
  perGroup: "the most items of one group",
};

/** Every method's own options, each with the methods that take it. */
export function methodFlags(): Flags {
  const takers = new Map<string, Set<string>>();
  for (const { name, options } of METHODS) {
    for (const option of Object.keys(options))
      takers.set(option, (takers.get(option) ?? new Set()).add(name));
  }
  takers.delete("text");
  return {
    method: METHOD_NAMES.join(", "),
    maxBytes: "the largest that the model file may be",
    minUsers: "keeps rarer items out of the collaborative weights",
    halfLife: "the age at which a row counts half, in the log's unit; ms for dates",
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

export const PRIVACY_FLAGS: Flags = {
  epsilon: "makes the model differentially private; needs a catalogue",
  delta: "of the guarantee (default: 1e-6)",
};

/** Trains with the `flags` that are the library's options, and those for text and privacy. */
export function trainOn(data: RecommenderData, values: Values, flags: Flags): Promise<Recommender> {
  if (!data.interactions)
    refuseFlags(
      values,
      { users: "", minUsers: "", halfLife: "", ...PRIVACY_FLAGS },
      "without a log",
    );
  if (!data.items) refuseFlags(values, TEXT_FLAGS, "without a catalogue");
  const isPrivate = values.epsilon !== undefined;
  if (!isPrivate) refuseFlags(values, PRIVACY_FLAGS, "without --epsilon");
  const options = {
    ...pick(values, flags),
    ...(isPrivate && { privacy: pick(values, PRIVACY_FLAGS) }),
    ...textOption(values),
    ...runOptions(values),
  };
  return trainRecommender(data, options as RecommenderOptions);
}

export function addTrain(program: Command): void {
  const command = addDataArguments(program.command("train").description("trains a recommender"));
  const flags = methodFlags();
  addFlags(addOutput(command, "the model file to write", { model: "required" }), {
    Method: {
      ...flags,
      ...RUN_FLAGS,
      ...SAVE_FLAGS,
      users: "saves the users too: do not publish such a file",
    },
    Privacy: PRIVACY_FLAGS,
    Text: TEXT_FLAGS,
    Files: { ...READ_FLAGS, ...RATING_FLAGS },
  }).action(async (paths: string[], values: Values) => {
    const model = await trainOn(await dataIn(paths, values), values, flags);
    await deliver(values, { json: model.report, table: reportRows(model), model });
  });
}

/** The ids that a flag lists. Those that the model lacks are named, since the library skips them. */
function idsIn(values: Values, flag: string, known: Set<string>): string[] | undefined {
  // An id may have a comma or a space of its own.
  const ids = (values[flag] as string[] | undefined)
    ?.flatMap((text) => (known.has(text) ? text : text.split(",")))
    .map((id) => (known.has(id) ? id : id.trim()))
    .filter(Boolean);
  const unknown = [...new Set(ids)].filter((id) => !known.has(id)).map((id) => JSON.stringify(id));
  if (unknown.length > 0)
    tell(`--${flag} names ${someOf(unknown)}, which the model does not know.`);
  return ids;
}

export function addRecommend(program: Command): void {
  const command = program
    .command("recommend")
    .description("ranks items for a history or a user, or by similarity to one item")
    .argument("<model>", "a file that `train` or `publish` wrote")
    .option("--history <ids...>", "item ids, apart or with commas")
    .option("--user <id>", "a training user, if the model was saved with --users")
    .addOption(
      new Option("--similar <id>", "an item").conflicts([
        "history",
        "user",
        "dislikes",
        "ordered",
        "includeHistory",
      ]),
    )
    .option("--dislikes <ids...>", "never returned, and items like them are lowered")
    .option("--exclude <ids...>", "never returned")
    .option("--among <ids...>", "ranks only these");
  addFlags(addOutput(command, "a .csv or .json file for the list"), {
    Ranking: { ordered: "reads the history as in order, oldest first", ...RANKING_FLAGS },
  }).action(async (path: string, values: Values) => {
    const file = await modelFile(path);
    const isPublished = (await kindOfFile(file)) === "published";
    if (isPublished) refuseFlags(values, { user: "" }, "to a published file, which holds no user");
    const model = await (isPublished ? loadRanker(file) : loadModel(file, { kind: "recommender" }));
    const known = new Set((await model.items()).map(String));
    const [history, dislikes, exclude, among] = ["history", "dislikes", "exclude", "among"].map(
      (name) => idsIn(values, name, known),
    );
    const { user, similar, ordered } = values as {
      user?: string;
      similar?: string;
      ordered?: boolean;
    };
    const query = { history, user, dislikes, ordered };
    const options = { ...pick<object>(values, RANKING_FLAGS), exclude, among };
    const list = await (similar === undefined
      ? model.recommend(query, options)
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
