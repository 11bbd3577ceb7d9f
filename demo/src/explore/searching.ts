import { signal } from "@preact/signals";
import { clusterDocuments } from "shelfwise";
import { isTerse, textOf } from "../state/library.js";
import type { Scope } from "../state/scope.js";
import type { Catalogue } from "../state/session.js";

export const MOST_RESULTS = 200;
/** Fewer are read faster than their groups. */
const LEAST_GROUPED = 8;

export function searchingOf(scope: Scope, catalogue: Catalogue) {
  const { languages } = scope.library;
  const query = signal("");

  async function search(query: string, signal: AbortSignal) {
    const index = await catalogue.index();
    const options = { count: MOST_RESULTS + 1, signal };
    let found = await index.search(query, options);
    // A whole word is taken at its word. Anything else may still be being typed.
    if (found.length === 0) found = await index.search(query, { ...options, prefix: true });
    const results = found.slice(0, MOST_RESULTS).flatMap(({ item }) => catalogue.find(item) ?? []);
    const outcome = { query, results, hasMore: found.length > MOST_RESULTS };
    if (results.length < LEAST_GROUPED)
      return { ...outcome, clusters: [], assignments: new Int32Array(results.length) };
    const starts = results.map((result) => ({
      text: textOf(result).slice(0, 1000),
      tags: isTerse(result) ? result.tags : [],
    }));
    const { clusters, assignments } = await clusterDocuments(starts, {
      query,
      clusters: { max: 8 },
      text: languages.length > 0 ? { language: languages } : {},
      signal,
    });
    return { ...outcome, clusters: clusters.length > 1 ? clusters : [], assignments };
  }

  return {
    query,
    variety: scope.kept("variety", 0.2),
    /** The one group whose results are shown. */
    group: signal<number | undefined>(undefined),
    result: scope.result({
      label: "Searching",
      isBrief: true,
      isOptional: true,
      input: () => (query.value.trim() ? { query: query.value } : undefined),
      work: ({ query }, { signal }) => search(query, signal),
    }),
  };
}
