// Markdown as site generators and note apps extend it.
import MarkdownIt from "markdown-it";

const markdown = new MarkdownIt({ html: true });
/** In MDX, indented text is the content of a component, never code. */
const mdx = new MarkdownIt({ html: true }).disable("code");

/** The parser takes hundreds of bytes for each character at worst, so it gets this many at a time. */
const PIECE_LENGTH = 200_000;

/** The marks around code, comments and formulas. */
const NOT_PROSE: [RegExp, RegExp][] = [
  ...["highlight", "codeblock", "comment"].map((name): [RegExp, RegExp] => [
    new RegExp(`\\{%-?\\s*${name}\\b`, "g"),
    new RegExp(`\\{%-?\\s*end${name}\\s*-?%\\}`, "g"),
  ]),
  [/\{\{[<%]\s*highlight\b/g, /\{\{[<%]\s*\/\s*highlight\s*[>%]\}\}/g],
  [/\{\/\*/g, /\*\/\}/g],
  [/(?<=^|\s)%%(?![a-z]+\n)/g, /%%/g],
  [/^\$\$/gm, /\$\$/g],
];
const TEMPLATE_TAG = /\{[{%][^{}]{0,2000}[}%]\}|\{:[^{}\n]*\}|\{#[\w-]+\}/g;
const EMBED_OR_CALLOUT = /!\[\[[^[\]\n]*\]\]|(?<=>\s?)\[!\w+\][+-]?|^:::+\w*/gm;
const WIKI_LINK = /\[\[(?:[^[\]|\n]*\|)?([^[\]|\n]*)\]\]/g;
const MODULE_LINES = /^(?:import|export) .*(?:\n.+){0,200}/gm;
/** A component's tag, whose attributes may hold a ">" in braces or quotes. */
const COMPONENT =
  /<\/?[A-Z][\w.]*(?:[^<>{}"]|"[^"]{0,2000}"|\{(?:[^{}]|\{[^{}]{0,2000}\}){0,2000}\}){0,2000}>/g;

function withoutSpans(text: string, [opening, closing]: [RegExp, RegExp]): string {
  let [kept, from] = ["", 0];
  for (;;) {
    opening.lastIndex = from;
    const start = opening.exec(text);
    closing.lastIndex = opening.lastIndex;
    if (!start || !closing.test(text)) return kept + text.slice(from);
    kept += `${text.slice(from, start.index)} `;
    from = closing.lastIndex;
  }
}

export function markdownToHtml(source: string, isMdx: boolean): string {
  const bare = isMdx ? source.replace(MODULE_LINES, "").replace(COMPONENT, " ") : source;
  const text = NOT_PROSE.reduce(withoutSpans, bare)
    .replace(TEMPLATE_TAG, " ")
    .replace(EMBED_OR_CALLOUT, " ")
    .replace(WIKI_LINK, (_, shown: string) => shown.replaceAll("#", " "))
    .replace(/\(data:[^()\s]*\)/g, "()")
    // An escaped # starts no tag.
    .replace(/(?<=\s)\\#/g, "");
  let html = "";
  for (let start = 0, end; start < text.length; start = end) {
    const piece = text.slice(start, start + PIECE_LENGTH);
    const gap = piece.length < PIECE_LENGTH ? -1 : piece.lastIndexOf("\n\n");
    end = start + (gap > PIECE_LENGTH / 2 ? gap : piece.length);
    html += (isMdx ? mdx : markdown).render(text.slice(start, end));
  }
  return html;
}
