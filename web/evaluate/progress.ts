import type { Progress } from "../core/types.js";

/** The progress of a call that has one phase. */
export const onlyPhase = (phase: string, done: number, total: number): Progress => ({
  phase,
  done,
  total,
  overall: done / total,
});
