import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { buildSync } from "esbuild";
import { beforeAll, describe, expect, it } from "vitest";
import { ROOT } from "../../scripts/shell.js";

// Inside the package, where "shelfwise" names the package itself.
const SCRATCH = join(ROOT, "build/docs");
const FIXTURES = join(SCRATCH, "fixtures.js");
const BLOCK = /(?:<!-- run by (\S+) -->\s*)?^```(?:js|jsx)\n([^]*?)^```/gm;
const IMPORT = /^import \{([^}]*)\} from ("[^"]*");$/gm;

const manual = readdirSync(join(ROOT, "docs"), { recursive: true });
const pages = ["README.md", "CHANGELOG.md", ...manual.map((name) => `docs/${name}`)]
  .filter((path) => path.endsWith(".md"))
  .map((path) => {
    const text = readFileSync(join(ROOT, path), "utf8");
    const blocks = Array.from(text.matchAll(BLOCK), ([, runBy, code]) => ({ runBy, code }));
    return { path, text, blocks, own: blocks.filter(({ runBy }) => !runBy) };
  });

/** Each block is a scope inside the one before, so it sees their names and may use them again. */
function moduleOf(blocks) {
  const scopes = blocks.map(({ code }) =>
    code.replace(IMPORT, (_, names, from) => `const {${names}} = await import(${from});`),
  );
  return `{\n${scopes.join("{\n")}${"}".repeat(scopes.length)}`;
}

const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} -]/gu, "")
    .replaceAll(" ", "-");

beforeAll(() => {
  rmSync(SCRATCH, { recursive: true, force: true });
  const entryPoints = [join(import.meta.dirname, "fixtures.ts")];
  buildSync({ entryPoints, outfile: FIXTURES, bundle: true, format: "esm", platform: "node" });
});

describe("the manual", () => {
  it.each(pages.filter(({ own }) => own.length > 0))(
    "has code that runs in $path",
    async (page) => {
      const cwd = join(SCRATCH, page.path);
      mkdirSync(cwd, { recursive: true });
      writeFileSync(join(cwd, "page.js"), moduleOf(page.own));
      const args = ["--import", FIXTURES, "page.js"];
      const { stderr } = await promisify(execFile)(process.execPath, args, { cwd });
      expect(stderr).toBe("");
    },
  );

  it("names a test that reads the page, for each block that is run elsewhere", () => {
    const unread = pages.flatMap(({ path, blocks }) =>
      blocks
        .filter(({ runBy }) => runBy)
        .filter(({ runBy }) => !readFileSync(join(ROOT, runBy), "utf8").includes(path.slice(5, -3)))
        .map(({ runBy }) => `${path} by ${runBy}`),
    );
    expect(unread).toEqual([]);
  });

  it("has no link to a missing page, picture or heading", () => {
    const broken = pages.flatMap(({ path, text }) =>
      Array.from(text.replace(/`[^`]*`/g, "").matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g))
        .filter(([, file, anchor]) => {
          const target = join(ROOT, file ? join(dirname(path), file) : path);
          if (!existsSync(target) || !anchor) return !existsSync(target);
          const headings = readFileSync(target, "utf8").matchAll(/^#+ (.*)$/gm);
          return !Array.from(headings, ([, heading]) => anchorOf(heading)).includes(anchor);
        })
        .map(([link]) => `${path}: ${link}`),
    );
    expect(broken).toEqual([]);
  });
});
