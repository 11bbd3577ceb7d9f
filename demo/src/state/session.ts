// All that belongs to the open library: its settings, the visitor's edits, and the results that follow from them.
import { signal } from "@preact/signals";
import { type Id, trainRecommender } from "shelfwise";
import type { FileDocument } from "shelfwise/io";
import { clusteringOf } from "../clusters/clustering.js";
import { contestsOf } from "../compare/contests.js";
import { searchingOf } from "../explore/searching.js";
import { topicsOf } from "../explore/topics.js";
import { pickingOf } from "../for-you/picking.js";
import { recommendingOf } from "../for-you/recommending.js";
import { readingOf } from "../reader/reading.js";
import { type Library, textOptions } from "./library.js";
import { Scope } from "./scope.js";

/** Finds the library's items by id and by their words, and holds those that the visitor pasted. */
function catalogueOf(scope: Scope) {
  const { library } = scope;
  const pasted = scope.kept<FileDocument[]>("pasted", []);
  const find = (id: Id): FileDocument | undefined =>
    library.items[library.indexOf.get(String(id)) ?? -1] ??
    pasted.value.find((item) => item.id === id);
  return {
    pasted,
    find,
    titleOf: (id: Id) => find(id)?.title || String(id),
    index: scope.once(async () => {
      const index = await trainRecommender(
        { items: library.items },
        { method: "tf-idf", ...textOptions(library), signal: scope.lifetime },
      );
      scope.onClose(() => index.dispose());
      return index;
    }),
  };
}

export function sessionOf(library: Library, stored: Map<string, unknown>) {
  const scope = new Scope(library, stored);
  const catalogue = catalogueOf(scope);
  const topics = topicsOf(scope);
  const picking = pickingOf(scope, catalogue);
  return {
    library,
    catalogue,
    topics,
    picking,
    searching: searchingOf(scope, catalogue),
    clustering: clusteringOf(scope),
    recommending: recommendingOf(scope, catalogue, picking),
    contests: contestsOf(scope),
    reading: readingOf(scope, catalogue, topics),
    /** Downloads, copies and opens models. */
    transfer: scope.job({ label: "Handing it over" }),
    /** The topics or clusters of a model that the visitor opened. */
    listed: signal<{ name: string; rows: Record<string, string | number>[] } | undefined>(
      undefined,
    ),
    close: () => scope.close(),
  };
}

export type Catalogue = ReturnType<typeof catalogueOf>;
export type Session = ReturnType<typeof sessionOf>;
