import { LIMITS } from "../core/limits.js";
import { fileError } from "./problems.js";

/** Limits on a file's shape, past which a parser would take time or memory out of all proportion. */
const SHAPE = {
  columns: [20_000, "columns"],
  separators: [1_000_000, "separators in one row"],
  nesting: [LIMITS.nesting, "levels of nesting"],
  jsonContainers: [10_000_000, "lists and objects in one JSON value"],
  jsonValues: [50_000_000, "entries in one JSON value"],
  frontMatter: [50_000, "characters of front matter"],
} as const;

export function checkSize(limit: keyof typeof SHAPE, amount: number, file: string): void {
  const [most, what] = SHAPE[limit];
  if (amount <= most) return;
  const mend = limit.startsWith("json") ? " Write it as JSON Lines." : "";
  const message = `${file}: It has more than ${most.toLocaleString("en")} ${what}, which is the limit.${mend}`;
  throw fileError("too-large", message, { file });
}
