// A method's options, each written once with its range, its default and its step in a search.
import * as v from "valibot";
import { between } from "../../../core/options.js";
import type { Log } from "./log.js";
import type { Knob } from "./search.js";

/** Follows the log and the options that were given. The weights are to take at most `bytes`, once rounded. */
type Default<Value> = (log: Log, bytes: number, given: Settings) => Value;

/** An option with its default. */
export const setting = <Schema extends v.GenericSchema>(
  schema: Schema,
  usual: Default<v.InferOutput<Schema>>,
) => Object.assign(v.optional(schema), { usual });

/** An option that is searched for from its default, in steps of `factor`, unless it is given. */
export const searched = (
  range: readonly [number, number],
  factor: number,
  usual: Default<number>,
  least = range[0],
) => Object.assign(setting(between(least, range[1]), usual), { knob: { factor, range } });

export type Settings = Record<string, unknown>;
export type Entries = Record<
  string,
  v.GenericSchema & { usual: Default<unknown>; knob?: Omit<Knob<Settings>, "name"> }
>;

/** `given`, and the defaults of the other options. */
export function settle(options: Entries, log: Log, bytes: number, given: Settings = {}): Settings {
  return Object.fromEntries(
    Object.entries(options).map(([name, { usual }]) => [
      name,
      given[name] ?? usual(log, bytes, given),
    ]),
  );
}

/** The searched options that `given` leaves open, in order. */
export function openKnobs(options: Entries, given: object = {}): Knob<Settings>[] {
  return Object.entries(options).flatMap(([name, { knob }]) =>
    knob && !(name in given) ? { name, ...knob } : [],
  );
}
