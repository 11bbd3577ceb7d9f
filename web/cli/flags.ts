// Flags are named after the library's options, and the library checks their values.
import { type Command, InvalidArgumentError, Option } from "commander";
import type { RunOptions, TextOptions } from "shelfwise";
import type { ReadOptions } from "shelfwise/io";
import { showProgress } from "./terminal.js";

/** Each option's name, with its line in the help. */
export type Flags = Record<string, string>;
export type Values = Record<string, unknown>;

export const RUN_FLAGS: Flags = {
  seed: "the random seed",
  threads: "changes the speed, never the result",
};

export const TEXT_FLAGS: Flags = {
  language: "a BCP 47 tag, or several with commas (default: en)",
  stopWords: "true, false, or more words with commas",
  stem: "true or false",
  phrases: "makes one term of each frequent pair of words",
  pairs: "reads Chinese, Japanese and Thai as pairs of characters",
  minDocuments: "drops words in fewer documents",
  maxWords: "keeps this many words",
};

export const READ_FLAGS: Flags = {
  columns: "which column holds what, as in text=Abstract,id=Key",
  header: 'whether the first row names the columns; if not, they are "column 1" and so on',
  encoding: "such as windows-1252 (default: UTF-8)",
  decimal: "the decimal mark: . or ,",
  dateOrder: "day-first or month-first",
};

/** The flags that apply only to a log. */
export const RATING_FLAGS: Flags = {
  minRating: "keeps the rows rated this or higher, as likes",
  events: "the weight of each event, as in view=1,purchase=5,refund=0",
};

const SWITCHES = [
  "phrases",
  "pairs",
  "stem",
  "exact",
  "includeHistory",
  "users",
  "header",
  "ordered",
];
const VERBATIM = ["query", "decimal", "columns"];
const LISTS = ["methods", "cutoffs"];

export const flagOf = (name: string) =>
  `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;

function valueOf(name: string, text: string): unknown {
  if (VERBATIM.includes(name)) return text;
  if (/^[[{]/.test(text)) {
    try {
      return JSON.parse(text);
    } catch {
      throw new InvalidArgumentError("It starts as JSON does, and is not valid JSON.");
    }
  }
  if (name === "events") {
    const weights = pairsOf(name, text, "view=1").map(([event, weight]) => [
      event,
      Number(weight || NaN),
    ]);
    return Object.fromEntries(weights);
  }
  const parts = text.split(",").map((part) => part.trim());
  if (name === "stopWords" && !/^(true|false)$/.test(text)) return parts;
  const values = parts.map((part) => {
    if (part === "true" || part === "false") return part === "true";
    return part === "" || Number.isNaN(Number(part)) ? part : Number(part);
  });
  return values.length > 1 || LISTS.includes(name) ? values : values[0];
}

/** Reads "a=1,b=2". A value with no name before it has the last one, as in "fields=price,brand". */
function pairsOf(name: string, text: string, example: string): [string, string][] {
  let last = "";
  return text.split(",").map((pair) => {
    const [, key = last, value] = /^(?:([^=]+)=)?([^]*)$/.exec(pair) ?? [];
    if (!key) throw new Error(`${flagOf(name)} takes pairs such as ${example}, not "${pair}".`);
    last = key;
    return [key.trim(), value.trim()];
  });
}

export function addFlags(command: Command, groups: Record<string, Flags>): Command {
  for (const [heading, flags] of Object.entries(groups)) {
    for (const [name, help] of Object.entries(flags)) {
      const option = new Option(
        `${flagOf(name)} ${SWITCHES.includes(name) ? "[boolean]" : "<value>"}`,
        help,
      );
      command.addOption(option.argParser((text) => valueOf(name, text)).helpGroup(`${heading}:`));
    }
  }
  return command;
}

/** Those of the flags that were given. */
export function pick<Options = Values>(values: Values, flags: Flags): Options {
  return Object.fromEntries(Object.entries(values).filter(([name]) => name in flags)) as Options;
}

/** Refuses flags that would have no effect. `why` completes "--flag does not apply". */
export function refuseFlags(values: Values, flags: Flags, why: string): void {
  const [name] = Object.keys(pick(values, flags));
  if (name) throw new Error(`${flagOf(name)} does not apply ${why}.`);
}

/** A reader's message, with the command's flags for the options that it names. */
export function inFlags(message: string): string {
  const names = Object.keys({ ...READ_FLAGS, ...RATING_FLAGS }).join("|");
  const asPair = (role: string) =>
    role.endsWith(": null") ? role.replace(": null", "=") : `${role}=NAME`;
  return message
    .replace(
      /(?:the option )?columns: \{ ([^}]*) \}/g,
      (_, roles: string) => `--columns ${roles.split(", ").map(asPair).join(",")}`,
    )
    .replace(
      new RegExp(`(?:[Tt]he option|(?<=with)) "(${names})"|the "(${names})" option`, "g"),
      (match, name?: string, other?: string) =>
        (match.startsWith(" ") ? " " : "") + flagOf(name ?? other ?? ""),
    )
    .replace("Open it with loadModel", "`shelfwise inspect` shows what it holds");
}

export const runOptions = (values: Values): RunOptions => ({
  ...pick<RunOptions>(values, RUN_FLAGS),
  onProgress: showProgress,
});

export function textOption(values: Values): { text?: TextOptions } {
  const text = pick<TextOptions>(values, TEXT_FLAGS);
  return Object.keys(text).length > 0 ? { text } : {};
}

export function readOptions(values: Values): ReadOptions {
  const { columns, ...options } = pick(values, { ...READ_FLAGS, ...RATING_FLAGS });
  if (typeof columns !== "string") return options;
  const roles = new Map<string, string[]>();
  for (const [role, column] of pairsOf("columns", columns, "text=Abstract")) {
    roles.set(role, [...(roles.get(role) ?? []), column]);
  }
  const entries = Array.from(roles, ([role, names]) => [
    role,
    names.length > 1 ? names : names[0] || null,
  ]);
  return { ...options, columns: Object.fromEntries(entries) as ReadOptions["columns"] };
}
