// The option `seeds`, of topics and of clusters.
import * as v from "valibot";
import type { SparseMatrix } from "../../core/arrays.js";
import { ShelfwiseError, describe } from "../../core/errors.js";
import type { WeightedTerm } from "../../core/types.js";
import type { FeatureSpace } from "../../text/index.js";
import type { SeedTerm } from "../../wasm/bindings.js";
import type { Run } from "../../wasm/run.js";

export const seedsOption = v.optional(
  v.array(v.array(v.string("a word or tag"), "a list of words"), "a list of lists of words"),
);

/** Seeds have taken hold if one is among this many best terms, or if they keep those terms company. */
const LEADING_TERMS = 4;
const LEAST_COMPANY = 0.3;
const LEAST_LIFT = 2;

export function checkSeedCount(seeds: unknown[] | undefined, most: number, option: string): void {
  if (!seeds || seeds.length <= most) return;
  throw new ShelfwiseError(
    "invalid-option",
    `"seeds" has ${seeds.length} lists, which is more than the ${option}. Raise "${option}".`,
  );
}

/** Each seed's word and its tag, whichever the vocabulary has. */
export class Seeds {
  /** Each column's list, or −1. */
  readonly listOfColumn: Int32Array;
  readonly unknown: string[] = [];

  constructor(
    private readonly space: FeatureSpace,
    readonly lists: string[][] = [],
    private readonly noun: "topic" | "cluster",
  ) {
    this.listOfColumn = new Int32Array(space.names.length).fill(-1);
    lists.forEach((spellings, list) => {
      for (const spelling of spellings) {
        const columns = this.#columnsOfSeed(spelling);
        if (columns.length === 0) this.unknown.push(spelling);
        for (const column of columns) {
          if (![-1, list].includes(this.listOfColumn[column])) {
            throw new ShelfwiseError(
              "invalid-option",
              `The seed ${describe(spelling)} is given to two ${noun}s. Give it to one.`,
            );
          }
          this.listOfColumn[column] = list;
        }
      }
    });
  }

  /** For the sampler, which numbers each channel from 0. */
  terms(): SeedTerm[] {
    const { features, firstTag } = this.space;
    return Array.from(this.lists.length > 0 ? this.listOfColumn : []).flatMap((topic, column) => {
      if (topic < 0) return [];
      const isTag = features === "words+tags" && column >= firstTag;
      return { channel: Number(isTag), term: isTag ? column - firstTag : column, topic };
    });
  }

  /** `found` has the best terms of each list's topic or cluster, if it has one. */
  warnUnlessHeld(
    run: Run,
    counts: SparseMatrix,
    found: (Record<"words" | "tags", WeightedTerm[]> | undefined)[],
  ): void {
    const failures = this.lists.flatMap((spellings, list) => {
      const { words = [], tags = [] } = found[list] ?? {};
      const best = (words.length > 0 ? words : tags)
        .slice(0, LEADING_TERMS)
        .map(({ term }) => term);
      const columns = [...best, ...tags.slice(0, 1).map(({ term }) => term)].flatMap((term) =>
        this.#columnsOf(term),
      );
      if (spellings.length === 0 || this.#holds(list, new Set(columns), counts)) return [];
      const cause = this.listOfColumn.includes(list)
        ? `${this.noun} ${list} is about ${describe(best.join(", "))}`
        : "the documents hardly use them";
      return `${describe(spellings.join(", "))} (${cause})`;
    });
    if (failures.length === 0) return;
    run.warn(
      "weak-seeds",
      `These seeds did not take hold: ${failures.join("; ")}. Use words that many documents share, or ask for more ${this.noun}s.`,
    );
  }

  #holds(list: number, leading: Set<number>, { rows, offsets, indices }: SparseMatrix): boolean {
    const isSeed = (column: number) => this.listOfColumn[column] === list;
    if ([...leading].some(isSeed)) return true;
    let [seeded, led, both] = [0, 0, 0];
    for (let row = 0; row < rows; row++) {
      const columns = indices.subarray(offsets[row], offsets[row + 1]);
      const [hasSeed, hasLeading] = [columns.some(isSeed), columns.some((c) => leading.has(c))];
      seeded += Number(hasSeed);
      led += Number(hasLeading);
      both += Number(hasSeed && hasLeading);
    }
    const byChance = Math.min((LEAST_LIFT * led) / rows, 0.9);
    return seeded > 0 && both >= seeded * Math.max(LEAST_COMPANY, byChance);
  }

  /** A seed of several words that is no term, such as "Visual Studio", stands for each of them. */
  #columnsOfSeed(spelling: string): number[] {
    const whole = this.#columnsOf(spelling);
    const parts = spelling.trim().split(/\s+/);
    return whole.length > 0 || parts.length < 2 ? whole : parts.flatMap((p) => this.#columnsOf(p));
  }

  #columnsOf(spelling: string): number[] {
    const { vocabulary, features, columnOfTag } = this.space;
    const word = features === "tags" ? undefined : vocabulary.wordOf(spelling);
    const tag: number | undefined = columnOfTag[vocabulary.tagOf(spelling) ?? -1];
    return [word, tag].filter((column) => column !== undefined);
  }
}
