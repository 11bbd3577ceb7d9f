import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { rollup } from "rollup";
import { dts } from "rollup-plugin-dts";
import { ROOT, runBin } from "./shell.js";

const DECLARATIONS = join(ROOT, "build/types");
const TYPES = join(ROOT, "dist/types");
const ENTRIES = ["index", "evaluate/index", "io/index", "profile/index", "rank/index"];

const LANGUAGE = `// Every module of shelfwise/languages, for configure({ languages }).
export declare const stopWords: readonly string[];
`;

/** Writes dist/types. It imports no other package: the types that it needs from one are copied in. */
export async function writeTypes() {
  await runBin("tsc", ["-p", "web/tsconfig.types.json"], { stdio: ["inherit", 2, 2] });
  const bundle = await rollup({
    input: Object.fromEntries(ENTRIES.map((name) => [name, join(DECLARATIONS, `${name}.d.ts`)])),
    plugins: [dts({ respectExternal: true })],
    // Without this, the declarations of the C++ bindings would stay as side effects.
    treeshake: { moduleSideEffects: false },
    onwarn(warning, warn) {
      // The plugin warns of types that are used but not exported, such as the models' base class.
      if (warning.code !== "CIRCULAR_DEPENDENCY" && warning.plugin !== "dts") warn(warning);
    },
  });
  await bundle.write({
    dir: TYPES,
    entryFileNames: "[name].d.ts",
    chunkFileNames: "shared-[hash].d.ts",
    banner: '/// <reference lib="esnext.disposable" />',
  });
  writeFileSync(join(TYPES, "language.d.ts"), LANGUAGE);
}
