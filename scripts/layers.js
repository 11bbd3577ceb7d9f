// The layers of docs/architecture.md, for the linters. A folder imports only those before it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, SetupError } from "./shell.js";

const MODELS = ["text", "topics", "clustering", "recommenders"];
const RECOMMENDERS = ["base", "methods", "auto", "registry", "train"];
const WEB = [
  ...["core", "format", "contract", "text", "wasm", "models", "worker", "client"],
  ...["rank", "evaluate", "io", "profile", "cli"],
];
const CPP = [
  ...["core", "kernels", "text", "factorization", "topics", "clustering", "recommenders"],
  ...["bindings", "tests", "fuzz"],
];

/** @param {string[]} layers @param {string} layer */
const after = (layers, layer) => layers.slice(layers.indexOf(layer) + 1);

/** @param {string} files @param {string[]} refused @param {string[]} typesOnly */
function restrict(files, refused, typesOnly = []) {
  const pattern = (/** @type {string[]} */ folders, allowTypeImports = false) => ({
    regex: `^(\\.\\./)+(${folders.join("|")})(/|\\.js$)|^\\./(${folders.join("|")})/`,
    message: "A folder imports only those above it in docs/architecture.md.",
    allowTypeImports,
  });
  const patterns = [pattern(refused), pattern(typesOnly, true)];
  return {
    files: [files],
    rules: { "@typescript-eslint/no-restricted-imports": ["error", { patterns }] },
  };
}

const WORKER_SIDE = ["wasm", "models", "worker"];
const belowModels = after(WEB, "models");

export const layerRules = [
  ...WEB.map((layer) => restrict(`web/${layer}/**/*.ts`, after(WEB, layer))),
  ...["client", "evaluate", "io", "profile"].map((layer) =>
    restrict(`web/${layer}/**/*.ts`, after(WEB, layer), WORKER_SIDE),
  ),
  // Where no worker can start, the engine runs in place.
  restrict("web/client/platform-web.ts", after(WEB, "client")),
  restrict("web/rank/**/*.ts", [...after(WEB, "rank"), "text", ...WORKER_SIDE, "client"]),
  ...MODELS.map((area) =>
    restrict(`web/models/${area}/**/*.ts`, [...belowModels, ...after(MODELS, area)]),
  ),
  ...RECOMMENDERS.map((part) =>
    restrict(`web/models/recommenders/${part}{.ts,/**/*.ts}`, [
      ...belowModels,
      ...after(RECOMMENDERS, part),
    ]),
  ),
  restrict("wasm-tests/**/*.ts", ["bench"]),
];

/** @param {string[]} files Paths under cpp/, from the project's root. */
export function checkIncludes(files) {
  const faults = files.flatMap((file) => {
    const layer = file.split(/[\\/]/)[1];
    if (layer === "tests" || !CPP.includes(layer)) return [];
    const refused = layer === "bindings" ? after(CPP, layer) : [...after(CPP, layer), "emscripten"];
    return [...readFileSync(join(ROOT, file), "utf8").matchAll(/^#include ["<](\w+)[/.].*/gm)]
      .filter(([, folder]) => refused.includes(folder))
      .map(([line]) => `${file}: ${line}`);
  });
  if (faults.length === 0) return;
  throw new SetupError(`A folder includes only those above it:\n${faults.join("\n")}`);
}
