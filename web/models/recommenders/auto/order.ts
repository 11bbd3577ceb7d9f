// "auto" for a log with times: adds `next-item` for ordered queries, where order tells something.
import * as v from "valibot";
import type { Trial } from "../../../contract/recommenders.js";
import { optionsOf } from "../../../core/options.js";
import { savedBytes } from "../../../format/parts.js";
import type { Run } from "../../../wasm/run.js";
import type { TextSettings } from "../../text/index.js";
import { type Split, freeSplit } from "../base/log.js";
import type { GivenOptions, Method, Trained, TrainingData } from "../base/method.js";
import { saveScorer } from "../base/scorer.js";
import { judge, leadOf } from "../base/search.js";
import { trainCollaborative, trainRow } from "../base/subset.js";
import { SCORER_BYTES, bytesForWeights } from "../base/tuned-method.js";
import {
  BLIND_TO_ORDER,
  NEXT_ITEM,
  type NextItemSettings,
  type Prepared,
  holdOutForNextItem,
  nextItemBytes,
  nextItemOptions,
  prepareNextItem,
  settingsFor,
  tuneNextItem,
  usualText,
} from "../methods/next-item.js";
import { type Blend, blendOf, collaborativeAuto } from "./collaborative.js";

/** In standard errors: by how much order must lead the same model without it. */
const LEAST_LEAD = 2;
/** Of a `maxBytes` that was given. */
const BUDGET_SHARE = 0.4;

const orderOptions = {
  /** Skips the search for an order-aware part, and trains `next-item` with these settings, or none. `report.options` gives it. */
  nextItem: v.optional(
    v.union([v.literal(false), optionsOf(nextItemOptions)], "false, or the options of next-item"),
  ),
};

interface Given {
  nextItem?: false | Partial<NextItemSettings>;
  blend?: Blend;
  text?: TextSettings;
}

/** Tunes `next-item`, unless it does as well without the order. */
async function tuneOrder(
  run: Run,
  prepared: Prepared,
  split: Split,
  start: NextItemSettings,
  tried: Trial[],
) {
  const attempt = (settings: NextItemSettings, done: number) =>
    run.during({ phase: "testing order", done, total: 2 }, async () =>
      judge(run, await prepared.fit(split.training, settings), split),
    );
  const options = { ...start, ...BLIND_TO_ORDER };
  const blind = await attempt(options, 0);
  run.free(blind.scorer.handles);
  const first = await attempt(start, 1);
  tried.push({ method: NEXT_ITEM, options, ndcg: blind.ndcg });
  if (leadOf(first, blind) >= LEAST_LEAD) {
    const best = await tuneNextItem(run, prepared, split, start, {}, first);
    tried.push(...best.tried);
    return best;
  }
  run.free(first.scorer.handles);
  tried.push({ method: NEXT_ITEM, options: start, ndcg: first.ndcg });
  return undefined;
}

/** What the model of sets reaches on the held-out last items. */
async function judgeSets(
  run: Run,
  data: TrainingData,
  { members }: Prepared,
  split: Split,
  blend: Blend,
) {
  const common =
    members.length === data.common.length ? members.map((_, item) => item) : data.common;
  const { scorer } = await trainCollaborative(
    run,
    collaborativeAuto,
    { ...data, log: split.training, common },
    { blend },
  );
  const { ndcg } = await judge(run, scorer, split);
  run.free(scorer.handles);
  return ndcg;
}

async function trainWithOrder(
  run: Run,
  row: Method,
  data: TrainingData,
  all: GivenOptions,
): Promise<Trained> {
  const { nextItem, ...own } = all as Given;
  const isWanted = nextItem ?? (own.blend === undefined && data.log.events > 0);
  if (!isWanted || data.common.length === 0) return trainRow(run, row, data, own);

  const prepared = await prepareNextItem(run, data, nextItem || {}, own.text ?? usualText());
  const start = settingsFor(prepared.log, BUDGET_SHARE * bytesForWeights(data), nextItem || {});
  run.reserve(
    nextItemBytes(data, start),
    "Learning the log's order",
    'Use less data, or "nextItem: false".',
  );
  const tried: Trial[] = [];
  const split = nextItem ? undefined : await holdOutForNextItem(run, prepared.log);
  const best =
    split && (await run.within(0.4, () => tuneOrder(run, prepared, split, start, tried)));
  const settings = nextItem ? start : best?.settings;
  let sequence =
    settings && prepared.widen(await run.within(0.1, () => prepared.fit(prepared.log, settings)));

  const bytes = sequence ? savedBytes(saveScorer(run, sequence), "int8") + SCORER_BYTES : 0;
  const sets = await trainRow(
    run,
    row,
    { ...data, overheadBytes: data.overheadBytes + bytes },
    own,
  );
  const blend = blendOf(sets.options);
  if (split && best) {
    const ndcg = await run.during({ phase: "comparing order", done: 0, total: 1 }, () =>
      judgeSets(run, data, prepared, split, blend),
    );
    tried.push({ method: "auto", options: { blend, nextItem: false }, ndcg });
    if (ndcg >= best.ndcg) sequence = undefined;
  }
  if (split) freeSplit(run, split);

  const report = sets.report as { tried?: Trial[] } | undefined;
  const { method, maxBytes } = sets.options as { method: string; maxBytes?: number };
  const inAuto = method === "auto" ? sets.options : { method: "auto", blend, maxBytes };
  return {
    scorer: sets.scorer,
    sequence,
    options: sequence ? { ...inAuto, nextItem: settings } : sets.options,
    report: tried.length > 0 ? { ...report, tried: [...(report?.tried ?? []), ...tried] } : report,
  };
}

export function withOrder<Entries extends v.ObjectEntries>(
  row: Method<"auto", Entries>,
): Method<"auto", Entries & typeof orderOptions> {
  return {
    ...row,
    getsAllItems: true,
    options: { ...row.options, ...orderOptions },
    // Each part claims its own memory, once it knows its items. A hybrid can tell from the start.
    estimateBytes: (data, given) =>
      row.reads === "both" ? row.estimateBytes(data, given as never) : 0,
    train: (run, data, given) => trainWithOrder(run, row, data, given),
  };
}
