// "auto" for a log: tunes the methods that suit it, and blends them where that wins.
import * as v from "valibot";
import type { Trial } from "../../../contract/recommenders.js";
import { clamp } from "../../../core/numbers.js";
import { between, oneOf, optionsOf, parseOptions } from "../../../core/options.js";
import type { HeldOutUsers } from "../../../wasm/bindings.js";
import type { Run } from "../../../wasm/run.js";
import { ease, exactWork, neighborsWithin, slim } from "../linear/item-weights.js";
import { type AnyTunable, SCORER_BYTES, bytesForWeights, searchOn } from "../linear/tunable.js";
import { wmf } from "../linear/wmf.js";
import {
  type Scorer,
  type Trained,
  type TrainingData,
  defineMethod,
  nativeScorer,
} from "../method.js";
import { popularity } from "../popularity.js";
import { climb, holdOut, ndcgOf } from "../tuning.js";
import { BLEND, BLEND_WEIGHT, MOST_PARTS, blendScorer, loadBlend } from "./blend.js";

const TUNABLES = { ease, wmf, slim } as unknown as Record<"ease" | "wmf" | "slim", AnyTunable>;

/** Beside the weights, more factors than `wmf` takes alone are worth their time. */
const FACTOR_GROWTH = 1.5;
/** The most of the budget that the factors take, beside item-to-item weights. */
const FACTOR_SHARE = 0.3;
const LEAST_NEIGHBORS = 8;
/** Past this work for one fit, EASE goes by blocks, and SLIM is not tried. */
const MOST_EXACT_WORK = 1.5e11;
const MOST_SLIM_WORK = 8e9;
/** The best single method was picked for its luck on these users too, so a blend need only come close. */
const BLEND_MARGIN = 0.995;
/** The same list for everyone is chosen only if it is this much better. */
const POPULARITY_MARGIN = 1.1;

interface Candidate {
  method: keyof typeof TUNABLES;
  settings: Record<string, unknown>;
  weight: number;
}

export const blendOption = v.optional(
  v.pipe(
    v.array(
      v.looseObject({ method: oneOf(["ease", "wmf", "slim"]), weight: between(...BLEND_WEIGHT) }),
      "a list of { method, weight }",
    ),
    v.maxLength(MOST_PARTS, `a list of at most ${MOST_PARTS} parts`),
  ),
);

/** For the weights: 4 to 8 MB, which a page can bear, unless the catalogue needs more. */
export const usualBytes = (items: number) => Math.max(clamp(600 * items, 4e6, 8e6), 160 * items);

const maxBytesFor = ({ maxBytes, overheadBytes, interactions }: TrainingData) =>
  maxBytes ?? overheadBytes + usualBytes(interactions.columns);

/** Factors, and each kind of item-to-item weights that could share the budget with them. */
function candidatesFor(data: TrainingData): Candidate[] {
  const { interactions: log } = data;
  const bytesAlone = bytesForWeights({ ...data, maxBytes: maxBytesFor(data) });
  const bytes = bytesAlone - 2 * SCORER_BYTES;
  const usual = wmf.defaults(log, Infinity);
  const fitting = Math.floor((FACTOR_SHARE * bytes) / log.columns) - 4;
  const factors = { ...usual, factors: clamp(fitting, 1, FACTOR_GROWTH * usual.factors) };
  const rest = bytes - (factors.factors + 4) * log.columns;
  const candidate = (method: Candidate["method"], settings: object): Candidate => ({
    method,
    settings: { ...settings },
    weight: 1,
  });
  if (neighborsWithin(log.columns, rest) < LEAST_NEIGHBORS) {
    return [candidate("wmf", wmf.defaults(log, bytesAlone))];
  }
  const sparse = slim.defaults(log, rest);
  return [
    candidate("ease", { ...ease.defaults(log, rest), exact: exactWork(log) <= MOST_EXACT_WORK }),
    candidate("wmf", factors),
    ...(slim.work(log, sparse) <= MOST_SLIM_WORK ? [candidate("slim", sparse)] : []),
  ];
}

function candidatesOf(data: TrainingData, blend: v.InferOutput<typeof blendOption>): Candidate[] {
  if (!blend) return candidatesFor(data);
  return blend.map(({ method, weight, ...given }) => {
    const { options, defaults } = TUNABLES[method];
    const own = parseOptions(optionsOf(options), given, `"${method}" in "blend"`);
    const bytes = bytesForWeights(data) / blend.length;
    return { method, weight, settings: { ...defaults(data.interactions, bytes), ...own } };
  });
}

const optionsOfPart = ({ method, settings, weight }: Candidate) => ({
  method,
  weight,
  ...settings,
});

/** The best candidate, or the best weights from item to item blended with the factors. */
async function choose(run: Run, candidates: Candidate[], split: HeldOutUsers, tried: Trial[]) {
  const tuned = [];
  for (const { method, settings } of candidates) {
    const best = await searchOn(run, TUNABLES[method], split, settings, {});
    tried.push(...best.tried.map((trial) => ({ method, ...trial })));
    tuned.push({ ...best, method, weight: 1 });
  }
  const [first] = tuned.sort((a, b) => b.ndcg - a.ndcg);
  const second = tuned.find(({ method }) => (method === "wmf") !== (first.method === "wmf"));
  let winner: { parts: Candidate[]; ndcg: number } = { parts: [first], ndcg: first.ndcg };
  if (second) {
    const partsAt = (weight: number) => [first, { ...second, weight }];
    const blend = await climb(run, split, {
      start: { weight: 0.5 },
      knobs: [{ name: "weight", factor: 2, range: BLEND_WEIGHT }],
      trials: 6,
      phase: "blending",
      fit: async ({ weight }) => blendScorer(run, [first.scorer, second.scorer], [1, weight]),
      discard: ({ native }) => run.free([native]),
    });
    for (const { options, ndcg } of blend.tried) {
      tried.push({
        method: "auto",
        options: { blend: partsAt(options.weight).map(optionsOfPart) },
        ndcg,
      });
    }
    if (blend.ndcg > BLEND_MARGIN * first.ndcg) {
      winner = { parts: partsAt(blend.settings.weight), ndcg: blend.ndcg };
    }
    run.free(blend.scorer.handles);
  }
  run.free(tuned.flatMap(({ scorer }) => scorer.handles));
  return winner;
}

async function refit(run: Run, data: TrainingData, parts: Candidate[]): Promise<Trained> {
  if (parts.length === 0) {
    return { ...(await popularity.train(run, data, {})), options: { method: "popularity" } };
  }
  const scorers: Scorer[] = [];
  for (const { method, settings } of parts) {
    scorers.push(
      nativeScorer(method, await TUNABLES[method].fit(run, data.interactions, settings)),
    );
  }
  const [{ method, settings }] = parts;
  if (parts.length === 1) return { scorer: scorers[0], options: { method, ...settings } };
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
    const peaks = candidatesOf(data, blend).map(({ method, settings }) =>
      TUNABLES[method].peakBytes(data.interactions, settings),
    );
    // A search keeps its best trials, which can split the room that the next one needs.
    return (blend ? 1.2 : 1.6) * Math.max(0, ...peaks);
  },
  async train(run, data, { blend }) {
    const { interactions: log } = data;
    const candidates = candidatesOf(data, blend);
    if (blend) return refit(run, data, candidates);

    const split = await holdOut(run, log);
    const tried: Trial[] = [];
    let parts = candidates.slice(0, 1);
    if (split) {
      const { scorer } = await popularity.train(run, { ...data, interactions: split.training }, {});
      const baseline = await ndcgOf(run, scorer, split);
      tried.push({ method: "popularity", options: {}, ndcg: baseline });
      const winner = await choose(run, candidates, split, tried);
      parts = baseline > POPULARITY_MARGIN * winner.ndcg ? [] : winner.parts;
    }
    const trained = await refit(run, data, parts);
    return {
      scorer: trained.scorer,
      options: { ...trained.options, maxBytes: maxBytesFor(data) },
      report: { heldOutUsers: split?.targets.rows ?? 0, tried },
    };
  },
  loaders: { [BLEND]: loadBlend },
});
