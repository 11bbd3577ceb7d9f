// A method that is one C++ trainer of a log, whose open settings are chosen by trying them.
import type * as v from "valibot";
import type { NativeTasks } from "../../../wasm/bindings.js";
import type { Handle } from "../../../wasm/module.js";
import type { Run } from "../../../wasm/run.js";
import { type Log, type Split, freeSplit, holdOut } from "./log.js";
import type { Method, OptionsFrom, TrainingData } from "./method.js";
import { type Scorer, nativeScorer } from "./scorer.js";
import { coordinateSearch, judge, trialsFor } from "./search.js";
import { type Entries, type Settings, openKnobs, settle } from "./settings.js";

/** The names that `bindMethod` has bound. */
type Bound = {
  [Task in keyof NativeTasks]: Task extends `train ${infer Name}` ? Name : never;
}[keyof NativeTasks];

/** What a method says of itself, in terms of its settings. */
interface Traits<Own> {
  /** Of one fit: see cpp/core/context.h. */
  work(log: Log, settings: Own): number;
  peakBytes(log: Log, settings: Own): number;
  /** What a trial changes to be cheaper, where the best settings stay about the same. */
  sketch?(log: Log, settings: Own): Partial<Own>;
  /** `auto` blends the best model of one family with the best of the other. */
  family: "weights" | "factors";
  /** The settings with which `auto` tries it, in place of `usual`, or nothing where it should not. */
  inAuto(log: Log, usual: Own, bytes: number): Own | undefined;
}

interface SearchOptions {
  given?: object;
  /** Whether the best trial's model is kept. */
  keeps?: boolean;
  /** The work that all trials may take. */
  budget?: number;
}

export interface TunedMethod<
  Name extends string = string,
  Options extends v.ObjectEntries = v.ObjectEntries,
>
  extends Method<Name, Options>, Traits<Settings> {
  /** `given`, and the defaults of the other options. */
  settle(log: Log, bytes: number, given?: Settings): Settings;
  fit(run: Run, log: Log, settings: Settings): Promise<Scorer>;
  /** Fits on the split's training users, and turns the knobs that `given` leaves open. */
  search(
    run: Run,
    split: Split,
    start: Settings,
    options?: SearchOptions,
  ): Promise<
    { settings: Settings; tried: { options: Settings; ndcg: number }[] } & Awaited<
      ReturnType<typeof judge>
    >
  >;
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

  const sketchOf = (log: Log, settings: Settings) => ({
    ...settings,
    ...own.sketch?.(log, settings),
  });
  const trialsOn = (log: Log, start: Settings, budget?: number) =>
    trialsFor(own.work(log, sketchOf(log, start)), budget);
  const search = (
    run: Run,
    split: Split,
    start: Settings,
    { given = {}, keeps = true, budget }: SearchOptions = {},
  ) =>
    coordinateSearch(run, {
      start,
      knobs: openKnobs(options, given),
      trials: trialsOn(split.training, start, budget),
      phase: `tuning ${name}`,
      async attempt(settings) {
        const judged = await judge(
          run,
          await fit(run, split.training, sketchOf(split.training, settings)),
          split,
        );
        // A trial that was kept would split the freed Gram matrix's room, and the next would need its own.
        if (!keeps) run.free(judged.scorer.handles);
        return judged;
      },
      discard: ({ scorer }) => run.free(scorer.handles),
    });

  return {
    ...own,
    name,
    options,
    settle: (log, bytes, given) => settle(options, log, bytes, given),
    fit,
    search,
    reads: "interactions",
    estimateBytes: (data, given) => own.peakBytes(data.log, startFor(data, given)),
    async train(run, data, given) {
      const start = startFor(data, given);
      const isOpen = !(openKnobs(options)[0].name in given) && trialsOn(data.log, start) > 1;
      const split = isOpen ? await holdOut(run, data.log) : undefined;
      const best = split && (await search(run, split, start, { given, keeps: false }));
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
