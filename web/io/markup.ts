// The one place where HTML and XML are read, and markup is stripped.
import { Tokenizer } from "htmlparser2";

export interface MarkupHandlers {
  open(name: string, attributes: Map<string, string>, at: number): void;
  text(text: string): void;
  close(name: string): void;
}

/** Reports tags as they stand. It keeps no tree, so its time does not grow with their nesting. */
export function scanMarkup(source: string, handlers: MarkupHandlers, xmlMode = false): void {
  let [name, at, key, value] = ["", 0, "", ""];
  let attributes = new Map<string, string>();
  const nameAt = (start: number, end: number) => source.slice(start, end).toLowerCase();
  const ignore = () => undefined;
  const tokenizer = new Tokenizer(
    { xmlMode, recognizeSelfClosing: true },
    {
      onopentagname: (start, end) =>
        ([name, at, attributes] = [nameAt(start, end), start, new Map<string, string>()]),
      onattribname: (start, end) => ([key, value] = [nameAt(start, end), ""]),
      onattribdata: (start, end) => (value += source.slice(start, end)),
      onattribentity: (code) => (value += String.fromCodePoint(code)),
      onattribend: () => attributes.set(key, value),
      onopentagend: () => handlers.open(name, attributes, at),
      onselfclosingtag() {
        handlers.open(name, attributes, at);
        handlers.close(name);
      },
      onclosetag: (start, end) => handlers.close(nameAt(start, end)),
      ontext: (start, end) => handlers.text(source.slice(start, end)),
      ontextentity: (code) => handlers.text(String.fromCodePoint(code)),
      oncdata: (start, end, offset) => xmlMode && handlers.text(source.slice(start, end - offset)),
      oncomment: ignore,
      ondeclaration: ignore,
      onprocessinginstruction: ignore,
      onend: ignore,
    },
  );
  tokenizer.write(source);
  tokenizer.end();
}

const NOT_PROSE = new Set(["pre", "code", "script", "style", "svg", "template", "nav", "title"]);
const INLINE = new Set("a abbr b del em font i mark s small span strong sub sup u".split(" "));

const squeezed = (text: string) => text.replace(/\s+/g, " ").trim();

/** The prose of a page less its code, its title, and its first top heading. */
export function readHtml(html: string, { keepsCode = false } = {}) {
  const found = { text: "", title: "", heading: "" };
  let [hidden, depth] = ["", 0];
  let capturing: "title" | "heading" | undefined;
  scanMarkup(html, {
    open(name) {
      if (name === "title" && !found.title && !hidden) capturing = "title";
      if (name === "h1" && !found.heading && !hidden) capturing = "heading";
      if (!hidden && NOT_PROSE.has(name) && !(keepsCode && name === "code")) hidden = name;
      if (name === hidden) depth++;
      if (!INLINE.has(name)) found.text += " ";
    },
    text(text) {
      if (capturing) found[capturing] += text;
      else if (!hidden) found.text += text;
    },
    close(name) {
      if (name === "title" || name === "h1" || name === "p") capturing = undefined;
      // Code that is never closed ends with its paragraph.
      const endsCode = hidden === "code" && (name === "p" || name === "li");
      if (endsCode || (name === hidden && --depth === 0)) [hidden, depth] = ["", 0];
      if (!INLINE.has(name)) found.text += " ";
    },
  });
  return {
    text: squeezed(found.text),
    title: squeezed(found.title),
    heading: squeezed(found.heading),
  };
}

/** A closing tag, or one that needs none. "List<T>" and "how to centre a <div>" are plain text. */
const HTML =
  /<\/[a-z][\w:-]*\s*>|<(?:br|hr) ?\/?>|<(?:img|a|p|div|span) [\w-]+=|^<(?:p|ul|ol|li|div|!--)\W/i;
const ENTITY = /&(?:[a-z][a-z\d]{1,30}|#\d+|#x[\da-f]+);/gi;

/** A cell's text, less any tags, and with its entities read. Plain text comes back as it is. */
export function withoutMarkup(cell: string, options?: { keepsCode: boolean }): string {
  if (cell.includes("<") && HTML.test(cell)) {
    const { heading, text } = readHtml(cell, options);
    return `${heading} ${text}`.trim();
  }
  if (!cell.includes("&")) return cell;
  return cell.replace(ENTITY, (entity) => readHtml(entity).text || " ");
}
