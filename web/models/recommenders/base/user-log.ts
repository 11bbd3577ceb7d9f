// The training users' histories, which a file holds only with `users: true`.
import * as v from "valibot";
import { IdTable, idListSchema } from "../../../core/ids.js";
import type { Part, StoredPart } from "../../../format/parts.js";
import { damaged } from "../../../format/safetensors.js";
import type { UserEvents } from "./events.js";

/** Weights are in the caller's unit. One of 0 marks an item that the user rated low. */
export function saveUsers({ users, offsets, items, weights }: UserEvents): Part {
  const tensor = (data: Int32Array | Float32Array) => ({ shape: [data.length], data });
  return {
    fields: { ids: users.ids },
    tensors: {
      "matrix/offsets": tensor(offsets),
      "matrix/indices": tensor(items),
      "matrix/values": tensor(weights),
    },
  };
}

export function loadUsers(part: StoredPart, columns: number): UserEvents {
  const users = new IdTable(part.fields(v.object({ ids: idListSchema })).ids);
  const tensors = part.tensors();
  const [offsets, items, weights] = ["offsets", "indices", "values"].map(
    (name) => tensors[`matrix/${name}`]?.data,
  );
  if (
    offsets instanceof Int32Array &&
    items instanceof Int32Array &&
    weights instanceof Float32Array &&
    offsets.length === users.size + 1 &&
    offsets.every((offset, user) => offset >= (offsets[user - 1] ?? 0) && offset <= items.length) &&
    items.length === weights.length &&
    items.every(
      (item, at) => item >= 0 && item < columns && weights[at] >= 0 && weights[at] < Infinity,
    )
  ) {
    return { users, offsets, items, weights };
  }
  throw damaged("its users do not match their histories");
}
