import { scanMarkup } from "../markup.js";
import { type Table, placeInText, tableOfRecords } from "../table.js";

interface Bookmark {
  fields: { url: string; title: string; description: string; folders: string[]; tags: string[] };
  at: number;
}

/** Folders further down than this are left out of a bookmark's tags. */
const DEEPEST_FOLDER = 20;

/** The Netscape format that every browser exports. A page in several folders is one row. */
export function bookmarksTable(file: string, html: string): Table {
  const bookmarks = new Map<string, Bookmark>();
  const passedOver = new Map<number, string>();
  const folders: string[] = [];
  let heading = "";
  let last: Bookmark["fields"] | undefined;
  let append: ((text: string) => void) | undefined;

  function addBookmark(url: string, tags: string, at: number): void {
    const known = bookmarks.get(url)?.fields;
    const fields = known ?? { url, title: "", description: "", folders: [], tags: [] };
    fields.folders.push(...folders.slice(0, DEEPEST_FOLDER));
    for (const tag of tags.split(",")) fields.tags.push(tag);
    if (known) return;
    bookmarks.set(url, { fields, at });
    last = fields;
    append = (text) => (fields.title += text);
  }

  scanMarkup(html, {
    open(name, attributes, at) {
      const address = attributes.get("href") ?? "";
      const described = last;
      append = last = undefined;
      if (name === "dd" && described) {
        append = (text) => (described.description += text);
      } else if (name === "h3") {
        heading = "";
        // The browser's own folders, such as its toolbar, say nothing of the pages in them.
        const isBuiltIn = [...attributes.keys()].some((key) => key.endsWith("_folder"));
        if (!isBuiltIn) append = (text) => (heading += text);
      } else if (name === "dl") {
        folders.push(heading);
        heading = "";
      } else if (name === "a" && /^(place:|javascript:|$)/i.test(address)) {
        passedOver.set(at, "Left out: a script or a saved search, not a page.");
      } else if (name === "a") {
        addBookmark(address, attributes.get("tags") ?? "", at);
      }
    },
    text: (text) => append?.(text),
    close(name) {
      append = undefined;
      if (name === "dl") folders.pop();
    },
  });

  for (const { fields } of bookmarks.values()) {
    fields.folders = [...new Set(fields.folders)].filter(Boolean);
    fields.tags = [...new Set(fields.tags)].filter(Boolean);
  }
  return tableOfRecords([...bookmarks.values()], {
    file,
    format: "bookmarks",
    isPlain: true,
    passedOver,
    place: placeInText(file, html),
    layout: {
      id: "url",
      title: "title",
      text: ["description"],
      tags: ["folders", "tags"],
      url: "url",
    },
  });
}
