// docs/api.md is both the reference and the report that guards the public API. The type checker
// writes it, since the options of a method are inferred from its schema and have no declaration.
import { readFileSync, writeFileSync } from "node:fs";
import { join, normalize } from "node:path";
import * as prettier from "prettier";
import ts from "typescript";
import { ROOT, SetupError } from "./shell.js";

const PAGE = join(ROOT, "docs/api.md");
const ENTRIES = ["", "/evaluate", "/io", "/profile", "/rank"].map((path) => ({
  name: `shelfwise${path}`,
  file: join(ROOT, `web${path}/index.ts`),
}));
const IN_FULL =
  ts.TypeFormatFlags.NoTruncation | ts.TypeFormatFlags.UseAliasDefinedOutsideCurrentScope;

const { config } = ts.readConfigFile(join(ROOT, "tsconfig.json"), ts.sys.readFile);
const { options, fileNames } = ts.parseJsonConfigFileContent(config, ts.sys, ROOT);
const sources = fileNames.filter((file) => normalize(file).startsWith(join(ROOT, "web")));
const program = ts.createProgram(sources, options);
const checker = program.getTypeChecker();

/** @param {string} text */
const oneLine = (text) =>
  text
    .replace(/\/\*\*[^]*?\*\//g, "")
    .replace(/\s+/g, " ")
    .trim();
/** @param {string} text */
const code = (text) => `\`${oneLine(text)}\``;

/** @param {ts.Symbol} symbol */
function commentOf(symbol) {
  const text = ts.displayPartsToString(symbol.getDocumentationComment(checker));
  return text.replace(/\{@link ([^}]*?)\s*\}/g, "`$1`");
}

/** @param {ts.Type} type */
const textOf = (type, flags = IN_FULL) =>
  checker.typeToString(type, undefined, flags).replaceAll(" | undefined", "");

/** @param {ts.Symbol} member */
function isPublic({ name, valueDeclaration: node }) {
  if (!node) return true;
  const hidden = ts.ModifierFlags.Private | ts.ModifierFlags.Protected;
  return (
    !name.startsWith("#") &&
    !name.startsWith("__#") &&
    !(ts.getCombinedModifierFlags(node) & hidden) &&
    !ts.getJSDocTags(node).some(({ tagName }) => tagName.text === "internal") &&
    !program.isSourceFileDefaultLibrary(node.getSourceFile())
  );
}

/** @param {ts.Symbol} symbol @returns {string[]} */
function signaturesOf(symbol) {
  const name = checker.symbolToString(symbol);
  const type = checker.getTypeOfSymbol(symbol);
  if (symbol.flags & (ts.SymbolFlags.Function | ts.SymbolFlags.Method)) {
    return type
      .getCallSignatures()
      .map((call) => name + checker.signatureToString(call, undefined, IN_FULL))
      .map((text) => text.replace(/ \| undefined(?=[,)])/g, ""));
  }
  const mark = symbol.flags & ts.SymbolFlags.Optional ? "?" : "";
  return [`${name}${mark}: ${textOf(type)}`];
}

/** @param {ts.Symbol[]} members */
function listOf(members) {
  return members
    .filter(isPublic)
    .map((member) => `- ${signaturesOf(member).map(code).join(" ")} ${oneLine(commentOf(member))}`)
    .join("\n");
}

/** Each member of a union's variants once, under the methods that have it. @param {ts.Type[]} variants */
function describeVariants(variants) {
  /** @type {Map<string, Set<string>>} */
  const methodsOfLine = new Map();
  const methods = new Set();
  for (const variant of variants) {
    const members = variant.getProperties();
    const named = members.find(({ name }) => name === "method");
    const method = named ? code(textOf(checker.getTypeOfSymbol(named))) : "";
    methods.add(method);
    for (const line of listOf(members.filter((each) => each !== named)).split("\n")) {
      methodsOfLine.set(line, (methodsOfLine.get(line) ?? new Set()).add(method));
    }
  }
  const namesOf = (/** @type {Set<string>} */ some) => [...some].sort().join(", ");
  /** @type {Map<string, string[]>} */
  const groups = new Map([[namesOf(methods), []]]);
  for (const [line, some] of methodsOfLine) {
    groups.set(namesOf(some), [...(groups.get(namesOf(some)) ?? []), line]);
  }
  const [[all, shared], ...rest] = groups;
  const lists = rest.map(([names, lines]) => `With ${names}:\n\n${lines.join("\n")}`).sort();
  return [`- \`method\` is one of ${all}.\n${shared.join("\n")}`, ...lists].join("\n\n");
}

/** @param {ts.Symbol} symbol */
function describeType(symbol) {
  const type = checker.getDeclaredTypeOfSymbol(symbol);
  const node = symbol.declarations?.[0];
  if (node && ts.isInterfaceDeclaration(node)) {
    const bases = node.heritageClauses?.[0].types.map((base) => code(base.getText())) ?? [];
    const own = type.getProperties().filter((each) => each.declarations?.[0].parent === node);
    const isNamed = bases.every((base) => exported.has(/\w+/.exec(base)?.[0] ?? ""));
    if (bases.length > 0 && isNamed) return `Extends ${bases.join(" and ")}.\n\n${listOf(own)}`;
  }
  if (type.isUnion() && type.types.every((variant) => variant.isIntersection())) {
    return describeVariants(type.types);
  }
  if (type.isClassOrInterface() || type.isIntersection()) return listOf(type.getProperties());
  return code(textOf(type, IN_FULL | ts.TypeFormatFlags.InTypeAlias));
}

/** @param {ts.Symbol} symbol */
function sectionOf(symbol) {
  const isType = symbol.flags & ts.SymbolFlags.Type;
  const body = isType ? describeType(symbol) : signaturesOf(symbol).map(code).join("\n\n");
  const parts = isType ? [commentOf(symbol), body] : [body, commentOf(symbol)];
  return [`### ${symbol.name}`, ...parts].filter(Boolean).join("\n\n");
}

/** Functions first, then classes, then types. @param {string} file */
function exportsOf(file) {
  const source = /** @type {ts.SourceFile} */ (program.getSourceFile(file));
  const { Alias, Class, Type } = ts.SymbolFlags;
  const rank = (/** @type {ts.Symbol} */ { flags }) => (flags & Class ? 1 : flags & Type ? 2 : 0);
  return checker
    .getExportsOfModule(/** @type {ts.Symbol} */ (checker.getSymbolAtLocation(source)))
    .map((symbol) => (symbol.flags & Alias ? checker.getAliasedSymbol(symbol) : symbol))
    .filter(isPublic)
    .sort((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name, "en"));
}

const exported = new Set(ENTRIES.flatMap(({ file }) => exportsOf(file).map(({ name }) => name)));

/** Writes the page or, with `check`, fails if it differs from the types. */
export async function writeApi({ check = false } = {}) {
  const text = [
    "# API reference",
    "`npm run api` writes this page from the types, and `npm run check` fails when the two differ. " +
      "A program written against it keeps working in every later release.",
    ...ENTRIES.flatMap(({ name, file }) => [`## ${name}`, ...exportsOf(file).map(sectionOf)]),
  ].join("\n\n");
  const page = await prettier.format(text, { parser: "markdown" });
  if (!check) return writeFileSync(PAGE, page);
  if (page !== readFileSync(PAGE, "utf8")) {
    throw new SetupError(
      "The public API differs from docs/api.md. Run `npm run api`, and check in the diff that " +
        "nothing was removed or narrowed.",
    );
  }
}
