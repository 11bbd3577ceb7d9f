// The registry's row for a network: held-out users stop its training and choose its regularisation.
import type * as v from "valibot";
import { clamp } from "../../../../core/numbers.js";
import type { TrainerOptions } from "../../../../wasm/bindings.js";
import type { Handle } from "../../../../wasm/module.js";
import type { Run } from "../../../../wasm/run.js";
import { type Log, type Split, freeSplit, holdOut, logBytes } from "../../base/log.js";
import type { Method, OptionsFrom } from "../../base/method.js";
import type { Scorer } from "../../base/scorer.js";
import { coordinateSearch, judge } from "../../base/search.js";
import { type Entries, openKnobs, settle } from "../../base/settings.js";
import { stoppingOptions } from "./options.js";

/** Smaller gains in NDCG do not keep training going. */
const LEAST_GAIN = 1.003;
const LEAST_PATIENCE = 2;
/** Early stopping may go this many times past the epochs that usually suffice, or short of them. */
const EPOCH_HEADROOM = 5;
/** Up to this share, the held-out users would add too little to be worth a second run. */
const MOST_SHARE_WITHOUT_REFIT = 0.05;
/** A search may train on this many pairs in all, counted once a trial. */
const SEARCH_PAIRS = 2e6;
const MOST_TRIALS = 4;
const FLOAT_BYTES = 4;
/** Scores for a batch of held-out users, and the kernels' panels, on each of a few threads. */
const SCRATCH_BYTES = 8e6;

type Common = Pick<TrainerOptions, "batchSize" | "learningRate" | "averaging">;

type Stopping = OptionsFrom<typeof stoppingOptions>;

export type SettingsOf<Options extends v.ObjectEntries> = Required<OptionsFrom<Options>>;

/** What a kind of network says of itself. */
export interface Network<Settings> {
  start(run: Run, log: Log, settings: Settings, training: TrainerOptions): Promise<Handle>;
  load: "loadAutoencoder" | "loadNcf";
  /** The epochs that usually suffice. */
  epochs(log: Log, settings: Settings): number;
  /** How many of an autoencoder's pairs one pair costs as much as. */
  pairCost: number;
  /** The held-out users that a search needs. */
  leastJudges?: number;
  /** The most users that are held out by default, where scoring one is slow. */
  mostJudges?: number;
  /** Whether a trial that trails may be ended. Not so for a penalty on the weights, which pays late. */
  endsTrials?: boolean;
  /** In floats: the weights in training, those in a model, and one batch's values. */
  size(log: Log, settings: Settings): { weights: number; kept: number; batch: number };
}

/** A network's file holds what it learnt of each user only if it holds the users. */
function scorerOf(method: string, native: Handle): Scorer {
  return {
    method,
    native,
    handles: [native],
    save(run, users) {
      const all = Object.entries(run.call("tensorsOf", native));
      return {
        tensors: Object.fromEntries(all.filter(([name]) => users || !name.startsWith("users/"))),
      };
    },
  };
}

/** The best trial so far: its best epoch, and its NDCG after each. */
interface Leader {
  epochs: number;
  curve: number[];
}

/** Whether a trial trails halfway to the leader's best epoch, and at its pace would still at twice that epoch. */
export function isHopeless(curve: number[], leader: Leader): boolean {
  const epochs = curve.length;
  if (epochs < Math.max(leader.epochs / 2, 4)) return false;
  const gapAt = (epoch: number) =>
    curve[epoch - 1] - leader.curve[Math.min(epoch, leader.epochs) - 1];
  const [gap, pace] = [gapAt(epochs), (gapAt(epochs) - gapAt(epochs - 2)) / 2];
  return gap < 0 && gap + pace * (2 * leader.epochs - epochs) < 0;
}

export function networkMethod<const Name extends string, const Options extends Entries>(
  name: Name,
  options: Options,
  network: Network<SettingsOf<Options>>,
): Method<Name, typeof stoppingOptions & Options> {
  type Settings = SettingsOf<Options> & Common;
  const settingsFor = (log: Log, given: object) =>
    settle(options, log, Infinity, { ...given }) as Settings;

  /** A trainer that has done any pre-training. */
  async function start(run: Run, log: Log, settings: Settings) {
    const training = { regularization: 0, pretrainingEpochs: 0, ...(settings as Common) };
    const trainer = await network.start(run, log, settings, training);
    for (let epoch = 0; epoch < training.pretrainingEpochs; epoch++)
      await run.task("trainEpoch", trainer, 0);
    return trainer;
  }

  async function fit(run: Run, log: Log, settings: Settings, epochs: number): Promise<Scorer> {
    const trainer = await start(run, log, settings);
    for (let epoch = 0; epoch < epochs; epoch++) await run.task("trainEpoch", trainer, epochs);
    const scorer = scorerOf(name, run.call("modelOf", trainer));
    run.free([trainer]);
    return scorer;
  }

  /** Trains until a quarter more epochs have brought no real gain, and gives the best epoch. */
  async function stopEarly(
    run: Run,
    split: Split,
    settings: Settings,
    keeps: boolean,
    given?: number,
    leader?: Leader,
  ) {
    const usual = network.epochs(split.training, settings);
    const most = given ?? EPOCH_HEADROOM * usual;
    const least = Math.min(Math.ceil(usual / EPOCH_HEADROOM), most);
    const trainer = await start(run, split.training, settings);
    const curve: number[] = [];
    let best: { epochs: number; ndcg: number; scorer?: Scorer } = { epochs: least, ndcg: -1 };
    for (let epochs = 1, lastGain = least; epochs <= most; epochs++) {
      await run.task("trainEpoch", trainer, most);
      const { scorer, ndcg } = await judge(
        run,
        scorerOf(name, run.call("modelOf", trainer)),
        split,
      );
      curve.push(Number(ndcg.toFixed(4)));
      const isBest = epochs >= least && ndcg > best.ndcg;
      run.free((isBest && keeps ? best.scorer : scorer)?.handles ?? []);
      if (isBest) best = { epochs, ndcg, scorer: keeps ? scorer : undefined };
      if (epochs > least && ndcg > LEAST_GAIN * curve[lastGain - 1]) lastGain = epochs;
      if (epochs - lastGain >= Math.max(LEAST_PATIENCE, lastGain / 4)) break;
      if (network.endsTrials && leader && isHopeless(curve, leader)) break;
    }
    run.free([trainer]);
    return { ...best, curve };
  }

  return {
    name,
    options: { ...stoppingOptions, ...options },
    reads: "interactions",
    estimateBytes({ log }, given) {
      const settings = settingsFor(log, given);
      const { validation }: Stopping = given;
      const { weights, kept, batch } = network.size(log, settings);
      // Each weight has two moments and an average. Without a refit, a trial's and the search's best models stay.
      const mayKeep =
        (validation ?? (network.mostJudges ?? 1000) / log.users) <= MOST_SHARE_WITHOUT_REFIT &&
        validation !== 0;
      const copies = (validation === 0 ? 2 : 3) * logBytes(log);
      return (
        FLOAT_BYTES * (4 * weights + (mayKeep ? 3 : 1) * kept + batch) + copies + SCRATCH_BYTES
      );
    },
    async train(run, { log }, given) {
      const settings = settingsFor(log, given);
      const { validation, epochs: most }: Stopping = given;
      const count = validation && Math.max(Math.round(validation * log.users), 1);
      const split = count === 0 ? undefined : await holdOut(run, log, count, network.mostJudges);
      if (!split) {
        const epochs = most ?? network.epochs(log, settings);
        return {
          scorer: await fit(run, log, settings, epochs),
          options: { ...settings, epochs, validation: 0 },
        };
      }
      const share = split.targets.rows / log.users;
      const refits = share > MOST_SHARE_WITHOUT_REFIT;
      const knobs =
        split.targets.rows < (network.leastJudges ?? 0) ? [] : openKnobs(options, given);
      const affordable = Math.floor(SEARCH_PAIRS / (network.pairCost * log.pairs));
      const best = await coordinateSearch(run, {
        start: settings,
        knobs,
        trials: knobs.length > 0 ? clamp(affordable, 1, MOST_TRIALS) : 1,
        phase: "tuning",
        attempt: (trial, leader?: Leader) => stopEarly(run, split, trial, !refits, most, leader),
        discard: ({ scorer }) => run.free(scorer?.handles ?? []),
      });
      freeSplit(run, split);
      return {
        scorer: best.scorer ?? (await fit(run, log, best.settings, best.epochs)),
        options: { ...best.settings, epochs: best.epochs, validation: refits ? 0 : share },
        report: {
          validationNdcg: best.curve,
          tried: best.tried.map((trial) => ({ method: name, ...trial })),
        },
      };
    },
    loaders: { [name]: (run, part) => scorerOf(name, run.call(network.load, part.tensors())) },
  };
}

/** The weights and biases of dense layers that lead through these widths. */
export function denseWeights(widths: number[]): number {
  return widths.slice(1).reduce((total, width, i) => total + width * (widths[i] + 1), 0);
}

export const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
