import { popularity } from "../base/popularity.js";
import { ctr } from "./content/ctr.js";
import { compression, topicCompression } from "./content/compression.js";
import { tfIdf } from "./content/tf-idf.js";
import { topicClusters } from "./content/topic-clusters.js";
import { ease, slim } from "./item-weights.js";
import { cdae, multDae, multVae } from "./neural/autoencoders.js";
import { ncf } from "./neural/ncf.js";
import { nextItem } from "./next-item.js";
import { wmf } from "./wmf.js";

/** Every method but `auto`. A row here reaches the API, `auto`, the command and the contract suite. */
export const NAMED_METHODS = [
  popularity,
  multVae,
  multDae,
  cdae,
  ncf,
  ease,
  wmf,
  slim,
  nextItem,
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
