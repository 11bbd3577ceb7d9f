import * as v from "valibot";
import { type CheckedDocument, isFieldValue } from "../../../contract/documents.js";
import { IdTable, idListSchema, isId } from "../../../core/ids.js";
import { LIMITS } from "../../../core/limits.js";
import { isRecord } from "../../../core/lists.js";
import type { Fields, Id } from "../../../core/types.js";
import { matcherOf } from "../../../core/where.js";
import type { Part, StoredPart } from "../../../format/parts.js";
import { damaged } from "../../../format/safetensors.js";

/** In place of a number of users, or of a prior: the item is never returned. */
export const REMOVED = -1;
/** Beside recent users, all users only break ties. */
const TIE_WEIGHT = 0.5;
/** A page asks with the same few filters again and again, and each takes a pass over all items' fields. */
const KEPT_FILTERS = 8;

/** What an item has for filters and display. */
export type Details = Pick<CheckedDocument, "fields" | "group">;

function detailsOf({ fields, group }: Details): Details | undefined {
  const hasFields = fields !== undefined && Object.keys(fields).length > 0;
  if (!hasFields && group === undefined) return undefined;
  return { ...(hasFields && { fields }), ...(group !== undefined && { group }) };
}

const areDetails = (value: unknown) =>
  value === null ||
  (isRecord(value) &&
    (value.group === undefined || isId(value.group)) &&
    (value.fields === undefined ||
      (isRecord(value.fields) && Object.values(value.fields).every(isFieldValue))));

const largest = (counts: Int32Array) => counts.reduce((most, count) => Math.max(most, count), 1);

/** The items' ids, popularity and details. A removed item leaves a gap, so that no weight has to move. */
export class Catalogue {
  readonly #details: (Details | undefined)[] = [];
  #prior?: Float32Array;
  #fieldNames?: Set<string>;
  readonly #filtered = new Map<string, Float32Array>();

  constructor(
    readonly table: IdTable,
    /** Each item's number of users, or REMOVED. */
    public users: Int32Array,
    /** Each training item's number of recent users, where the log has times. */
    private readonly recentUsers?: Int32Array,
  ) {}

  get size(): number {
    return this.users.length;
  }

  ids(): Id[] {
    return this.table.ids.filter((_, item) => this.users[item] !== REMOVED);
  }

  /** How popular each item is now, from 0 to 1, or REMOVED. Do not change it. */
  get prior(): Float32Array {
    const { users, recentUsers } = this;
    if (this.#prior) return this.#prior;
    const [most, mostRecent] = [users, recentUsers].map((counts) => counts && largest(counts));
    const shareOf = (count: number, item: number) =>
      recentUsers
        ? ((recentUsers[item] ?? 0) + (TIE_WEIGHT * count) / Number(most)) /
          (Number(mostRecent) + TIE_WEIGHT)
        : count / Number(most);
    return (this.#prior = Float32Array.from(users, (count, item) =>
      count === REMOVED ? REMOVED : shareOf(count, item),
    ));
  }

  get fieldNames(): ReadonlySet<string> {
    return (this.#fieldNames ??= new Set(
      this.#details.flatMap((each) => Object.keys(each?.fields ?? {})),
    ));
  }

  /** The prior, with REMOVED for what `where` leaves out. Do not change it. */
  priorWhere(where: object): Float32Array {
    const matches = matcherOf(where, this.fieldNames);
    // As text, since JSON has no infinity or BigInt. Conditions compare values as text too.
    const key = JSON.stringify(where, (_, value: unknown) =>
      typeof value === "object" || value === undefined ? value : `${value as string}`,
    );
    const prior =
      this.#filtered.get(key) ??
      this.prior.map((share, item) => (matches(this.fieldsOf(item)) ? share : REMOVED));
    this.#filtered.delete(key);
    this.#filtered.set(key, prior);
    const [oldest] = this.#filtered.keys();
    if (this.#filtered.size > KEPT_FILTERS) this.#filtered.delete(oldest);
    return prior;
  }

  fieldsOf(item: number): Fields | undefined {
    return this.#details[item]?.fields;
  }

  groupOf(item: number): Id | undefined {
    return this.#details[item]?.group;
  }

  /** Whether the item has just these details, in any order of the fields. */
  hasDetails(item: number, { fields = {}, group }: Details): boolean {
    const own = this.fieldsOf(item) ?? {};
    const isSame = (name: string) => JSON.stringify(own[name]) === JSON.stringify(fields[name]);
    return this.groupOf(item) === group && Object.keys({ ...own, ...fields }).every(isSame);
  }

  setDetails(item: number, details: Details): void {
    while (this.#details.length < item) this.#details.push(undefined);
    this.#details[item] = detailsOf(details);
    this.#fieldNames = undefined;
    if (this.#filtered.size > 0) this.#filtered.clear();
  }

  /** Adds the items that are new, and gives each its document's details. */
  add(documents: (Details & { id: Id })[]): void {
    for (const document of documents) this.setDetails(this.table.add(document.id), document);
    const longer = new Int32Array(this.table.size);
    longer.set(this.users);
    this.users = longer;
    this.#prior = undefined;
  }

  remove(items: number[]): void {
    for (const item of items) {
      this.table.remove(this.table.ids[item]);
      this.users[item] = REMOVED;
      this.recentUsers?.fill(0, item, item + 1);
      this.setDetails(item, {});
    }
    this.#prior = undefined;
  }

  toPart(): Part {
    const { users, recentUsers } = this;
    const details = this.#details.slice(0, this.#details.findLastIndex(Boolean) + 1);
    return {
      fields: { ids: this.ids(), details: details.length > 0 ? details : undefined },
      tensors: {
        users: { shape: [this.size], data: users },
        ...(recentUsers && { recentUsers: { shape: [recentUsers.length], data: recentUsers } }),
      },
    };
  }

  static load(part: StoredPart): Catalogue {
    const { ids, details = [] } = part.fields(
      v.object({
        ids: idListSchema,
        details: v.optional(v.array(v.custom<Details | null>(areDetails))),
      }),
    );
    const tensors = part.tensors();
    const [users, recent] = [tensors.users?.data, tensors.recentUsers?.data];
    if (
      !(users instanceof Int32Array) ||
      users.length > LIMITS.items ||
      recent instanceof Float32Array ||
      recent?.some((count) => count < 0)
    ) {
      throw damaged("its items' popularity is missing");
    }
    const table = new IdTable();
    let next = 0;
    for (const count of users) {
      if (count === REMOVED) table.ids.push("");
      else if (count > REMOVED && next < ids.length) table.add(ids[next++]);
    }
    if (next !== ids.length || table.size !== users.length || details.length > users.length) {
      throw damaged("its items' ids repeat, or do not match their popularity");
    }
    const catalogue = new Catalogue(table, users, recent);
    details.forEach((each, item) => catalogue.setDetails(item, each ?? {}));
    return catalogue;
  }
}
