import { type ClusterComparisonOptions, compareClusterings } from "shelfwise/evaluate";
import type { FileDocument } from "shelfwise/io";
import { CLUSTER_METHODS, clusterOptionNames } from "../models/clustering/options.js";
import { entriesOf, fixedSettings, swept } from "./compare-sweeps.js";
import { type ComparisonTable, counted, seeds } from "./compare-table.js";
import { type Values, runOptions } from "./flags.js";

const REPEATS = 5;
const HINT = " Recommenders need a log, or --split history-trials.";

export async function ofClusterings(items: FileDocument[], values: Values, flags: Values) {
  const labelled = items.flatMap(({ label, ...document }) =>
    label === undefined ? [] : { ...document, label },
  );
  if (labelled.length === 0) {
    throw new Error(
      "There is no log and no column of labels to score against. Name one: --columns label=NAME.",
    );
  }
  const { features, ...settings } = flags;
  const json = await compareClusterings(labelled, {
    methods: swept(
      entriesOf(values.methods ?? CLUSTER_METHODS, CLUSTER_METHODS, HINT),
      settings,
      (method) => clusterOptionNames(method) ?? [],
    ),
    features: features === undefined ? undefined : [features].flat(),
    repeats: (values.repeats ?? REPEATS) as number,
    ...runOptions(values),
  } as ClusterComparisonOptions);

  const { results, verdict, design } = json;
  const unlabelled = items.length - labelled.length;
  const table: ComparisonTable = {
    rows: results.map((result) => ({
      labels: {
        method: result.name.replace(` features=${result.features}`, ""),
        features: result.features,
      },
      scores: Object.fromEntries(
        (["f1", "nmi", "adjustedRand"] as const).map((key) => [
          key,
          { mean: result[key], runs: result.runs.map((run) => run[key]) },
        ]),
      ),
      seconds: result.seconds,
    })),
    names: results.map(({ name }) => name),
    verdict,
    design,
    caption: [
      `${counted(design.documents, "document")} with ${counted(design.labels, "label")}${unlabelled ? `, and ${unlabelled} left out for having none` : ""}.`,
      `No split: all are clustered, with their labels hidden. ${seeds(design)}`,
      ...fixedSettings(settings),
    ],
  };
  return { json, table };
}
