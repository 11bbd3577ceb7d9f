// The readers speak of their options. The page says the same of its controls, from an error's fields.
import type { Columns, FileFacts, FilePreview, LeftOut } from "shelfwise/io";
import { counted } from "../shared/format.js";
import { messageOf } from "../state/job.js";

export const ROLES = {
  id: "Id",
  title: "Title",
  text: "Text",
  tags: "Tags",
  label: "Known class",
  time: "Time",
  user: "Reader",
  item: "Item",
  rating: "Rating",
  weight: "Weight",
  event: "Event",
} satisfies { [Role in keyof Columns]: string };

export const CONTROLS = {
  encoding: "Encoding",
  decimal: "Decimal mark",
  dateOrder: "Dates",
  events: "Events",
};

const MOST_SKIPPED = 5;

function adviceOf({ option, role, line, entry }: FileFacts): string | undefined {
  if (option === "encoding")
    return `It is not text in this encoding. Choose another under “${CONTROLS.encoding}”.`;
  if (option === "decimal")
    return `A number such as 1,234 can be read in two ways. Choose under “${CONTROLS.decimal}”.`;
  if (option === "dateOrder")
    return `A date could start with the day or the month. Choose under “${CONTROLS.dateOrder}”.`;
  if (option === "events")
    return `Say how much each kind of row counts under “${CONTROLS.events}”.`;
  if (option !== "columns") return undefined;
  const control = `“${ROLES[role as keyof typeof ROLES] ?? ROLES.text}”`;
  if (!line && !entry) {
    const wanted = role === "id" ? "holds the log's items" : "was recognised";
    return `No column ${wanted}. Choose one under ${control}.`;
  }
  const fault = role === "id" ? "Its id is repeated, or is no id" : "A value cannot be read";
  return `${fault}. Under ${control}, choose another column, or “none”.`;
}

export function problemOf(error: unknown): string {
  const facts = error as FileFacts;
  const { file, line, entry } = facts;
  const place = [file, line && `line ${line}`, entry && `entry ${entry}`].filter(Boolean);
  const advice = adviceOf(facts);
  return advice ? `${place.join(", ")}: ${advice}` : messageOf(error);
}

/** What the readers leave out. Whole files come first. */
export function remarksOf({ tables, leftOut, skipped }: FilePreview): string[] {
  const isUnread = ({ file }: LeftOut) =>
    Number(tables.some((table) => table.file === file && !table.documents && !table.interactions));
  const remarks = leftOut
    .toSorted((a, b) => isUnread(b) - isUnread(a))
    .map(({ file, rows, reason, option, problem }) => {
      const size = rows > 1 ? ` (${counted(rows, "row")})` : "";
      const control = CONTROLS[option as keyof typeof CONTROLS];
      return `${file}${size}: ${control ? `${problem} Change that under “${control}”.` : reason}`;
    });
  if (skipped.length === 0) return remarks;
  const more = skipped.length > MOST_SKIPPED ? ` and ${skipped.length - MOST_SKIPPED} more` : "";
  return [...remarks, `Not read: ${skipped.slice(0, MOST_SKIPPED).join(", ")}${more}.`];
}
