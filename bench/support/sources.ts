// The options that give each collaborative source's own form. docs/sources.md lists what still differs.
import type { RecommenderOptions } from "shelfwise";

const PLAIN = {
  minUsers: 1,
  averaging: false,
  popularityBias: false,
  sampledItems: "all",
  learningRate: 0.001,
  dropout: 0.5,
} as const;

export const LIANG_VAE = {
  ...PLAIN,
  method: "mult-vae",
  hidden: 600,
  latent: 200,
  batchSize: 500,
  beta: 0.2,
  // 200,000 updates to reach 1, at nine an epoch.
  annealEpochs: 4444,
} as const;

export const SOURCE_FORMS: RecommenderOptions[] = [
  { ...LIANG_VAE, epochs: 100 },
  { ...PLAIN, method: "mult-dae", latent: 200, batchSize: 500, regularization: 1, epochs: 200 },
  { method: "ease", popularityPenalty: 0, minUsers: 1 },
  { method: "wmf", ridge: "plain", minUsers: 1 },
];
