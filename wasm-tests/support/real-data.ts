import type { TestContext } from "vitest";
import { DATA, hasData } from "../real-data/data.js";

/** Skips the test, and says so, where the public data sets are absent. */
export function needsData(test: TestContext): void {
  if (hasData()) return;
  console.warn(`Skipped "${test.task.name}": there is no data in ${DATA}. Set SHELFWISE_DATA.`);
  test.skip();
}
