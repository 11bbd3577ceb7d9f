import type { Run } from "../../wasm/run.js";

/** Reports the progress of `work` as `phase`, where its own name has been used once and would go backwards. */
export async function asPhase<Result>(run: Run, phase: string, work: () => Promise<Result>) {
  run.details = () => ({ phase });
  try {
    return await work();
  } finally {
    run.details = undefined;
  }
}
