import { baseName } from "../input-file.js";
import { readHtml } from "../markup.js";
import { type Table, tableOfRecords, textOf } from "../table.js";
import { splitFrontMatter } from "./front-matter.js";
import { markdownToHtml } from "./markdown.js";

export interface Note {
  path: string;
  text: string;
  syntax: "markdown" | "html" | "text";
}

export interface ReadNote {
  /** `path`, `title`, `text`, `slug` and the front matter's fields. */
  fields: Record<string, unknown> & { path: string };
  isDraft: boolean;
  remark?: string;
}

const ADDRESS = /\b(?:https?:\/\/|www\.)[^\s<>]+/g;
/** As in Obsidian: letters, digits, _, - and /, but not digits alone. */
const HASHTAG = /(?<=^|\s)#([\p{L}\p{M}\p{N}_/-]+)/gu;
const NUMBER_OR_COLOUR = /^([\d/-]+|(?=.*\d)([\da-f]{3}){1,2}|(fff){1,2})$/i;
/** Jekyll's name for a post. */
const DATED_NAME = /^(\d{4}-\d\d?-\d\d?)(?:[-_ ](.+))?$/;
const DATES = ["date", "pubdate", "publishdate", "publishedat", "created", "published"];

const isOn = (value: unknown) => /^(true|yes)$/i.test(textOf(value));
const isOff = (value: unknown) => /^(false|no)$/i.test(textOf(value));

/** Text is split at commas if it has any, and else, as in Jekyll, at spaces. */
function listOf(value: unknown): unknown[] {
  if (typeof value !== "string") return [value ?? []].flat();
  return value.split(/[,;|、]/.test(value) ? /[,;|、]/ : /\s+/);
}

export function readNote({ path, text, syntax }: Note): ReadNote {
  const { fields: front, body, remark } = splitFrontMatter(path, text);
  const page =
    syntax === "text"
      ? { text: body, title: "", heading: "" }
      : readHtml(syntax === "html" ? body : markdownToHtml(body, /\.mdx$/i.test(path)));

  const name = baseName(path).replace(/\.\w+$/, "");
  const title = textOf(front.title) || page.title || page.heading || name;
  const prose = `${page.heading === title ? "" : page.heading} ${page.text}`.replace(ADDRESS, " ");
  const inline = syntax === "markdown" ? Array.from(prose.matchAll(HASHTAG), ([, tag]) => tag) : [];
  const listed = listOf(front.tags).map((tag) =>
    typeof tag === "string" ? tag.trim().replace(/^#/, "") : tag,
  );
  // A page that is a folder's index has the folder's name.
  const stem = /^_?index$/.test(name) ? (path.split("/").at(-2) ?? name) : name;
  const dated = DATED_NAME.exec(stem);
  const date = DATES.map((key) => front[key]).find(
    (value) => value && !isOn(value) && !isOff(value),
  );

  const own = {
    path,
    title,
    text: prose.replace(/\s+/g, " ").trim(),
    slug: textOf(front.slug) || dated?.[2] || stem,
    tags: [...new Set([...listed, ...inline.filter((tag) => !NUMBER_OR_COLOUR.test(tag))])],
  };
  const optional = Object.entries({
    date: date ?? dated?.[1],
    url: front.url ?? front.permalink,
    categories: front.categories && listOf(front.categories),
  }).filter(([, value]) => value);
  return {
    fields: { ...own, ...front, ...own, ...Object.fromEntries(optional) },
    isDraft: isOn(front.draft) || isOff(front.published) || isOff(front.publish),
    remark,
  };
}

/** One row for each file. */
export function notesTable(notes: readonly ReadNote[]): Table {
  const records = notes.map(({ fields }, at) => ({ fields, at }));
  return tableOfRecords(records, {
    file: notes.length === 1 ? notes[0].fields.path : `${notes.length} notes`,
    format: "notes",
    place: (index) => ({ file: notes[index].fields.path }),
    isPlain: true,
    layout: {
      id: "path",
      title: "title",
      text: ["description", "summary", "text"],
      tags: ["tags", "tag", "keywords", "categories"],
      label: "category",
      url: "url",
      time: "date",
      group: "series",
    },
  });
}
