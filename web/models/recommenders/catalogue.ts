import * as v from "valibot";
import { IdTable, idListSchema } from "../../core/ids.js";
import { LIMITS } from "../../core/limits.js";
import type { Id } from "../../core/types.js";
import type { Part, StoredPart } from "../../format/parts.js";
import { damaged } from "../../format/safetensors.js";

/** In place of a number of users: the item is never returned. */
export const REMOVED = -1;

/** The items' ids and popularity. A removed item leaves a gap, so that no weight has to move. */
export class Catalogue {
  constructor(
    readonly table: IdTable,
    /** Each item's number of users, or REMOVED. */
    public users: Int32Array,
  ) {}

  get size(): number {
    return this.users.length;
  }

  ids(): Id[] {
    return this.table.ids.filter((_, item) => this.users[item] !== REMOVED);
  }

  /** `users`, followed by `count` items with the given number. */
  usersWith(count: number, users: number): Int32Array {
    const longer = new Int32Array(this.size + count).fill(users, this.size);
    longer.set(this.users);
    return longer;
  }

  add(ids: Id[]): void {
    for (const id of ids) this.table.add(id);
    this.users = this.usersWith(this.table.size - this.size, 0);
  }

  remove(items: number[]): void {
    for (const item of items) {
      this.table.remove(this.table.ids[item]);
      this.users[item] = REMOVED;
    }
  }

  toPart(): Part {
    return {
      fields: { ids: this.ids() },
      tensors: { users: { shape: [this.size], data: this.users } },
    };
  }

  static load(part: StoredPart): Catalogue {
    const ids = loadIds(part);
    const users = part.tensors().users?.data;
    if (!(users instanceof Int32Array) || users.length > LIMITS.items) {
      throw damaged("its items' popularity is missing");
    }
    const table = new IdTable();
    let next = 0;
    for (const count of users) {
      if (count === REMOVED) table.ids.push("");
      else if (count > REMOVED && next < ids.length) table.add(ids[next++]);
    }
    if (next !== ids.length || table.size !== users.length) {
      throw damaged("its items' ids repeat, or do not match their popularity");
    }
    return new Catalogue(table, users);
  }
}

export function loadIds(part: StoredPart): Id[] {
  return part.fields(v.object({ ids: idListSchema })).ids;
}
