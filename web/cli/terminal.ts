import type { Progress } from "shelfwise";
import stringWidth from "string-width";

const BAR_WIDTH = 24;
const WIDEST_CELL = 90;
/** Control characters could drive the terminal, and direction overrides could disguise a line. */
const UNPRINTABLE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

export const printable = (text: string) => text.replace(UNPRINTABLE, " ");

/** CSV keeps its line breaks and tabs. A lone carriage return would let a cell overwrite its line. */
export const printableCsv = (csv: string) =>
  csv.replace(UNPRINTABLE, (character, at: number) =>
    character === "\n" || character === "\t" || csv.startsWith("\r\n", at) ? character : "\ufffd",
  );

/** Says something beside the results. */
export function tell(message: string): void {
  clearProgress();
  console.error(`shelfwise: ${printable(message)}`);
}

const MOST_NAMED = 10;

export function someOf(names: readonly string[]): string {
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  return names.slice(0, MOST_NAMED).join(", ") + more;
}

export function toJson(value: unknown): string {
  const plain = (_: string, each: unknown) =>
    ArrayBuffer.isView(each) ? Array.from(each as Int32Array) : each;
  const escape = (character: string) =>
    character === "\n" ? character : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${JSON.stringify(value, plain, 2).replace(UNPRINTABLE, escape)}\n`;
}

export function showProgress({ phase, done, total }: Progress): void {
  if (!process.stderr.isTTY) return;
  const filled = Math.round((BAR_WIDTH * done) / Math.max(total, 1));
  process.stderr.write(
    `\r\x1b[K${"█".repeat(filled).padEnd(BAR_WIDTH, "░")} ${phase} ${done}/${total}`,
  );
}

export function clearProgress(): void {
  if (process.stderr.isTTY) process.stderr.write("\r\x1b[K");
}

export type Row = Record<string, string | number | undefined>;

function cellOf(value: Row[string] = ""): string {
  if (typeof value === "number") return Number.isInteger(value) ? String(value) : value.toFixed(3);
  const characters = [...printable(value)];
  return characters.slice(0, WIDEST_CELL).join("") + (characters.length > WIDEST_CELL ? "…" : "");
}

/** Aligned columns, less those that are empty in every row. */
export function toTable(rows: Row[]): string {
  const names = Object.keys(rows[0] ?? {}).filter((name) => rows.some((row) => cellOf(row[name])));
  const columns = names.map((name) => {
    const cells = [name, ...rows.map((row) => cellOf(row[name]))];
    const width = cells.reduce((widest, cell) => Math.max(widest, stringWidth(cell)), 0);
    const isNumeric = rows.every((row) => typeof row[name] === "number");
    return cells.map((cell) => {
      const padding = " ".repeat(width - stringWidth(cell));
      return isNumeric ? padding + cell : cell + padding;
    });
  });
  if (columns.length === 0) return "No results.\n";
  return columns[0]
    .map(
      (_, line) =>
        `${columns
          .map((cells) => cells[line])
          .join("  ")
          .trimEnd()}\n`,
    )
    .join("");
}
