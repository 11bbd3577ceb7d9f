// A method that is one C++ trainer of a log, whose open settings are chosen by trying them.
import type * as v from "valibot";
import type { NativeTasks } from "../../../wasm/bindings.js";
import type { Handle } from "../../../wasm/module.js";
import type { Run } from "../../../wasm/run.js";
import { type Log, type Split, freeSplit, holdOut, mostPopular, narrowLog } from "./log.js";
import type { Method, OptionsFrom, TrainingData } from "./method.js";
import { type Scorer, nativeScorer } from "./scorer.js";
import { type Judged, coordinateSearch, judge, trialsFor } from "./search.js";
import { type Entries, type Settings, openKnobs, settle } from "./settings.js";
import { widenScorer } from "./subset.js";

/** From this work for one fit on, the trials of a search are sketches. */
const LEAST_SKETCHED_WORK = 4e9;

/** The names that `bindMethod` has bound. */
type Bound = {
  [Task in keyof NativeTasks]: Task extends `train ${infer Name}` ? Name : never;
}[keyof NativeTasks];

/** What a method says of itself, in terms of its settings. */
interface Traits<Own> {
  /** Of one fit: see cpp/core/context.h. */
  work(log: Log, settings: Own): number;
  peakBytes(log: Log, settings: Own): number;
  /** A sketch is a cheaper fit whose best settings are about the same. It has this many of the most popular items. */
  sketchedItems?(log: Log): number;
  /** What else a sketch changes, on the log of those items. */
  sketch(log: Log, settings: Own): Partial<Own>;
  /** What may change in a fit that is to do nearly as well as the real one. */
  rehearsal?(settings: Own): Partial<Own>;
  /** `auto` blends the best model of one family with the best of the other. */
  family: "weights" | "factors";
  /** The settings with which `auto` tries it, in place of `usual`, or nothing where it should not. */
  inAuto(log: Log, usual: Own, bytes: number): Own | undefined;
}

interface Tuned extends Judged {
  settings: Settings;
  tried: { options: Settings; ndcg: number }[];
}

export interface TunedMethod<
  Name extends string = string,
  Options extends v.ObjectEntries = v.ObjectEntries,
>
  extends Method<Name, Options>, Traits<Settings> {
  /** `given`, and the defaults of the other options. */
  settle(log: Log, bytes: number, given?: Settings): Settings;
  fit(run: Run, log: Log, settings: Settings): Promise<Scorer>;
  /** Searches within a budget of work, and gives a model of the split's training users to set beside others. */
  tune(run: Run, split: Split, start: Settings, budget: number): Promise<Tuned>;
}

export const isTuned = (row: Method): row is TunedMethod => "family" in row;

/** The headers of a scorer's tensors, and its small fields. */
export const SCORER_BYTES = 1500;

export const bytesForWeights = ({ maxBytes = Infinity, overheadBytes }: TrainingData) =>
  maxBytes - overheadBytes - SCORER_BYTES;

/** Any bound method has these types. `tunedMethod` checks its options against its own C++ struct. */
const asBound = (name: Bound) => name as "ease";

/** The registry's row. The first searched option decides: where it is given, nothing is searched for. */
export function tunedMethod<
  const Name extends Bound,
  const Options extends Entries &
    Record<keyof Parameters<NativeTasks[`train ${Name}`]>[1], unknown>,
>(
  name: Name,
  options: Options,
  traits: Traits<Required<OptionsFrom<Options>>> & {
    /** The C++ struct's members that are not as the options give them. */
    toNative?(settings: Required<OptionsFrom<Options>>): object;
  },
): TunedMethod<Name, Options> {
  const { toNative, ...own } = traits as Traits<Settings> & {
    toNative?(settings: Settings): object;
  };
  const startFor = (data: TrainingData, given: Settings) =>
    settle(options, data.log, bytesForWeights(data), given);
  const scorerOf = (native: Handle) => nativeScorer(name, native);
  const fit = async (run: Run, log: Log, settings: Settings) =>
    scorerOf(
      await run.task(`train ${asBound(name)}`, log.handle, {
        ...settings,
        ...toNative?.(settings),
      } as never),
    );

  /** Turns the knobs that `given` leaves open. */
  async function search(run: Run, split: Split, start: Settings, given: object, budget?: number) {
    const { training } = split;
    const isCostly = own.work(training, start) > LEAST_SKETCHED_WORK;
    const members = mostPopular(
      run,
      training,
      isCostly ? own.sketchedItems?.(training) : undefined,
    );
    const log = narrowLog(run, training, members);
    const changes = own.work(log, start) > LEAST_SKETCHED_WORK ? own.sketch(log, start) : {};
    const trials = trialsFor(own.work(log, { ...start, ...changes }), budget);
    const attempt = async (settings: Settings) => {
      const sketch = await fit(run, log, { ...settings, ...changes });
      const { scorer, ndcg } = await judge(
        run,
        widenScorer(run, sketch, members, training.items),
        split,
      );
      run.free(scorer.handles);
      return { ndcg };
    };
    const knobs = openKnobs(options, given);
    const best =
      trials > 1
        ? await coordinateSearch(run, { start, knobs, trials, phase: `tuning ${name}`, attempt })
        : { settings: start, tried: [] };
    if (log !== training) run.free([log.handle]);
    return { ...best, isCostly };
  }

  async function tune(run: Run, split: Split, start: Settings, budget: number): Promise<Tuned> {
    const { settings, tried, isCostly } = await search(run, split, start, {}, budget);
    const rehearsed = { ...settings, ...(isCostly && own.rehearsal?.(settings)) };
    const judged = await run.during({ phase: `checking ${name}`, done: 0, total: 1 }, async () =>
      judge(run, await fit(run, split.training, rehearsed), split),
    );
    const last = isCostly || tried.length === 0 ? [{ options: settings, ndcg: judged.ndcg }] : [];
    return { ...judged, settings, tried: [...tried, ...last] };
  }

  return {
    ...own,
    name,
    options,
    settle: (log, bytes, given) => settle(options, log, bytes, given),
    fit,
    tune,
    reads: "interactions",
    estimateBytes: (data, given) => own.peakBytes(data.log, startFor(data, given)),
    async train(run, data, given) {
      const start = startFor(data, given);
      const isOpen = !(openKnobs(options)[0].name in given);
      const split = isOpen ? await holdOut(run, data.log) : undefined;
      const best = split && (await search(run, split, start, given));
      if (split) freeSplit(run, split);
      const settings = best?.settings ?? start;
      const tried = best?.tried.map((trial) => ({ method: name, ...trial }));
      return { scorer: await fit(run, data.log, settings), options: settings, report: { tried } };
    },
    loaders: {
      [name]: async (run, part) =>
        scorerOf(await run.task(`load ${asBound(name)}`, part.tensors())),
    },
  };
}
