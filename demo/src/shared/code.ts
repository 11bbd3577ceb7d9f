// Pieces of the programs that repeat each view.
import { BUILT_IN } from "../library/built-in.js";
import type { Library } from "../state/library.js";

/** A value as JavaScript. */
export function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const entries = Object.entries(value)
    .filter(([, each]) => each !== undefined)
    .map(([key, each]) => `${/^([a-z]\w*|\d)$/i.test(key) ? key : literal(key)}: ${literal(each)}`);
  return entries.length > 0 ? `{ ${entries.join(", ")} }` : "{}";
}

/** A call's last argument, where there is anything in it. */
export const optional = (options: object) =>
  literal(options) === "{}" ? "" : `, ${literal(options)}`;

/** Lines as a program. Those that are not text are left out. */
export const program = (...lines: (string | false | undefined)[]) =>
  lines.filter((line) => typeof line === "string").join("\n");

/** The lines that read the library, as the page read it, into `documents` and `interactions`. */
export function readingCode(
  { source }: Library,
  needs: { documents?: boolean; interactions?: boolean },
): string {
  const names = (["documents", "interactions"] as const).filter((name) => needs[name]);
  if (!source) {
    return program(
      'import { readFile } from "node:fs/promises";\n',
      `const { ${names.join(", ")} } = JSON.parse(await readFile(${literal(BUILT_IN.file)}, "utf8"));`,
    );
  }
  const readers = { documents: "readDocuments", interactions: "readInteractions" };
  const paths = source.folder ?? [...new Set(source.files.map(({ name }) => name.split("/")[0]))];
  return program(
    `import { ${names.map((name) => readers[name]).join(", ")} } from "shelfwise/io";\n`,
    `const files = ${literal(paths)}; // In a page: input.files`,
    ...names.map(
      (name) => `const ${name} = await ${readers[name]}(files${optional(source.options)});`,
    ),
  );
}
