// RSS and Atom. WordPress's export is RSS with more fields, which tell posts from drafts and menus.
import { scanMarkup } from "../markup.js";
import { isKeyColumn } from "../survey.js";
import { type FieldRecord, type Table, placeInText, tableOfRecords } from "../table.js";

/** Each column with the elements that can fill it, the best first. */
const ELEMENTS = {
  id: ["guid", "id", "link"],
  title: ["title"],
  text: ["content:encoded", "content", "description", "summary", "media:description"],
  url: ["link"],
  date: ["pubdate", "published", "dc:date", "updated", "wp:post_date_gmt"],
  slug: ["wp:post_name"],
};
const READ = new Set([...Object.values(ELEMENTS).flat(), "wp:status", "wp:post_type"]);
const TAGS = ["category", "dc:subject"];
const SHORTCODE = /\[\/?(caption|gallery|embed|audio|video|playlist)\b[^[\]]*\]/g;

export function feedTable(file: string, xml: string): Table[] {
  const records: FieldRecord[] = [];
  const passedOver = new Map<number, string>();
  let entry: { values: Map<string, string>; tags: string[]; at: number } | undefined;
  let field: { name: string; text: string } | undefined;
  /** Inside Atom's copy of another feed's title and id. */
  let isQuoted = false;

  function finish({ values, tags, at }: NonNullable<typeof entry>): void {
    const [status = "publish", type = "post"] = [
      values.get("wp:status"),
      values.get("wp:post_type"),
    ];
    if (!/^(post|page|product)$/.test(type))
      return void passedOver.set(at, "Left out: not a post, a page or a product.");
    if (status !== "publish") return void passedOver.set(at, "Left out: not published.");
    const cells = Object.entries(ELEMENTS).flatMap(([column, names]): [string, string][] => {
      const value = names.map((name) => values.get(name)).find(Boolean);
      return value ? [[column, value.replace(SHORTCODE, " ")]] : [];
    });
    records.push({ fields: { title: "", ...Object.fromEntries(cells), tags }, at });
  }

  scanMarkup(
    xml,
    {
      open(name, attributes, at) {
        // Atom may hold XHTML as elements, which are kept as tags for the reader of cells.
        if (field) field.text += `<${name}>`;
        else if (name === "item" || name === "entry") entry = { values: new Map(), tags: [], at };
        else if (name === "source") isQuoted = true;
        else if (entry && !isQuoted && (READ.has(name) || TAGS.includes(name))) {
          const isAddress =
            name === "link" && (attributes.get("rel") ?? "alternate") === "alternate";
          field = { name, text: attributes.get(isAddress ? "href" : "term") ?? "" };
        }
      },
      text(text) {
        if (field) field.text += text;
      },
      close(name) {
        if (entry && (name === "item" || name === "entry")) {
          finish(entry);
          entry = field = undefined;
        } else if (name === field?.name) {
          const text = field.text.trim();
          if (TAGS.includes(name)) entry?.tags.push(text);
          else if (text && !entry?.values.has(name)) entry?.values.set(name, text);
          field = undefined;
        } else if (field) field.text += `</${name}>`;
        else if (name === "source") isQuoted = false;
      },
    },
    true,
  );
  if (entry) passedOver.set(entry.at, "Left out: an entry that is cut short.");
  if (records.length === 0) return [];

  const format = xml.includes("<wp:wxr_version>") ? "wordpress" : "feed";
  const table = tableOfRecords(records, {
    file,
    format,
    place: placeInText(file, xml),
    passedOver,
  });
  const id = ["id", "url"].find((name) => isKeyColumn([table], name));
  return [
    {
      ...table,
      layout: { id, title: "title", text: ["text"], tags: ["tags"], url: "url", time: "date" },
    },
  ];
}
