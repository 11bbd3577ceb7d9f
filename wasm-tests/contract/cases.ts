// Every method, once. A method that is listed here is held to every promise of the library.
import type { ModelKind } from "shelfwise";
import { METHODS } from "../../web/models/recommenders/registry.js";

export interface Case {
  name: string;
  kind: ModelKind;
  options: { method: string; [option: string]: unknown };
  /** What a recommender is given. */
  reads?: "interactions" | "items" | "both";
  /** For a recommender that is the same for everyone, so that it cannot find planted tastes. */
  impersonal?: boolean;
}

const topics = (method: string): Case => ({
  name: `topics-${method}`,
  kind: "topics",
  options: { method, topics: 3, iterations: 30 },
});

const clusters = (method: string): Case => ({
  name: `clusters-${method}`,
  kind: "clusters",
  options: { method, clusters: 3 },
});

const SMALL_NETWORK = { latent: 8, epochs: 30 };
const FEW_TOPICS = { topics: 4 };

/** Sizes that suit the planted data, for the methods whose defaults would be slow. */
const SMALL: Record<string, object> = {
  "mult-vae": { ...SMALL_NETWORK, hidden: 16 },
  "mult-dae": SMALL_NETWORK,
  cdae: SMALL_NETWORK,
  "topic-clusters": FEW_TOPICS,
  "topic-compression": FEW_TOPICS,
  ctr: FEW_TOPICS,
  "ctr-tags": FEW_TOPICS,
  "mm-ctr": FEW_TOPICS,
};

const recommender = ({ name: method, reads }: (typeof METHODS)[number]): Case => ({
  name: method === "auto" ? `auto-${reads}` : method,
  kind: "recommender",
  reads,
  options: { method, ...SMALL[method] },
  impersonal: method === "popularity",
});

export const CASES: Case[] = [
  ...["lda", "mm-lda", "nmf"].map(topics),
  ...["auto", "k-means", "agglomerative", "nmf", "lda", "mm-lda"].map(clusters),
  ...METHODS.map(recommender),
];

export const casesOf = (kind: ModelKind) => CASES.filter((each) => each.kind === kind);
