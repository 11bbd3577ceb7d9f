// What is wrong with a file: errors, and the list of what was left out.
import { ShelfwiseError } from "../core/errors.js";
import type { FileFacts, LeftOut } from "./types.js";

export type Place = Pick<FileFacts, "line" | "entry"> & { file: string };

function positionOf({ line, entry }: Place): string {
  return line ? `line ${line}` : entry ? `entry ${entry}` : "";
}

export function nameOf(place: Place): string {
  return [place.file, positionOf(place)].filter(Boolean).join(", ");
}

/** An error that has its facts as fields. */
export function fileError(
  code: ShelfwiseError["code"],
  message: string,
  { cause, ...facts }: FileFacts & { cause?: unknown },
): ShelfwiseError {
  return Object.assign(new ShelfwiseError(code, message, cause ? { cause } : undefined), facts);
}

export function invalidFile(
  where: Place | string,
  problem: string,
  facts?: FileFacts & { cause?: unknown },
): ShelfwiseError {
  const place = typeof where === "string" ? { file: where } : where;
  return fileError("invalid-file", `${nameOf(place)}: ${problem}`, { ...place, ...facts });
}

/** An error's message, less the name of the file that it starts with. */
export function reasonIn({ message }: Error, file: string): string {
  return message.startsWith(file) ? message.slice(file.length).replace(/^[:,] /, "") : message;
}

/** Why rows are left out, with the option that would change it if there is one. */
export type Reason = string | Required<Pick<LeftOut, "problem" | "option">>;

export const sentenceOf = (why: Reason) =>
  typeof why === "string" ? why : `${why.problem} The option "${why.option}" changes that.`;

/** Counts what the readers leave out, by file and reason. */
export class Omissions {
  /** Files that no reader takes. */
  readonly skipped: string[] = [];
  readonly #byFile = new Map<string, Map<string, LeftOut>>();

  /** `place` is asked only for the first row of its kind, since it counts lines. */
  add(file: string, why: Reason, rows = 1, place?: () => Place): void {
    const reason = sentenceOf(why);
    const reasons = this.#byFile.get(file) ?? new Map<string, LeftOut>();
    const known = reasons.get(reason);
    if (known) return void (known.rows += rows);
    const first = place?.();
    const where = first && (first.file === file ? positionOf(first) : nameOf(first));
    reasons.set(reason, {
      file,
      reason: where ? `${reason} First: ${where}.` : reason,
      rows,
      ...(typeof why !== "string" && why),
    });
    this.#byFile.set(file, reasons);
  }

  list(): LeftOut[] {
    const sorted = <Value>(map: Map<string, Value>) =>
      [...map].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, value]) => value);
    return sorted(this.#byFile).flatMap(sorted);
  }
}
