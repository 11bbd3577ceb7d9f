import type { Command } from "commander";
import { loadModel } from "shelfwise";
import { clusterRows, topicRows } from "./documents.js";
import type { Values } from "./flags.js";
import { modelFile } from "./inputs.js";
import { addOutput, deliver } from "./outputs.js";
import { type Row, toTable } from "./terminal.js";

/** The report's plain figures, and then the options that repeat the run. */
export function reportRows({ kind, report }: { kind: string; report: { options: object } }): Row[] {
  const figures = Object.entries({ kind, ...report }).filter(
    ([, value]) => typeof value !== "object",
  );
  const options = Object.entries(report.options).map(([name, value]) => [
    `options.${name}`,
    value as unknown,
  ]);
  return [...figures, ...options].map(([field, value]) => ({
    field: String(field),
    value: typeof value === "string" || typeof value === "number" ? value : JSON.stringify(value),
  }));
}

export function addInspect(program: Command): void {
  const command = program
    .command("inspect")
    .description("shows what a model file holds")
    .argument("<model>");
  addOutput(command, "a .csv or .json file for the report").action(
    async (path: string, values: Values) => {
      const file = await modelFile(path);
      const model = await loadModel(file);
      const topics = model.kind === "topics" ? await model.topics() : undefined;
      const clusters = model.kind === "clusters" ? model.clusters : undefined;
      await deliver(values, {
        json: { kind: model.kind, bytes: file.size, report: model.report, topics, clusters },
        warnings: model.report.warnings,
        table: [{ field: "bytes", value: file.size }, ...reportRows(model)],
      });
      const content = (topics && topicRows(topics)) ?? (clusters && clusterRows(clusters));
      if (content && !values.json && !values.csv) process.stdout.write(`\n${toTable(content)}`);
    },
  );
}
