import MarkdownIt from "markdown-it";
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import { messageOf } from "../../core/errors.js";
import { baseName } from "../sources.js";
import { type Table, invalidFile, isRecord, tableOfRecords, textOf } from "../table.js";
import { readHtml } from "./html.js";

export interface Note {
  path: string;
  text: string;
  syntax: "markdown" | "html" | "text";
}

const FRONT_MATTER = /^\s*(---|\+\+\+)[ \t]*\n((?:[^]*?\n)??)\1[ \t]*(?:\n|$)/;
const ADDRESS = /\b(?:https?:\/\/|www\.)[^\s<>]+/g;

const markdown = new MarkdownIt({ html: true });

/** One row for each file. Its columns are `path`, `title`, `text` and the front matter's fields. */
export function notesTable(notes: readonly Note[]): Table {
  const records = notes.map((note, at) => ({ fields: fieldsOf(note), at }));
  return tableOfRecords(records, {
    file: notes.length === 1 ? notes[0].path : `${notes.length} notes`,
    format: "notes",
    place: (index) => notes[index].path,
    layout: {
      id: "path",
      title: "title",
      text: ["description", "summary", "text"],
      tags: ["tags", "tag", "keywords", "categories"],
      label: "category",
      url: "url",
    },
  });
}

function fieldsOf({ path, text, syntax }: Note): Record<string, unknown> {
  const match = FRONT_MATTER.exec(text);
  const front = match && frontMatter(path, match[1], match[2]);
  const body = front ? text.slice(match[0].length) : text;
  const page =
    syntax === "text"
      ? { text: body, title: "", heading: "" }
      : readHtml(syntax === "html" ? body : markdown.render(withoutExtensions(body, path)));

  const heading = page.heading.trim();
  const title =
    textOf(front?.title) || page.title.trim() || heading || baseName(path).replace(/\.\w+$/, "");
  const prose = `${heading === title ? "" : heading} ${page.text}`;
  const own = { path, title, text: prose.replace(ADDRESS, " ").replace(/\s+/g, " ").trim() };
  return { ...own, ...front, ...own };
}

/** Null for text between two rules that is no list of fields. */
function frontMatter(path: string, fence: string, source: string): Record<string, unknown> | null {
  let value: unknown;
  try {
    // The failsafe schema keeps tags such as 007 and 1.10 as they are written.
    value =
      fence === "+++"
        ? parseToml(source)
        : parseYaml(source, { schema: "failsafe", customTags: ["null"], logLevel: "error" });
  } catch (error) {
    const reason = messageOf(error).split("\n")[0].replace(/:$/, "");
    throw invalidFile(path, `Its front matter cannot be read (${reason}).`, error);
  }
  if (value === null) return {};
  if (!isRecord(value)) return null;
  const fields = isRecord(value.taxonomies) ? { ...value.taxonomies, ...value } : value;
  return Object.fromEntries(Object.entries(fields).map(([key, cell]) => [key.toLowerCase(), cell]));
}

/** Drops what site generators and note apps add to Markdown: imports, shortcodes and wiki targets. */
function withoutExtensions(body: string, path: string): string {
  const text = /\.mdx$/i.test(path) ? body.replace(/^(import|export) .*/gm, "") : body;
  return text
    .replace(/\{[{%][^{}\n]*[}%]\}|!\[\[[^[\]\n]*\]\]/g, " ")
    .replace(/\[\[(?:[^[\]|\n]*\|)?([^[\]|\n]*)\]\]/g, "$1");
}
