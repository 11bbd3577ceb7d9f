// The `topics` and `cluster` commands.
import type { Command } from "commander";
import { type Cluster, type Topic, type WeightedTerm, trainClusters, trainTopics } from "shelfwise";
import { type Flags, READ_FLAGS, RUN_FLAGS, TEXT_FLAGS, type Values } from "./flags.js";
import { addFlags, pick, runOptions, textOption } from "./flags.js";
import { documentsIn } from "./inputs.js";
import { SAVE_FLAGS, addOutput, deliver } from "./outputs.js";

const OUTPUT = "a .csv or .json file for the results; a .safetensors file for the model";

const SHARED: Flags = {
  features:
    "words, tags, words+tags, tags-as-words, tags-as-new-words or, for clusters, vectors or text+vectors",
  tagWeight: "how many times a tag counts under tags-as-words",
  iterations: "sweeps over the documents",
  alpha: "LDA's prior on mixtures (default: learnt)",
  eta: "LDA's prior on topics",
  tagEta: "MM-LDA's prior on a topic's tags (default: eta)",
};
const TOPIC_FLAGS: Flags = {
  method: "lda, mm-lda or nmf",
  topics: "how many (default: chosen)",
  seeds: 'words that pin topics, as JSON: [["orbit"],["garlic"]]',
  ...SHARED,
};
const LIST_FLAGS: Flags = {
  count: "terms to list for each topic",
  relevance: "below 1, favours terms that other topics lack",
};
export const CLUSTER_FLAGS: Flags = {
  method: "auto, k-means, agglomerative, nmf, lda or mm-lda",
  clusters: "how many (default: chosen)",
  query: "words to keep out of labels",
  dimensions: "the rank of the SVD, or 0 for none",
  restarts: "starts to try",
  linkage: "ward, average, complete or single",
  ...SHARED,
};

const listOf = (terms: WeightedTerm[]) => terms.map(({ term }) => term).join(", ");

export const topicRows = (topics: Topic[]) =>
  topics.map(({ label, share, coherence, words, tags }, topic) => ({
    topic,
    label,
    share,
    coherence,
    words: listOf(words),
    tags: listOf(tags),
  }));

export const clusterRows = (clusters: Cluster[]) =>
  clusters.map(({ id, documents, label, tags }) => ({
    cluster: id,
    documents: documents.length,
    label,
    tags: listOf(tags.slice(0, 3)),
  }));

function addCommand(program: Command, name: string, description: string, own: Flags): Command {
  const command = program
    .command(name)
    .description(description)
    .argument("<files...>", "files or folders");
  const groups = {
    Method: { ...own, ...RUN_FLAGS, ...SAVE_FLAGS },
    Text: TEXT_FLAGS,
    Files: READ_FLAGS,
  };
  return addFlags(addOutput(command, OUTPUT, { model: "optional" }), groups);
}

const optionsOf = (values: Values, flags: Flags) => ({
  ...pick<object>(values, flags),
  ...textOption(values),
  ...runOptions(values),
});

export function addTopics(program: Command): void {
  const flags = { ...TOPIC_FLAGS, ...LIST_FLAGS };
  addCommand(program, "topics", "finds the topics of documents", flags).action(
    async (paths: string[], values: Values) => {
      const model = await trainTopics(
        await documentsIn(paths, values),
        optionsOf(values, TOPIC_FLAGS),
      );
      const topics = await model.topics(pick(values, LIST_FLAGS));
      await deliver(values, {
        json: { topics, report: model.report },
        table: topicRows(topics),
        model,
      });
    },
  );
}

export function addCluster(program: Command): void {
  const seeds = 'words that name clusters, as JSON: [["orbit"],["garlic"]]';
  const flags = { ...CLUSTER_FLAGS, seeds };
  addCommand(program, "cluster", "groups documents and labels the groups", flags).action(
    async (paths: string[], values: Values) => {
      const documents = await documentsIn(paths, values);
      const model = await trainClusters(documents, optionsOf(values, flags));
      const { assignments, clusters, outliers, report } = model;
      const labels = new Map(clusters.map(({ id, label }) => [id, label]));
      const titles = new Map(documents.map(({ id, title }) => [id, title || String(id)]));
      const strays = new Set(outliers);
      const csv = documents.map(({ id, title }, index) => {
        const cluster = assignments[index];
        return { id, title, cluster, label: labels.get(cluster), outlier: String(strays.has(id)) };
      });
      const table = clusterRows(clusters).map((row, at) => ({
        ...row,
        outliers: clusters[at].documents.filter((id) => strays.has(id)).length,
        typical: titles.get(clusters[at].typical ?? ""),
      }));
      await deliver(values, {
        json: { assignments, clusters, outliers, report },
        table,
        csv,
        model,
      });
    },
  );
}
