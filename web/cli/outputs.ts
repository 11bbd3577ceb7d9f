import { access, constants, realpath, stat } from "node:fs/promises";
import { dirname, extname, resolve, sep } from "node:path";
import { type Command, Option } from "commander";
import type { SaveOptions } from "shelfwise";
import { toCsv } from "shelfwise/io";
import { type Flags, type Values, pick, refuseFlags } from "./flags.js";
import { inputFiles } from "./inputs.js";
import { isOwnOutput } from "./own-output.js";
import { replaceFile } from "./replace-file.js";
import { type Row, clearProgress, printableCsv, tell, toJson, toTable } from "./terminal.js";

export const SAVE_FLAGS: Flags = { precision: "of a saved model: float32 or int8" };

type Warnings = readonly { code?: string; message: string }[];

export interface Results {
  json: unknown;
  table: Row[];
  /** The table, where this is absent. */
  csv?: Row[];
  /** For a command with `papers`. `plain` is printed in place of the table. */
  texts?: { plain: string; markdown: string; latex: string };
  model?: { report: { warnings: Warnings }; save(options: SaveOptions): Promise<Uint8Array> };
  /** The model's, where this is absent. */
  warnings?: Warnings;
}

interface Writes {
  /** A "published" one is required too. */
  model?: "optional" | "required" | "published";
  /** Adds --markdown and --latex, and writes .md and .tex files. */
  papers?: boolean;
}

/** Each format's flag, with its extension. */
const FORMATS = { csv: ".csv", json: ".json", markdown: ".md", latex: ".tex" };
const askedFor = (values: Values) => Object.entries(FORMATS).find(([flag]) => values[flag])?.[1];

const MODEL_NAME = /^(\.(safetensors|bin|model))?$/;
/** Names that promise some other format, to a person or to a program. */
const OTHER_NAME =
  /^\.(csv|tsv|tab|json|jsonl|ndjson|txt|text|log|out|tex|md|markdown|mdx|rst|html?|xml|ya?ml|toml|xlsx?|ods|docx?|odt|pdf|png|jpe?g|svg|parquet|sqlite|db|sql|zip|gz|tar|[cm]?[jt]s|py|ris|bib|npy|npz|pkl|pt|onnx|shelf)$/;

/** What the output file gets: "model", or the extension of a format. */
function formatOf(output: string, values: Values, { model, papers }: Writes): string {
  const extension = extname(output).toLowerCase();
  if (model === "published") {
    if (extension === ".shelf" || !(extension === ".safetensors" || OTHER_NAME.test(extension)))
      return "model";
    throw new Error(
      `--output ${output} names a format that is not written here. End it in .shelf.`,
    );
  }
  const formats = model === "required" ? [] : Object.values(FORMATS).slice(0, papers ? 4 : 2);
  const asked = model === "required" ? undefined : askedFor(values);
  if (formats.includes(extension)) return extension;
  if (model && !OTHER_NAME.test(extension)) return "model";
  if (asked && (!OTHER_NAME.test(extension) || /^\.(txt|out)$/.test(extension))) return asked;
  const choices = [
    ...(formats.length > 0 ? [`${formats.join(" or ")} for the results`] : []),
    ...(model ? [".safetensors for the model"] : []),
  ];
  throw new Error(
    `--output ${output} names a format that is not written here. End it in ${choices.join(", or ")}.`,
  );
}

/** Refuses a file that is an input, by any path, or anything else of the user's in an input folder. */
async function checkTarget(output: string, inputs: string[]): Promise<void> {
  await access(dirname(resolve(output)), constants.W_OK);
  const target = await stat(output).catch(() => undefined);
  if (!target) return;
  if (!target.isFile()) throw new Error(`--output ${output} is not a file.`);
  await access(output, constants.W_OK);
  const refusal = new Error(`--output would replace the input ${output}. Choose another name.`);
  for (const { origin = "" } of (await inputFiles(inputs)).files) {
    const input = await stat(origin).catch(() => undefined);
    if (input?.ino === target.ino && input.dev === target.dev) throw refusal;
  }
  const path = await realpath(output);
  for (const input of inputs) {
    if (path.startsWith((await realpath(input)) + sep) && !(await isOwnOutput(path))) throw refusal;
  }
}

/** Adds the output flags, and refuses before any work a file that could not or must not be written. */
export function addOutput(command: Command, help: string, writes: Writes = {}): Command {
  command.option("-o, --output <file>", help);
  const names = {
    csv: "CSV",
    json: "JSON",
    ...(writes.papers && { markdown: "Markdown", latex: "LaTeX" }),
  };
  for (const [flag, name] of Object.entries(names)) {
    const others = Object.keys(names).filter((other) => other !== flag);
    command.addOption(new Option(`--${flag}`, `prints ${name}`).conflicts(others));
  }
  return command.hook("preAction", async () => {
    const values = command.opts<Values>();
    const { output, interactions = [], items = [], test = [] } = values;
    if (typeof output === "string") {
      await checkTarget(output, [command.args, interactions, items, test].flat() as string[]);
      command.setOptionValue("outputFormat", formatOf(output, values, writes));
    } else if (writes.model === "required" || writes.model === "published") {
      throw new Error("Name the model file to write, with --output.");
    }
    if (command.getOptionValue("outputFormat") === "model") return;
    refuseFlags(values, SAVE_FLAGS, "unless --output names a model file");
  });
}

/** The library's own warning names its options, not the command's flags. */
const SMALL_LOG = "The log is too small to hide its users. Do not publish this model.";

async function saved(model: NonNullable<Results["model"]>, values: Values): Promise<Uint8Array> {
  return model
    .save(pick<SaveOptions>(values, { ...SAVE_FLAGS, users: "" }))
    .catch((error: Error) => {
      if (!error.message.includes("minUsers")) throw error;
      throw new Error(
        "Nothing was written: the log is so small that its users' histories could be read back from the model. " +
          "Add --users for a private copy, which must not be published. " +
          "Or choose how many users an item needs: --min-users 5 is safe to publish, and --min-users 1 keeps every item.",
      );
    });
}

function textAs(format: unknown, { json, table, csv = table, texts }: Results): string {
  if (format === ".csv") return printableCsv(toCsv(csv));
  if (format === ".json") return toJson(json);
  if (!texts) return toTable(table);
  return format === ".md" ? texts.markdown : format === ".tex" ? texts.latex : texts.plain;
}

export async function deliver(values: Values, results: Results): Promise<void> {
  const { model, warnings = model?.report.warnings } = results;
  const { output, outputFormat } = values;
  if (typeof output === "string" && outputFormat === "model" && model) {
    await replaceFile(output, await saved(model, values));
    if (!MODEL_NAME.test(extname(output).toLowerCase())) {
      tell(`${output} holds the model, in the safetensors format.`);
    }
  } else if (typeof output === "string") {
    await replaceFile(output, textAs(outputFormat, results));
  }
  clearProgress();
  process.stdout.write(textAs(askedFor(values), results));
  for (const { code, message } of warnings ?? [])
    tell(`Warning: ${code === "small-log" ? SMALL_LOG : message}`);
}
