import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { CACHE, ROOT, SetupError, run, say, which } from "./shell.js";
import { findToolchain } from "./toolchain.js";

/**
 * Configures build/NAME, unless it is already configured this way, and builds the targets.
 * @param {string} name
 * @param {{ wasm?: boolean, defines?: Record<string, string>, targets?: string[] }} options
 */
export async function cmakeBuild(name, { wasm = false, defines = {}, targets = ["all"] }) {
  const toolchain = await findToolchain();
  const folder = join(ROOT, "build", name);
  const ccache = which("ccache");
  const env = {
    ...toolchain.env,
    CCACHE_BASEDIR: ROOT,
    CCACHE_NOHASHDIR: "1",
    CCACHE_DEPEND: "1",
    CCACHE_SLOPPINESS: "pch_defines,time_macros",
  };
  const settings = {
    ...(ccache && { CMAKE_CXX_COMPILER_LAUNCHER: ccache }),
    ...(wasm && { SHELFWISE_CACHE: CACHE }),
    ...defines,
  };
  const definitions = Object.entries(settings).map(([key, value]) => `-D${key}=${value}`);
  const args = ["-B", folder, "--log-level=WARNING", ...toolchain.cmakeArgs, ...definitions]
    // To CMake a backslash in a path starts an escape.
    .map((arg) => (/^-D\w+=[A-Z]:\\/i.test(arg) ? arg.replaceAll("\\", "/") : arg));

  const stamp = join(folder, "arguments.txt");
  if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== args.join("\n")) {
    say(`Configuring build/${name}`);
    if (wasm)
      say(
        "A machine's first link also compiles Emscripten's libraries: a minute or more for each build",
      );
    await (wasm ? run("emcmake", ["cmake", ...args], { env }) : run("cmake", args, { env }));
    writeFileSync(stamp, args.join("\n"));
  }
  if (targets.length > 0) {
    say(`Building build/${name}`);
    const jobs = process.env.CMAKE_BUILD_PARALLEL_LEVEL ?? String(availableParallelism());
    await run("cmake", ["--build", folder, "-j", jobs, "--target", ...targets], { env });
  }
  return folder;
}

/** The machine's own C++ compiler. The toolchain's clang has no libraries for this machine. */
export function nativeCompiler() {
  const compiler = process.env.CXX ?? which("g++", "c++", "clang++");
  if (compiler) return compiler;
  throw new SetupError("The C++ tests need a C++20 compiler. Install g++ 12 or later, or clang.");
}

/**
 * Builds and runs the doctest suite.
 * @param {{ sanitize?: string, only?: string }} options `only` matches paths under cpp/tests.
 */
export async function testCpp({ sanitize = "", only = "" } = {}) {
  const folder = await cmakeBuild(sanitize ? `native-${sanitize.split(",")[0]}` : "native", {
    defines: {
      CMAKE_CXX_COMPILER: nativeCompiler(),
      SHELFWISE_SANITIZE: sanitize,
      SHELFWISE_TESTS: only,
    },
  });
  await run(join(folder, "tests"), [], { stdio: "inherit" });
}
