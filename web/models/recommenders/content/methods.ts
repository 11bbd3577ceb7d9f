import { ctr } from "./ctr.js";
import { compression, tfIdf, topicClusters, topicCompression } from "./lone-reader.js";

export const contentMethods = [
  ctr("ctr"),
  ctr("ctr-tags"),
  ctr("mm-ctr"),
  tfIdf,
  topicClusters,
  compression("prdc"),
  compression("prdcud"),
  compression("combined"),
  topicCompression,
] as const;
