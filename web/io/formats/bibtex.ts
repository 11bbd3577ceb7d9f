import { invalidFile } from "../problems.js";
import { type FieldRecord, type Table, placeInText } from "../table.js";
import { latexToText } from "./latex.js";
import { referencesTable } from "./references.js";

/** Fields that hold an address, in which `~`, `_` and `--` mean themselves. */
const VERBATIM = new Set(["url", "doi", "file", "eprint"]);

/** Macros that are built from macros double in length with each line. */
const LONGEST_MACRO = 2000;

export function bibtexTable(file: string, text: string): Table {
  return referencesTable(
    file,
    text,
    "bibtex",
    new BibtexParser(file, text).entries(),
    "@article{key,",
  );
}

/**
 * One pass, with no backtracking and no recursion, so that no file can stall it. The parsers on npm
 * refuse or drop the field names with spaces and brackets that Web of Science and Scopus write.
 */
class BibtexParser {
  #at = 0;
  readonly #macros = new Map<string, string>();

  constructor(
    readonly file: string,
    readonly text: string,
  ) {}

  entries(): FieldRecord[] {
    const records: FieldRecord[] = [];
    // Whatever is between entries is a comment, and so is an entry on a line that starts with %.
    const start = /^[ \t]*%.*|@([a-z]+)\s*([{(])/gim;
    for (let match; (match = start.exec(this.text)); start.lastIndex = this.#at) {
      this.#at = start.lastIndex;
      if (match[1] === undefined) continue;
      const type = match[1].toLowerCase();
      const close = match[2] === "{" ? "}" : ")";
      if (type === "comment" || type === "preamble") {
        this.#until(close);
      } else if (type === "string") {
        for (const [name, value] of this.#fields(close)) {
          this.#macros.set(name, value.slice(0, LONGEST_MACRO));
        }
      } else {
        const key = this.#read(close === "}" ? /[^,}\n]*/y : /[^,)\n]*/y).trim();
        const fields = this.#fields(close).map(([name, value]): [string, string] => [
          name,
          VERBATIM.has(name) ? value : latexToText(value),
        ]);
        records.push({ fields: { ...Object.fromEntries(fields), key }, at: match.index });
      }
    }
    return records;
  }

  #fields(close: string): [string, string][] {
    const fields: [string, string][] = [];
    for (;;) {
      while (this.#accept(","));
      if (this.#accept(close)) return fields;
      const name = this.#read(close === "}" ? /[^\n"#%,={}@]*/y : /[^\n"#%,={}@)]*/y)
        .trim()
        .toLowerCase();
      if (!name) this.#fail(`Expected a field or the "${close}" that ends the entry.`);
      if (!this.#accept("=")) this.#fail(`Expected "=" after the field "${name.slice(0, 40)}".`);
      let value = this.#valuePart();
      while (this.#accept("#")) value += this.#valuePart();
      fields.push([name, value]);
    }
  }

  #valuePart(): string {
    if (this.#accept("{")) return this.#until("}");
    if (this.#accept('"')) return this.#until('"');
    const name = this.#name();
    if (!name) this.#fail("Expected a value in braces or quotes.");
    return this.#macros.get(name.toLowerCase()) ?? name;
  }

  /** The text up to the first `close` outside braces. */
  #until(close: string): string {
    const start = this.#at;
    for (let i = start, depth = 0; i < this.text.length; i++) {
      const character = this.text[i];
      if (character === close && depth === 0) {
        this.#at = i + 1;
        return this.text.slice(start, i);
      }
      if (character === "\\") i++;
      else if (character === "{") depth++;
      else if (character === "}") depth--;
    }
    return this.#fail("A brace or quote that opens here is never closed.");
  }

  #name(): string {
    return this.#read(/[^\s"#%(),={}@]*/y);
  }

  #accept(character: string): boolean {
    this.#skipSpace();
    const found = this.text[this.#at] === character;
    if (found) this.#at++;
    return found;
  }

  #read(pattern: RegExp): string {
    this.#skipSpace();
    return this.#match(pattern);
  }

  #skipSpace(): void {
    while (this.#match(/\s+|%.*/y));
  }

  #match(pattern: RegExp): string {
    pattern.lastIndex = this.#at;
    const found = pattern.exec(this.text)?.[0] ?? "";
    this.#at += found.length;
    return found;
  }

  #fail(problem: string): never {
    throw invalidFile(placeInText(this.file, this.text)(this.#at), problem);
  }
}
