import type { Warning } from "./types.js";

export type ModelKind = "topics" | "clusters" | "recommender";

/** What every model's report holds. It is plain JSON, and is saved with the model. */
export interface ModelReport {
  method: string;
  /** Given to the same trainer with the same data, they repeat the run without any search. */
  options: object;
  warnings: Warning[];
}
