// The `publish` command: from a log, a folder of posts or a saved model to the file that a page ranks from.
import { stat } from "node:fs/promises";
import type { Command } from "commander";
import { type Fields, type PublishOptions, type Recommender, loadModel } from "shelfwise";
import type { FileDocument } from "shelfwise/io";
import { loadRanker } from "shelfwise/rank";
import {
  type Flags,
  RATING_FLAGS,
  READ_FLAGS,
  RUN_FLAGS,
  TEXT_FLAGS,
  type Values,
} from "./flags.js";
import { addFlags, pick, refuseFlags, runOptions } from "./flags.js";
import { dataIn, kindOfFile, modelFile } from "./inputs.js";
import { describePublished } from "./inspect.js";
import { addOutput, deliver } from "./outputs.js";
import { PRIVACY_FLAGS, addDataArguments, methodFlags, trainOn } from "./recommenders.js";
import { addressOf } from "./related.js";
import { replaceFile } from "./replace-file.js";

const SIZE_FLAGS: Flags = { maxBytes: "the largest that the file may be (default: 1000000)" };

/** A document's title and address are no fields to the library, but they are what a page shows. */
function withLinks(item: FileDocument, base: string): FileDocument {
  const { url: _, ...fields }: Fields = { title: item.title, ...item.fields };
  const url = addressOf(item, base);
  return { ...item, fields: url === undefined ? fields : { ...fields, url } };
}

async function savedModelIn(paths: string[]): Promise<Recommender | undefined> {
  if (paths.length !== 1 || !(await stat(paths[0])).isFile()) return undefined;
  const file = await modelFile(paths[0]);
  const kind = await kindOfFile(file);
  if (kind === "published") throw new Error(`${paths[0]} is published already.`);
  return kind && loadModel(file, { kind: "recommender" });
}

function refuseSmallLog(error: Error): never {
  if (!error.message.includes("minUsers")) throw error;
  throw new Error(
    "Nothing was written: the log is so small that its users' histories could be read back from the file. " +
      "Train with --min-users 5, which hides them, or with --min-users 1, which accepts the risk.",
  );
}

export function addPublish(program: Command): void {
  const { maxBytes: _, ...flags } = methodFlags();
  const command = addDataArguments(
    program
      .command("publish")
      .description("writes the small file that shelfwise/rank opens, from data or a saved model"),
  )
    .option("--fields <names>", "the fields to include, with commas, such as title,url")
    .option("--base <address>", "goes before the addresses that are made from paths");
  const training = {
    Method: flags,
    Privacy: PRIVACY_FLAGS,
    Text: TEXT_FLAGS,
    Files: { ...READ_FLAGS, ...RATING_FLAGS },
  };
  addFlags(addOutput(command, "the .shelf file to write", { model: "published" }), {
    Publishing: { ...SIZE_FLAGS, ...RUN_FLAGS },
    ...training,
  }).action(async (paths: string[], values: Values) => {
    const { output, fields, base = "" } = values as Record<string, string | undefined>;
    let model = await savedModelIn(paths);
    if (model) {
      for (const group of [...Object.values(training), { base: "", items: "", interactions: "" }])
        refuseFlags(values, group as Flags, "to a saved model");
    } else {
      const { interactions, items } = await dataIn(paths, values);
      const data = { interactions, items: items?.map((item) => withLinks(item, base)) };
      model = await trainOn(data, values, flags);
    }
    const bytes = await model
      .publish({
        ...pick<PublishOptions>(values, SIZE_FLAGS),
        fields: fields?.split(",").map((name) => name.trim()),
        ...runOptions(values),
      })
      .catch(refuseSmallLog);
    const results = describePublished(await loadRanker(bytes), bytes.length);
    await replaceFile(String(output), bytes);
    await deliver(
      { ...values, output: undefined },
      { ...results, warnings: model.report.warnings },
    );
  });
}
