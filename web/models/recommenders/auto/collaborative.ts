// "auto" for a log: tunes the methods that suit it, and blends them where that wins.
import * as v from "valibot";
import type { Trial } from "../../../contract/recommenders.js";
import { clamp } from "../../../core/numbers.js";
import { between, oneOf, optionsOf, parseOptions } from "../../../core/options.js";
import type { Run } from "../../../wasm/run.js";
import { BLEND_WEIGHT, MOST_PARTS, blendScorer } from "../base/blend.js";
import { type Split, freeSplit, holdOut } from "../base/log.js";
import { type Method, type Trained, type TrainingData, defineMethod } from "../base/method.js";
import { popularity } from "../base/popularity.js";
import type { Scorer } from "../base/scorer.js";
import { chooseWeight, judge } from "../base/search.js";
import type { Settings } from "../base/settings.js";
import { SCORER_BYTES, type TunedMethod, bytesForWeights, isTuned } from "../base/tuned-method.js";
import { NAMED_METHODS } from "../methods/index.js";

const TUNED = (NAMED_METHODS as readonly Method[]).filter(isTuned);
type TunedName = Extract<(typeof NAMED_METHODS)[number], { family: unknown }>["name"];

/** For each candidate. A blend forgives settings that are a little off, so it is less than a method gets alone. */
const SEARCH_WORK = 6e10;
/** The most of the budget that the factors take, beside item-to-item weights. */
const FACTOR_SHARE = 0.3;
/** Of the second best, beside 1 for the best. */
const BLEND_WEIGHTS = [0.5, 0.125, 0.25, 1, 2];
/** The best single method was picked for its luck on these users too, so a blend need only come close. */
const BLEND_MARGIN = 0.995;
/** The same list for everyone is chosen only if it is this much better. */
const POPULARITY_MARGIN = 1.1;

interface Candidate {
  row: TunedMethod;
  settings: Settings;
  weight: number;
}

export const blendOption = v.optional(
  v.pipe(
    v.array(
      v.looseObject({
        method: oneOf(TUNED.map(({ name }) => name as TunedName)),
        weight: between(...BLEND_WEIGHT),
      }),
      "a list of { method, weight }",
    ),
    v.maxLength(MOST_PARTS, `a list of at most ${MOST_PARTS} parts`),
  ),
);

export type Blend = NonNullable<v.InferOutput<typeof blendOption>>;

/** What `auto` chose for a log, from the options that repeat it, as a blend. It is empty for popularity. */
export function blendOf(options: object): Blend {
  const { method, maxBytes, blend, ...own } = options as {
    method: string;
    maxBytes?: number;
    blend?: Blend;
  };
  return (
    blend ?? (method === "popularity" ? [] : [{ method: method as TunedName, weight: 1, ...own }])
  );
}

/** For the weights: 4 to 8 MB, which a page can bear, unless the catalogue needs more. */
export const usualBytes = (items: number) => Math.max(clamp(600 * items, 4e6, 8e6), 160 * items);

const maxBytesFor = ({ maxBytes, overheadBytes, log }: TrainingData) =>
  maxBytes ?? overheadBytes + usualBytes(log.items);

/** Each kind of item-to-item weights that could share the budget with factors, and then the factors. */
function candidatesFor(data: TrainingData): Candidate[] {
  const { log } = data;
  const familyIn = (family: TunedMethod["family"], bytes: number, isAlone = false) =>
    TUNED.filter((row) => row.family === family).flatMap((row) => {
      const usual = row.settle(log, bytes);
      const settings = isAlone ? usual : row.inAuto(log, usual, bytes);
      return settings ? [{ row, settings, weight: 1 }] : [];
    });
  const bytesAlone = bytesForWeights({ ...data, maxBytes: maxBytesFor(data) });
  const bytes = bytesAlone - 2 * SCORER_BYTES;
  const factors = familyIn("factors", FACTOR_SHARE * bytes);
  const width = Math.max(...factors.map(({ settings }) => Number(settings.factors)));
  const weights = familyIn("weights", bytes - (width + 4) * log.items);
  return weights.length > 0 ? [...weights, ...factors] : familyIn("factors", bytesAlone, true);
}

function candidatesOf(data: TrainingData, blend: v.InferOutput<typeof blendOption>): Candidate[] {
  if (!blend) return candidatesFor(data);
  return blend.map(({ method, weight, ...given }) => {
    const [row] = TUNED.filter(({ name }) => name === method);
    const own = parseOptions(optionsOf(row.options), given, `"${method}" in "blend"`);
    return {
      row,
      weight,
      settings: row.settle(data.log, bytesForWeights(data) / blend.length, own),
    };
  });
}

const optionsOfPart = ({ row, settings, weight }: Candidate) => ({
  method: row.name,
  weight,
  ...settings,
});

/** The best candidate, or the best weights from item to item blended with the factors. */
async function choose(
  run: Run,
  data: TrainingData,
  candidates: Candidate[],
  split: Split,
  tried: Trial[],
) {
  const tuned = [];
  for (const { row, settings } of candidates) {
    const best = await row.tune(run, split, settings, SEARCH_WORK);
    tried.push(...best.tried.map((trial) => ({ method: row.name, ...trial })));
    tuned.push({ ...best, row, weight: 1 });
  }
  const [first] = tuned.sort((a, b) => b.ndcg - a.ndcg);
  const second = tuned.find(({ row }) => row.family !== first.row.family);
  let winner: { parts: Candidate[]; ndcg: number } = { parts: [first], ndcg: first.ndcg };
  if (second) {
    const partsAt = (weight: number) => [first, { ...second, weight }];
    const both = blendScorer(run, [first.scorer, second.scorer], [1, 1]);
    const blend = await chooseWeight(run, both, split, BLEND_WEIGHTS, "blending");
    run.free([both.native]);
    for (const { weight, ndcg } of blend.tried)
      tried.push({ method: "auto", options: { blend: partsAt(weight).map(optionsOfPart) }, ndcg });
    if (blend.ndcg > BLEND_MARGIN * first.ndcg)
      winner = { parts: partsAt(blend.weight), ndcg: blend.ndcg };
  }
  if (data.onTuned) {
    const scorers =
      winner.parts.length > 1 && second ? [first.scorer, second.scorer] : [first.scorer];
    const blend = blendScorer(
      run,
      scorers,
      winner.parts.map(({ weight }) => weight),
    );
    await data.onTuned(blend, split);
    run.free([blend.native]);
  }
  run.free(tuned.flatMap(({ scorer }) => scorer.handles));
  return winner;
}

async function refit(run: Run, data: TrainingData, parts: Candidate[]): Promise<Trained> {
  if (parts.length === 0)
    return { ...(await popularity.train(run, data, {})), options: { method: "popularity" } };
  const scorers: Scorer[] = [];
  for (const { row, settings } of parts) scorers.push(await row.fit(run, data.log, settings));
  const [{ row, settings }] = parts;
  if (parts.length === 1) return { scorer: scorers[0], options: { method: row.name, ...settings } };
  const weights = parts.map(({ weight }) => weight);
  return {
    scorer: blendScorer(run, scorers, weights),
    options: { blend: parts.map(optionsOfPart) },
  };
}

export const collaborativeAuto = defineMethod({
  name: "auto",
  reads: "interactions",
  options: {
    /** Skips the search, and trains these with these weights; none means popularity. `report.options` gives it. */
    blend: blendOption,
  },
  estimateBytes(data, { blend }) {
    const peaks = candidatesOf(data, blend).map(({ row, settings }) =>
      row.peakBytes(data.log, settings),
    );
    // A search keeps its best trials, which can split the room that the next one needs.
    return (blend ? 1.2 : 1.6) * Math.max(0, ...peaks);
  },
  async train(run, data, { blend }) {
    const candidates = candidatesOf(data, blend);
    if (blend) return refit(run, data, candidates);

    const split = await holdOut(run, data.log);
    const tried: Trial[] = [];
    let parts = candidates.slice(0, 1);
    if (split) {
      const { scorer } = await popularity.train(run, { ...data, log: split.training }, {});
      const baseline = await judge(run, scorer, split);
      tried.push({ method: "popularity", options: {}, ndcg: baseline.ndcg });
      const winner = await choose(run, data, candidates, split, tried);
      parts = baseline.ndcg > POPULARITY_MARGIN * winner.ndcg ? [] : winner.parts;
      freeSplit(run, split);
    }
    const trained = await refit(run, data, parts);
    return {
      scorer: trained.scorer,
      options: { ...trained.options, maxBytes: maxBytesFor(data) },
      report: { heldOutUsers: split?.targets.rows ?? 0, tried },
    };
  },
});
