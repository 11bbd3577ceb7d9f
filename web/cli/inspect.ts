import type { Command } from "commander";
import { loadModel } from "shelfwise";
import { type Ranker, loadRanker } from "shelfwise/rank";
import { clusterRows, topicRows } from "./documents.js";
import type { Values } from "./flags.js";
import { kindOfFile, modelFile } from "./inputs.js";
import { addOutput, deliver } from "./outputs.js";
import { type Row, toTable } from "./terminal.js";

/** The report's plain figures, and then the options that repeat the run. */
export function reportRows(model: {
  kind: string;
  report: { options: object; privacy?: object };
}): Row[] {
  const { kind, report } = model;
  const figures = Object.entries({ kind, ...report, ...report.privacy }).filter(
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

export function describePublished({ report }: Ranker, bytes: number) {
  const { fields, privacy, ordered, ...rest } = report;
  const figures = {
    bytes,
    kind: "published",
    ...rest,
    ordered: String(ordered),
    fields: fields.join(", "),
    ...privacy,
  };
  return {
    json: { kind: "published", bytes, report },
    table: Object.entries(figures).map(([field, value]) => ({ field, value })),
  };
}

export function addInspect(program: Command): void {
  const command = program
    .command("inspect")
    .description("shows what a saved or published file holds")
    .argument("<model>");
  addOutput(command, "a .csv or .json file for the report").action(
    async (path: string, values: Values) => {
      const file = await modelFile(path);
      if ((await kindOfFile(file)) === "published")
        return deliver(values, describePublished(await loadRanker(file), file.size));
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
