import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, normalize } from "node:path";
import { cmakeBuild, nativeCompiler } from "./cmake.js";
import { checkIncludes } from "./layers.js";
import { ROOT, SetupError, run, runBin, say } from "./shell.js";
import { emscriptenSysroot, findClangTools } from "./toolchain.js";

function cppFiles() {
  return readdirSync(join(ROOT, "cpp"), { recursive: true, encoding: "utf8" })
    .filter((file) => /\.(cpp|h)$/.test(file))
    .map((file) => join("cpp", file));
}

/** Formats all code or, with `check`, fails where it is not formatted. */
export async function format({ check = false } = {}) {
  const clangFormat = join(await findClangTools(), "clang-format");
  await run(clangFormat, [...(check ? ["--dry-run", "--Werror"] : ["-i"]), ...cppFiles()]);
  await runBin("prettier", [check ? "--check" : "--write", "--log-level=warn", "."]);
}

/** The bindings need Emscripten's headers. The rest is read as the native build reads it. */
async function tidyArguments() {
  const defines = { CMAKE_CXX_COMPILER: nativeCompiler(), CMAKE_DISABLE_PRECOMPILE_HEADERS: "ON" };
  const native = await cmakeBuild("tidy", { defines, targets: [] });
  const sysroot = await emscriptenSysroot();
  const wasm = ["--target=wasm32-unknown-emscripten", `--sysroot=${sysroot}`, "-std=c++20"];
  wasm.push("-msimd128", "-pthread", "-Icpp", "-isystem", join(sysroot, "include/compat"));
  return (/** @type {string} */ file) =>
    /^cpp.(bench|bindings)/.test(file) ? [file, "--", ...wasm] : ["-p", native, file];
}

/** @param {string[]} only Runs on the files whose path starts with one of these, or on all. */
export async function tidy(only = []) {
  checkIncludes(cppFiles());
  const clangTidy = join(await findClangTools(), "clang-tidy");
  const argumentsFor = await tidyArguments();
  const queue = cppFiles().filter(
    (file) =>
      file.endsWith(".cpp") &&
      (only.length === 0 || only.some((p) => file.startsWith(normalize(p)))),
  );
  say(`Running clang-tidy on ${queue.length} files`);
  /** @type {string[]} */
  const failed = [];
  const work = async () => {
    for (const file of files) {
      await run(clangTidy, ["--quiet", ...argumentsFor(file)]).catch(() => failed.push(file));
    }
  };
  // The workers share one iterator, so each file goes to the first that is free.
  const files = queue.values();
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  if (failed.length > 0) throw new SetupError(`clang-tidy found faults in ${failed.join(", ")}.`);
}
