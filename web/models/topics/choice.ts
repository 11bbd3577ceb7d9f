import type { CountChoice } from "../../core/types.js";
import type { CountSearch } from "../../wasm/bindings.js";

/** The best number of a search, and the scores for the report. Ties go to the smaller. */
export function choiceOf(measure: string, { counts, scores }: CountSearch) {
  const tried = Array.from(counts, (count, index) => ({ count, score: scores[index] }));
  const { count } = tried.reduce((best, each) => (each.score > best.score ? each : best));
  return { count, choice: { measure, tried } satisfies CountChoice };
}
