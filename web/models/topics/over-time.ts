// Shares of topics or clusters by period.
import * as v from "valibot";
import type { CheckedDocument } from "../../contract/documents.js";
import type { Period } from "../../contract/topics.js";
import type { Matrix } from "../../core/arrays.js";
import { ShelfwiseError } from "../../core/errors.js";
import { optionsOf, parseOptions, whole } from "../../core/options.js";
import type { Run } from "../../wasm/run.js";

export interface Times {
  /** One for each document, or none at all where no document has a time. */
  values: (number | null)[];
  areDates: boolean;
}

export const timesSchema = v.optional(
  v.object({
    values: v.array(v.nullable(v.pipe(v.number(), v.finite()))),
    areDates: v.boolean(),
  }),
);

const overTimeOptions = optionsOf({ bins: v.optional(whole(1, 10_000), 12) });

export function timesOf(run: Run, documents: CheckedDocument[]): Times {
  const unread = documents.filter(({ ignored }) => ignored?.includes("time")).length;
  if (unread > 0) {
    run.warn(
      "ignored-time",
      `In ${unread} of the documents, "time" is not a Date or a finite number, so overTime leaves them out.`,
    );
  }
  const isTimed = documents.some(({ time }) => time !== undefined);
  return {
    values: isTimed ? documents.map(({ time }) => time ?? null) : [],
    areDates: documents.some(({ isDate }) => isDate),
  };
}

/** `sharesOf` gets each document's bin, or −1 for one with no time, and gives a row for each bin. */
export function periodsOf(
  times: Times | undefined,
  options: unknown,
  sharesOf: (binOf: Int32Array, bins: number) => Matrix,
): Period[] {
  const { bins } = parseOptions(overTimeOptions, options, "overTime");
  if (!times) {
    throw new ShelfwiseError(
      "unsupported",
      'This model was saved without times, by an earlier release. Train it again with "previous", on documents that have a "time".',
    );
  }
  let [first, last] = [Infinity, -Infinity];
  for (const time of times.values) {
    if (time !== null) [first, last] = [Math.min(first, time), Math.max(last, time)];
  }
  if (first > last) {
    throw new ShelfwiseError(
      "invalid-input",
      'overTime needs times, and no document had one. Give each a "time", as a Date or a number.',
    );
  }
  const edges = Array.from({ length: bins + 1 }, (_, bin) => {
    const edge = bin === bins ? last : first + (last / bins - first / bins) * bin;
    return times.areDates ? Math.round(edge) : edge;
  });
  const counts = Array<number>(bins).fill(0);
  const binOf = Int32Array.from(times.values, (time) => {
    if (time === null) return -1;
    let [low, high] = [0, bins - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (edges[middle] <= time) low = middle;
      else high = middle - 1;
    }
    counts[low]++;
    return low;
  });
  const { columns, values } = sharesOf(binOf, bins);
  const shown = (edge: number) => (times.areDates ? new Date(edge) : edge);
  return counts.map((documents, bin) => ({
    from: shown(edges[bin]),
    to: shown(edges[bin + 1]),
    documents,
    shares: Array.from(values.subarray(bin * columns, (bin + 1) * columns)),
  }));
}
