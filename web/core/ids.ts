import * as v from "valibot";
import { ShelfwiseError, describe } from "./errors.js";
import type { Id } from "./types.js";

export function isId(value: unknown): value is Id {
  return typeof value === "string" || Number.isFinite(value);
}

/** For a list of ids in a model file. */
export const idListSchema = v.custom<Id[]>((ids) => Array.isArray(ids) && ids.every(isId));

/** Returns `value` as an id. `where` names its place, as in "interactions[3].user". */
export function checkId(value: unknown, where: string): Id {
  if (isId(value)) return value;
  throw new ShelfwiseError(
    "invalid-input",
    `${where} must be a string or a finite number, not ${describe(value)}.`,
  );
}

/** Numbers ids densely from 0, in the order in which they are first seen. */
export class IdTable {
  /** Each id as it was first given. */
  readonly ids: Id[] = [];
  /** Holds each id under every spelling met so far, so that repeats need no conversion. */
  readonly #indices = new Map<Id, number>();

  constructor(ids: Iterable<Id> = []) {
    for (const id of ids) this.add(id);
  }

  get size(): number {
    return this.ids.length;
  }

  indexOf(id: Id): number | undefined {
    return this.#indices.get(id) ?? this.#indices.get(String(id));
  }

  /** The id's index, which is a new one if the id is new. */
  add(id: Id): number {
    let index = this.#indices.get(id);
    if (index !== undefined) return index;
    index = this.#indices.get(String(id)) ?? this.ids.push(id) - 1;
    this.#indices.set(id, index).set(String(id), index);
    return index;
  }

  /** Forgets an id. Its index is not used again. */
  remove(id: Id): void {
    const index = this.indexOf(id);
    for (const spelling of [String(id), Number(id)]) {
      if (this.#indices.get(spelling) === index) this.#indices.delete(spelling);
    }
  }

  /** The indices of those ids that are known. */
  indicesOf(ids: Iterable<Id>): Int32Array {
    return Int32Array.from(Array.from(ids, (id) => this.indexOf(id) ?? -1).filter((i) => i >= 0));
  }
}

/** The indices of the ids, in an order that depends on the ids alone: numbers by size, then the rest. */
export function sortedIndices(ids: readonly Id[]): Int32Array {
  const sizes = Float64Array.from(ids, (id) => (Number.isNaN(Number(id)) ? Infinity : Number(id)));
  const order = Array.from(ids.keys());
  return Int32Array.from(
    order.sort((a, b) => sizes[a] - sizes[b] || (String(ids[a]) < String(ids[b]) ? -1 : 1)),
  );
}
