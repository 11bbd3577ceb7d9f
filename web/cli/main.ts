import { readFileSync } from "node:fs";
import { Command } from "commander";
import { addCompare } from "./compare.js";
import { addCluster, addTopics } from "./documents.js";
import { inFlags } from "./flags.js";
import { addInspect } from "./inspect.js";
import { addPublish } from "./publish.js";
import { addRecommend, addTrain } from "./recommenders.js";
import { addRelated } from "./related.js";
import { tell } from "./terminal.js";

// The command runs from dist/.
const manifest = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8")) as {
  description: string;
  version: string;
};

const program = new Command("shelfwise")
  .description(manifest.description)
  .version(manifest.version)
  .showHelpAfterError("Add --help for the flags.");
for (const add of [
  addTopics,
  addCluster,
  addTrain,
  addPublish,
  addRecommend,
  addRelated,
  addCompare,
  addInspect,
])
  add(program);

// A reader such as `head` may close the pipe early.
process.stdout.on("error", (error: NodeJS.ErrnoException) =>
  process.exit(error.code === "EPIPE" ? 0 : 1),
);

try {
  await program.parseAsync();
} catch (error) {
  const message = error instanceof Error ? error.message : String(error);
  tell(error instanceof Error && "file" in error ? inFlags(message) : message);
  process.exitCode = 1;
}
