/** Printed as Markdown, ready for the docs. Numbers keep three significant digits. */
export interface Table {
  title: string;
  rows: Record<string, string | number>[];
}

export interface Settings {
  /** How many times a timing is repeated for its median. */
  rounds: number;
  /** Leaves out Chromium and second threads, which only the clock can time: for a busy machine. */
  cpuOnly?: boolean;
  /** Leaves release 1 out of the rows of whole calls. */
  alone?: boolean;
}

/** One thing that `npm run bench -- NAME` measures. A file of bench/rows exports a list as `rows`. */
export interface Row {
  /** Such as "topics/lda-speed". Any prefix selects it. */
  name: string;
  run(options: Settings): Promise<Table | Table[]>;
}

function cell(value: string | number | undefined): string {
  if (typeof value !== "number") return value ?? "";
  if (Number.isInteger(value) || Math.abs(value) >= 100)
    return Math.round(value).toLocaleString("en");
  return value.toPrecision(3);
}

export function toMarkdown({ title, rows }: Table): string {
  const columns = [...new Set(rows.flatMap((row) => Object.keys(row)))];
  const cells = [columns, ...rows.map((row) => columns.map((column) => cell(row[column])))];
  const widths = columns.map((_, i) => Math.max(3, ...cells.map((line) => line[i].length)));
  cells.splice(
    1,
    0,
    widths.map((width) => "-".repeat(width)),
  );
  const lines = cells.map(
    (line) => `| ${line.map((text, i) => text.padEnd(widths[i])).join(" | ")} |`,
  );
  return `### ${title}\n\n${lines.join("\n")}\n`;
}
