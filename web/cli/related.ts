// The `related` command: each page's neighbours, for a static site.
import type { Command } from "commander";
import { type SimilarOptions, trainRecommender } from "shelfwise";
import type { FileDocument } from "shelfwise/io";
import {
  type Flags,
  READ_FLAGS,
  RUN_FLAGS,
  TEXT_FLAGS,
  type Values,
  addFlags,
  pick,
  runOptions,
  textOption,
} from "./flags.js";
import { documentsIn } from "./inputs.js";
import { addOutput, deliver } from "./outputs.js";

const LIST_FLAGS: Flags = {
  count: "the most neighbours of a page (default: 5)",
  diversity: "from 0 to 1: passes over near copies of the pages already listed",
};
const USUAL_COUNT = 5;
/** Few enough lists for one call, however long each is. */
const PAGES_AT_ONCE = 1000;
/** The terminal shows this many pages of a site whose lists go to a file. */
const PAGES_SHOWN = 10;
const PAGE = /\.(md|mdx|markdown|txt|html?)$/i;

/** The page's own address, or the one that most generators give its path. */
export function addressOf({ id, url, fields }: FileDocument, base: string): string | undefined {
  // The site will make it a link, so it must not be a script.
  if (url && /^(https?:\/\/|[^:]*([/?#]|$))/i.test(url)) return url;
  if (typeof id !== "string" || !PAGE.test(id)) return undefined;
  const parts = id.split("/");
  const name = parts.pop() ?? "";
  const slug = fields?.slug === undefined ? "" : String(fields.slug);
  const isIndex = /^_?index\.\w+$/i.test(name);
  const isHtml = /\.html?$/i.test(name) && !isIndex;
  if (slug && isIndex) parts.pop();
  if (isHtml) parts.push(name);
  else if (slug || !isIndex) parts.push(...(slug || name.replace(PAGE, "")).split("/"));
  const path = parts.filter(Boolean).map((part) => `/${encodeURIComponent(part)}`);
  return base.replace(/\/+$/, "") + path.join("") + (isHtml ? "" : "/");
}

export function addRelated(program: Command): void {
  const command = program
    .command("related")
    .description("lists each page's nearest pages, with their titles and addresses")
    .argument("<files...>", "a site's folder, or any files with documents")
    .option("--base <address>", "goes before the addresses that are made from paths", "");
  addFlags(addOutput(command, "a .json or .csv file for the lists"), {
    Lists: { ...LIST_FLAGS, ...RUN_FLAGS },
    Text: TEXT_FLAGS,
    Files: READ_FLAGS,
  }).action(async (paths: string[], values: Values) => {
    const items = await documentsIn(paths, values);
    const model = await trainRecommender(
      { items },
      { ...textOption(values), ...runOptions(values) },
    );
    const pages = new Map(
      items.map((item) => [
        item.id,
        { title: item.title, url: addressOf(item, String(values.base)) },
      ]),
    );
    const options = { count: USUAL_COUNT, ...pick<SimilarOptions>(values, LIST_FLAGS) };
    const ids = [...pages.keys()];
    const lists = [];
    for (let first = 0; first < ids.length; first += PAGES_AT_ONCE) {
      lists.push(...(await model.similarMany(ids.slice(first, first + PAGES_AT_ONCE), options)));
    }
    const entries = lists.map((list, at) => {
      const related = list
        .map(({ item, score }) => ({
          id: item,
          ...pages.get(item),
          score: Number(score.toFixed(3)),
        }))
        .filter(({ score }) => score > 0);
      return [ids[at], { ...pages.get(ids[at]), related }] as const;
    });
    const rowsOf = (some: typeof entries) =>
      some.flatMap(([page, { related }]) =>
        related.map(({ id, title, url, score }) => ({
          page: String(page),
          related: String(id),
          title,
          url,
          score,
        })),
      );
    await deliver(values, {
      json: Object.fromEntries(entries),
      table: rowsOf(values.output ? entries.slice(0, PAGES_SHOWN) : entries),
      csv: rowsOf(entries),
      warnings: model.report.warnings,
    });
  });
}
