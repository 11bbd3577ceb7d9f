import type { Membership } from "../../contract/cluster-edits.js";
import type { Id } from "../../core/types.js";
import type { Times } from "../topics/over-time.js";
import type { Centres, Waiting } from "./emergence.js";
import type { FitScale } from "./outliers.js";
import type { Lineage } from "./previous.js";

/** All that a cluster model holds. Documents are known by their index in `assignments`. */
export interface ClusterState extends Centres {
  membership: Membership;
  /** A file of version 1 does not say which document has which id. */
  ids: (Id | null)[];
  /** Two numbers for each document, by which it is known again. */
  fingerprints: Int32Array;
  /** Whether some are of a document's terms, as in version 1, and not of its text. */
  knownByTerms: boolean;
  /** Files of version 1 lack them. */
  times?: Times;
  scale: FitScale;
  /** The documents that the user has moved. */
  moved: Set<number>;
  waiting: Waiting[];
  lineage: Lineage;
}
