import { parse as parseToml } from "smol-toml";
import { Lexer, Parser, parse as parseYaml } from "yaml";
import { messageOf } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { isRecord } from "../../core/lists.js";
import { checkSize } from "../limits.js";

type Fields = Record<string, unknown>;

export interface FrontMatter {
  /** With their names in lower case. */
  fields: Fields;
  body: string;
  /** What was odd about it. */
  remark?: string;
}

const OPENING = /^\s*(---|\+\+\+)[ \t]*\n/;

/** Splits off YAML, TOML or JSON. If it is not valid as a whole, each field is read by itself. */
export function splitFrontMatter(path: string, text: string): FrontMatter {
  const found = fenced(text) ?? braced(text);
  if (!found) return { fields: {}, body: text };
  const { source, body, parse } = found;
  const startsWithField = /^\s*[^\s:=#][^\n:=]{0,80}[:=]/.test(source);
  if (startsWithField) checkSize("frontMatter", source.length, path);
  let value: unknown;
  let remark: string | undefined;
  try {
    checkSize("frontMatter", source.length, path);
    value = parse(source) ?? {};
    if (/^[\w-]+: *\{\{/m.test(source))
      remark = "Its front matter has a template's {{…}} for a value.";
  } catch (error) {
    const reason = messageOf(error).split("\n")[0].replace(/:$/, "");
    remark = `Its front matter is not valid (${reason}), so each field was read by itself.`;
    value = startsWithField ? fieldByField(source, parse) : undefined;
  }
  // Text between two rules need be no list of fields.
  if (!isRecord(value)) return { fields: {}, body: text };
  // Zola keeps tags under taxonomies, and Hugo a site's own fields under params.
  const inner = [value.taxonomies, value.params].filter(isRecord);
  const entries = [...inner, value].flatMap((fields) => Object.entries(fields));
  return {
    fields: Object.fromEntries(entries.map(([key, cell]) => [key.toLowerCase(), cell])),
    body,
    remark,
  };
}

function fenced(text: string) {
  const opening = OPENING.exec(text);
  if (!opening) return undefined;
  const isToml = opening[1] === "+++";
  const rest = text.slice(opening[0].length);
  const closing = (isToml ? /^\+\+\+[ \t]*$/m : /^(---|\.\.\.)[ \t]*$/m).exec(rest);
  if (!closing) return undefined;
  const body = rest.slice(closing.index + closing[0].length);
  return { source: rest.slice(0, closing.index), body, parse: isToml ? parseToml : yamlOf };
}

/** Building the value recurses, and V8 can abort where the stack runs out inside a regular expression. */
function refuseDeepYaml(source: string): void {
  if (source.length <= LIMITS.nesting) return;
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(source)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > LIMITS.nesting)
      throw new Error(`it nests more than ${LIMITS.nesting} deep`);
  }
}

function yamlOf(source: string): unknown {
  refuseDeepYaml(source);
  // To YAML "tags: #bread" is a comment, but its writer meant a tag.
  const quoted = source.replace(/^(tags?:[ \t]+)(#[^\s#'][^'\n]*)$/gim, "$1'$2'");
  // The failsafe schema keeps tags such as 007 and 1.10 as they are written.
  return parseYaml(quoted, { schema: "failsafe", customTags: ["null"], logLevel: "error" });
}

/** Hugo's JSON front matter is the object that the file starts with. */
function braced(text: string) {
  if (!/^\s*\{\s*"/.test(text)) return undefined;
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/"(?:[^"\\\n]+|\\.){0,10000}"?|[{}]/g)) {
    if (token === "{") depth++;
    if (token !== "}" || --depth > 0) continue;
    const parse = (source: string): unknown =>
      JSON.parse(source.startsWith("{") ? source : `{${source.replace(/,\s*$/, "")}}`);
    return { source: text.slice(0, index + 1).trim(), body: text.slice(index + 1), parse };
  }
  return undefined;
}

/** The last of a repeated field counts, and a value that cannot be parsed is taken as it is written. */
function fieldByField(source: string, parse: (source: string) => unknown): Fields {
  const entries = source
    .split(/\n(?=[^\s\]#-]|\s+"[^"\n]*":)/)
    .flatMap((entry): [string, unknown][] => {
      try {
        const value = parse(entry);
        return isRecord(value) ? Object.entries(value) : [];
      } catch {
        const match = /^([\w-]+)\s*[:=]([^]*)/.exec(entry);
        return match ? [[match[1], match[2].replace(/^\s*[["']|[\]"']\s*$/g, "").trim()]] : [];
      }
    });
  return Object.fromEntries(entries);
}
