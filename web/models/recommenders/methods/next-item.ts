// The order-aware method. cpp/recommenders/sequence/next_item.h has its equation.
import { hasContent } from "../../../contract/documents.js";
import type { Trial } from "../../../contract/recommenders.js";
import type { SparseMatrix } from "../../../core/arrays.js";
import { LIMITS } from "../../../core/limits.js";
import { clamp } from "../../../core/numbers.js";
import { between, parseOptions, whole } from "../../../core/options.js";
import type { NextItemOptions } from "../../../wasm/bindings.js";
import type { Run } from "../../../wasm/run.js";
import {
  FeatureSpace,
  type TextSettings,
  countTerms,
  learnText,
  textOptions,
} from "../../text/index.js";
import { type Log, type Split, freeSplit, holdOutLastItems, narrowLog } from "../base/log.js";
import { type OptionsFrom, type TrainingData, defineMethod } from "../base/method.js";
import { type Scorer, nativeScorer } from "../base/scorer.js";
import { type Judged, type Knob, coordinateSearch, judge, trialsFor } from "../base/search.js";
import { openKnobs, searched, setting, settle } from "../base/settings.js";
import { widenScorer } from "../base/subset.js";
import { bytesForWeights } from "../base/tuned-method.js";
import { neighborsWithin } from "./item-weights.js";

export const NEXT_ITEM = "next-item";
const MOST_HELD_OUT = 3000;
/** Judging one trial scores each held-out user against every item. This bounds their product. */
const MOST_JUDGED_PAIRS = 4e7;
const LEAST_HELD_OUT = 500;
const MOST_REFITS = 5;
const REWEIGHINGS = 7;
const MOST_USUAL_FACTORS = 128;
const USUAL_NEIGHBORS = 50;
/** The most of a budget that the two tables of factors take. */
const FACTOR_SHARE = 0.7;
const LEAST_FACTORS = 16;

function factorsFor({ items }: Log, bytes: number): number {
  const usual = clamp(
    4 * Math.ceil(items / 128),
    4,
    items > 100_000 ? MOST_USUAL_FACTORS / 2 : MOST_USUAL_FACTORS,
  );
  const fitting = Math.floor((FACTOR_SHARE * bytes) / items / 2) - 4;
  return fitting < Math.min(usual, LEAST_FACTORS) ? 0 : Math.min(usual, fitting);
}

export const nextItemOptions = {
  /** A history's entry counts (1 + its number of later ones) to minus this power. Chosen on held-out last items by default, and then so are the other weights. */
  ageDecay: searched([0.05, 8], 1.5, () => 0.9, 0),
  /** What an item counts for one that came after it, beside 1 the other way round. */
  backwardWeight: searched([0.01, 1], 2.5, () => 0.3, 0),
  /** In training, an item that follows another by d steps counts d to minus this power. */
  distanceDecay: searched([0.05, 8], 1.6, () => 0.8, 0),
  /** The weight of the factors, beside 1 for the weights from item to item. */
  factorWeight: searched([0.01, 1e4], 2, () => 2, 0),
  /** They carry a transition over to items that are like its ends. Up to 128 by default; 0 for none. */
  factors: setting(whole(0, 256), factorsFor),
  /** The part that the items' words and tags have in the factors, beside 1 for the log. 0.5 by default. */
  contentWeight: setting(between(0, 100), () => 0.5),
  /** The most weights kept from one item to others. 50 by default. */
  neighbors: setting(whole(1, LIMITS.items), (log, bytes) => {
    const factors = factorsFor(log, bytes);
    const left = bytes - (factors && 2 * (factors + 4) * log.items);
    return clamp(neighborsWithin(log.items, left), 1, USUAL_NEIGHBORS);
  }),
};

export type NextItemSettings = Omit<NextItemOptions, "terms">;
type Given = OptionsFrom<typeof nextItemOptions>;

/** Settings under which the order of a history and of the log's users tells nothing. */
export const BLIND_TO_ORDER = { ageDecay: 0, backwardWeight: 1, distanceDecay: 0 };

export const settingsFor = (log: Log, bytes: number, given: Given = {}) =>
  settle(nextItemOptions, log, bytes, given) as NextItemSettings;

const NO_TERMS: SparseMatrix = {
  rows: 0,
  columns: 0,
  offsets: Int32Array.of(0),
  indices: new Int32Array(),
  values: new Float32Array(),
};

const pairsIn = ({ events, cooccurrences }: Log) => Math.min(60 * events, cooccurrences);
const cellsIn = (log: Log, { neighbors }: NextItemSettings) =>
  Math.min(pairsIn(log), log.items * Math.max(neighbors, 100));

const workOf = (log: Log, settings: NextItemSettings) =>
  48 * pairsIn(log) +
  settings.factors * (24 * cellsIn(log, settings) + 8 * log.items * settings.factors);

export function nextItemBytes(
  { log, documents }: TrainingData,
  settings: NextItemSettings,
): number {
  const terms = documents.reduce(
    (sum, { text = "", tokens = [], tags = [] }) =>
      sum + text.length / 12 + tokens.length + tags.length,
    0,
  );
  const rows = log.items + Math.min(terms / 4, 80_000);
  return (
    26 * log.events + 32 * cellsIn(log, settings) + 80 * terms + 24 * rows * (settings.factors + 8)
  );
}

export async function fitNextItem(
  run: Run,
  log: Log,
  settings: NextItemSettings,
  terms = NO_TERMS,
): Promise<Scorer> {
  return nativeScorer(
    NEXT_ITEM,
    await run.task("train next-item", log.handle, { ...settings, terms }),
  );
}

/** The log without the items that are too rare, and the terms that can stand in for them. */
export async function prepareNextItem(
  run: Run,
  data: TrainingData,
  given: Given,
  text: TextSettings,
) {
  const { documents, common } = data;
  const readsTerms = given.contentWeight !== 0 && given.factors !== 0 && documents.some(hasContent);
  const learnt = readsTerms ? await learnText(run, documents, text) : undefined;
  const terms =
    learnt &&
    (await countTerms(run, new FeatureSpace(learnt.vocabulary, "words+tags"), learnt.corpus));
  const log = narrowLog(run, data.log, common, { keepsNumbers: readsTerms });
  const members = readsTerms ? Int32Array.from(documents.keys()) : common;
  return {
    log,
    members,
    fit: (some: Log, settings: NextItemSettings) => fitNextItem(run, some, settings, terms),
    widen: (scorer: Scorer) => widenScorer(run, scorer, members, data.log.items),
  };
}

export type Prepared = Awaited<ReturnType<typeof prepareNextItem>>;

export function holdOutForNextItem(run: Run, log: Log): Promise<Split | undefined> {
  const affordable = clamp(
    Math.floor(MOST_JUDGED_PAIRS / log.items),
    LEAST_HELD_OUT,
    MOST_HELD_OUT,
  );
  return holdOutLastItems(run, log, Math.min(Math.ceil(log.linkingUsers / 2), affordable));
}

/** Turns the knobs that need a new fit, and then the two that do not. `first` is the fit of `start`, if it is known. */
export async function tuneNextItem(
  run: Run,
  { fit }: Prepared,
  split: Split,
  start: NextItemSettings,
  given: Given,
  first?: Judged,
) {
  const knobs = openKnobs(nextItemOptions, given) as Knob<NextItemSettings>[];
  const isQuick = ({ name }: { name: string }) => name === "ageDecay" || name === "factorWeight";
  const discard = ({ scorer }: Judged) => run.free(scorer.handles);
  const fitted = await coordinateSearch(run, {
    start,
    knobs: knobs.filter((knob) => !isQuick(knob)),
    trials: Math.min(trialsFor(workOf(split.training, start)), MOST_REFITS),
    phase: "tuning transitions",
    attempt: async (settings) =>
      (settings === start && first) || judge(run, await fit(split.training, settings), split),
    discard,
  });
  const best = await coordinateSearch(run, {
    start: fitted.settings,
    knobs: knobs.filter(isQuick),
    trials: REWEIGHINGS,
    phase: "tuning next-item",
    async attempt(settings): Promise<Judged> {
      if (settings === fitted.settings) return fitted;
      const native = run.call(
        "reweighNextItem",
        fitted.scorer.native,
        settings.ageDecay,
        settings.factorWeight,
      );
      const judged = await judge(run, nativeScorer(NEXT_ITEM, native), split);
      discard(judged);
      return judged;
    },
  });
  discard(fitted);
  const tried: Trial[] = [...fitted.tried, ...best.tried.slice(1)].map((trial) => ({
    method: NEXT_ITEM,
    ...trial,
  }));
  return { settings: best.settings, ndcg: best.ndcg, byUser: best.byUser, tried };
}

export const usualText = () => parseOptions(textOptions, {}, NEXT_ITEM);

export const nextItem = defineMethod({
  name: NEXT_ITEM,
  reads: "interactions",
  getsAllItems: true,
  needsOrder: true,
  options: nextItemOptions,
  estimateBytes: (data, given) =>
    nextItemBytes(data, settingsFor(data.log, bytesForWeights(data), given)),
  async train(run, data, given) {
    const prepared = await prepareNextItem(run, data, given, usualText());
    const { log } = prepared;
    const bytes = bytesForWeights(data) - (log.items < data.log.items ? 4 * log.items + 1000 : 0);
    const start = settingsFor(log, bytes, given);
    const split = given.ageDecay === undefined ? await holdOutForNextItem(run, log) : undefined;
    const best = split && (await tuneNextItem(run, prepared, split, start, given));
    if (split) freeSplit(run, split);
    const settings = best?.settings ?? start;
    return {
      scorer: prepared.widen(await prepared.fit(log, settings)),
      options: settings,
      report: { tried: best?.tried },
    };
  },
  loaders: {
    [NEXT_ITEM]: async (run, part) =>
      nativeScorer(NEXT_ITEM, await run.task("load next-item", part.tensors())),
  },
});
