import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { DATA, hasData } from "../wasm-tests/real-data/data.js";
import { type Row, toMarkdown } from "./support/row.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    list: { type: "boolean" },
    "cpu-only": { type: "boolean" },
    alone: { type: "boolean" },
    rounds: { type: "string", default: "3" },
  },
});

const all: Row[] = [];
for (const file of readdirSync(new URL("rows", import.meta.url)).filter((f) => f.endsWith(".ts"))) {
  const { rows = [] } = (await import(`./rows/${file}`)) as { rows?: Row[] };
  all.push(...rows);
}
const chosen = all.filter(
  ({ name }) => positionals.length === 0 || positionals.some((prefix) => name.startsWith(prefix)),
);

if (values.list || chosen.length === 0) {
  console.log(all.map(({ name }) => name).join("\n"));
  process.exit(values.list ? 0 : 1);
}
if (!hasData()) {
  console.error(`No data in ${DATA}. Set SHELFWISE_DATA; docs/benchmarks.md lists the sets.`);
  process.exit(1);
}

console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.versions.node}\n`);
const results = new URL("results/", import.meta.url);
mkdirSync(results, { recursive: true });
for (const row of chosen) {
  console.error(`[shelfwise] Measuring ${row.name}`);
  const tables = await row
    .run({ rounds: Number(values.rounds), cpuOnly: values["cpu-only"], alone: values.alone })
    .catch((error: unknown) => {
      // The other rows are still worth their time.
      console.error(error);
      process.exitCode = 1;
    });
  if (!tables) continue;
  const text = [tables].flat().map(toMarkdown).join("\n");
  console.log(text);
  writeFileSync(new URL(`${row.name.replaceAll("/", "-")}.md`, results), text);
}
