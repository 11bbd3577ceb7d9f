import * as v from "valibot";
import type { Outcome } from "../contract/protocol.js";
import { Upload } from "../contract/upload.js";
import { ShelfwiseError, describe } from "../core/errors.js";
import { checkLimit } from "../core/limits.js";
import { listOf } from "../core/lists.js";
import { optionsOf, parseOptions, whole } from "../core/options.js";
import type { Progress, RunOptions } from "../core/types.js";
import type { Run } from "../wasm/run.js";
import type { Operations } from "../worker/whole-edition.js";
import { Session } from "./session.js";

const DEFAULT_SEED = 1;
const DEEPEST_OPTION = 16;

/** A worker function's arguments after the run. An array may be given as an `Upload`. */
export type ArgumentsOf<F> = F extends (run: Run, ...args: infer Args) => unknown
  ? {
      [I in keyof Args]:
        Args[I] | (Args[I] extends (infer Row)[] | undefined ? Upload<Row> : never);
    }
  : never;
export type ResultOf<F> = F extends (...args: never[]) => infer Result ? Awaited<Result> : never;

const runOptions = v.object({
  seed: v.optional(whole(0, 2 ** 32 - 1)),
  threads: v.optional(whole(1, 1024)),
  signal: v.optional(
    v.custom(
      (signal) => typeof (signal as AbortSignal | null)?.addEventListener === "function",
      "an AbortSignal",
    ),
  ),
  onProgress: v.optional(v.function("a function")),
});

/** A copy that can be posted: frameworks wrap state in proxies, which cannot. Sets become arrays. */
function plainCopy(value: unknown, path: string, depth = 0): unknown {
  if (typeof value === "function" || typeof value === "symbol" || depth > DEEPEST_OPTION) {
    throw new ShelfwiseError(
      "invalid-option",
      `The option "${path}" cannot be ${describe(value)}. Check its spelling and its value.`,
    );
  }
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
  if (Symbol.iterator in value) {
    const list = listOf(value, path, (count) => checkLimit("items", count, `entries in "${path}"`));
    return Array.from(list, (each) => plainCopy(each, path, depth + 1));
  }
  return Object.fromEntries(
    Object.entries(value)
      .filter(([, each]) => each !== undefined)
      .map(([key, each]) => [key, plainCopy(each, path ? `${path}.${key}` : key, depth + 1)]),
  );
}

/** Parts a caller's options into the run's and a plain copy of the rest, which the worker checks. */
export function splitOptions(options: unknown, owner: string): [RunOptions, unknown] {
  parseOptions(runOptions, options, owner);
  const { seed, threads, signal, onProgress, ...rest } = (options ?? {}) as RunOptions;
  return [{ seed, threads, signal, onProgress }, plainCopy(rest, "")];
}

/** For a call that has no options of its own. */
export function onlyRunOptions(options: unknown, owner: string): RunOptions {
  return parseOptions(optionsOf(runOptions.entries), options, owner) as RunOptions;
}

export interface Call {
  session: Session;
  model?: number;
  name: string;
  args: unknown[];
  options: RunOptions;
  /** The call is sent once this settles. */
  after?: Promise<unknown>;
}

let lastId = 0;

const abortListeners = new WeakMap<AbortSignal, Set<() => void>>();

/** Calls on one signal share one listener, since Node warns of a leak past ten. */
function listenersOf(signal: AbortSignal): Set<() => void> {
  const known = abortListeners.get(signal);
  if (known) return known;
  const listeners = new Set<() => void>();
  abortListeners.set(signal, listeners);
  signal.addEventListener("abort", () => listeners.forEach((listener) => listener()));
  return listeners;
}

/** Sends every chunk but the last, which goes with the call. Each reply ends a task of the page's. */
async function sendUploads({ session, args }: Call, id: number, isStopped: () => boolean) {
  const sent = [...args];
  for (const [position, arg] of args.entries()) {
    if (!(arg instanceof Upload)) continue;
    let last: unknown[] = [];
    // The worker takes one chunk in while the page prepares the next.
    let received: Promise<unknown> = Promise.resolve();
    for (const chunk of arg.chunks) {
      await received;
      if (isStopped()) break;
      if (last.length > 0) received = session.worker.upload(id, position, last);
      // It may fail before it is awaited, or never be.
      received.catch(() => {});
      last = chunk;
    }
    sent[position] = last;
  }
  return sent;
}

/**
 * Starts a call. `outcome` rejects at once on an abort; `finished` settles only when the worker is
 * done with the call.
 */
export function send(call: Call): { outcome: Promise<Outcome>; finished: Promise<void> } {
  const { session, model, name, options } = call;
  const { seed = DEFAULT_SEED, threads, signal, onProgress } = options;
  const id = ++lastId;
  let resolve: (outcome: Outcome) => void;
  let reject: (reason: unknown) => void;
  const outcome = new Promise<Outcome>((...settlers) => ([resolve, reject] = settlers));

  let stopped = false;
  let begun = false;
  let committed = false;
  const stop = (reason: unknown) => {
    stopped = true;
    session.listeners.delete(id);
    if (begun && !session.ended) void session.worker.abort(id);
    reject(reason);
  };
  const onAbort = () => committed || stop(signal?.reason);
  const tell = (progress: Progress) => {
    try {
      onProgress?.(progress);
    } catch (error) {
      if (!committed) stop(error);
    }
  };

  const perform = async () => {
    await call.after;
    if (stopped) return;
    begun = true;
    session.listeners.set(id, { progress: tell, commit: () => (committed = true) });
    const args = await sendUploads(call, id, () => stopped);
    if (stopped) return;
    const wantsProgress = onProgress !== undefined;
    const reply = await session.worker.call({
      id,
      model,
      name,
      args,
      seed,
      threads,
      wantsProgress,
      mayAbort: wantsProgress || signal !== undefined,
    });
    if (reply.kept) session.adoptModel();
    if (reply.kept && stopped) session.disposeModel(reply.kept.id);
    if (reply.failure) reject(session.errorOf(reply.failure));
    else resolve(reply);
  };

  if (signal?.aborted) onAbort();
  const listeners = signal && listenersOf(signal).add(onAbort);
  const finished = session
    .use(perform)
    .catch(stop)
    .finally(() => {
      listeners?.delete(onAbort);
      session.listeners.delete(id);
    });
  return { outcome, finished };
}

/** Calls one of the worker's operations, on the running session or a new one. */
export async function operate(name: keyof Operations, args: unknown[], options: RunOptions) {
  if (options.signal?.aborted) throw options.signal.reason;
  const session = Session.get();
  return { session, ...(await send({ session, name, args, options }).outcome) };
}

/** Calls an operation that returns plain data. */
export async function compute<Name extends keyof Operations>(
  name: Name,
  args: ArgumentsOf<Operations[Name]>,
  options: RunOptions = {},
): Promise<ResultOf<Operations[Name]>> {
  return (await operate(name, args, options)).value as ResultOf<Operations[Name]>;
}
