// A log in wasm, and the logs and splits that are cut from it.
import type { SparseMatrix } from "../../../core/arrays.js";
import type { LogSize, Split as NativeSplit } from "../../../wasm/bindings.js";
import type { Handle } from "../../../wasm/module.js";
import type { Run } from "../../../wasm/run.js";

/** Each user's likes, in order where that is known. The usual weight is 1. */
export interface Log extends LogSize {
  handle: Handle;
}

/** What settings are tuned on. Row i of `histories` and `targets` is one user. */
export interface Split {
  training: Log;
  histories: Handle;
  targets: SparseMatrix;
}

const HELD_OUT_SHARE = 0.2;
const MOST_HELD_OUT = 1000;
/** Fewer users would choose by noise. */
const LEAST_HELD_OUT = 15;

export const logOf = (run: Run, handle: Handle): Log => ({
  handle,
  ...run.call("measureLog", handle),
});

/** What a log takes in wasm: an item and a weight for each pair, and an age too for each event. */
export const logBytes = ({ users, pairs, events }: Omit<Log, "handle">) =>
  12 * users + 8 * pairs + 12 * events;

/** The log of the `members` alone, less the users whom that leaves empty. */
export function narrowLog(
  run: Run,
  log: Log,
  members: Int32Array,
  { keepsNumbers = false } = {},
): Log {
  if (members.length === log.items) return log;
  return logOf(run, run.call("narrowLog", log.handle, members, keepsNumbers));
}

/** The `count` items with the most users, or all, in rising order. */
export function mostPopular(run: Run, log: Log, count = log.items): Int32Array {
  const items = Int32Array.from({ length: log.items }, (_, item) => item);
  if (count >= log.items) return items;
  const users = run.call("usersOfItems", log.handle);
  return items
    .sort((a, b) => users[b] - users[a])
    .slice(0, count)
    .sort();
}

function usable(
  run: Run,
  { training, histories, targets }: NativeSplit,
  least: number,
): Split | undefined {
  if (targets.rows >= least) return { training: logOf(run, training), histories, targets };
  run.free([training, histories]);
  return undefined;
}

/** Holds out a fifth of the users who have two items, up to `most`, or `count`. Nothing, where they are too few. */
export async function holdOut(
  run: Run,
  log: Log,
  count?: number,
  most = MOST_HELD_OUT,
): Promise<Split | undefined> {
  const usual = Math.min(Math.floor(HELD_OUT_SHARE * log.linkingUsers), most);
  return usable(
    run,
    await run.task("holdOutUsers", log.handle, count ?? usual),
    count ? 1 : LEAST_HELD_OUT,
  );
}

/** Holds out the last item of `count` users, drawn from the `pool` who were active last. */
export async function holdOutLastItems(run: Run, log: Log, count: number, pool = log.users) {
  return usable(run, await run.task("holdOutLastItems", log.handle, count, pool), LEAST_HELD_OUT);
}

export const freeSplit = (run: Run, split: Split) =>
  run.free([split.training.handle, split.histories]);
