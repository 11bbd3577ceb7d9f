// "auto" for a log and a catalogue together.
import * as v from "valibot";
import type { Trial } from "../../../contract/recommenders.js";
import { between, whole } from "../../../core/options.js";
import { savedBytes } from "../../../format/parts.js";
import { damaged } from "../../../format/safetensors.js";
import type { Run } from "../../../wasm/run.js";
import { type TrainingData, defineMethod } from "../base/method.js";
import { type Scorer, saveScorer } from "../base/scorer.js";
import { freeSplit, holdOut } from "../base/log.js";
import { coordinateSearch, judge } from "../base/search.js";
import { trainCollaborative } from "../base/subset.js";
import { SCORER_BYTES } from "../base/tuned-method.js";
import {
  blendLikeness,
  learnTopicShelf,
  plainLikeness,
  topicsFor,
} from "../methods/content/lone-reader.js";
import { featureEntries, shelfBytes, topicEntries } from "../methods/content/options.js";
import { type Ranker, contentLoader, contentScorer } from "../methods/content/scorer.js";
import { type Shelf, saveShelf } from "../methods/content/shelf.js";
import { blendOption, collaborativeAuto, usualBytes } from "./collaborative.js";

const HYBRID = "hybrid";
const CONTENT_WEIGHT = [0.01, 0.95] as const;
const USUAL_CONTENT_WEIGHT = 0.3;
/** Cosines of topics are several times those of tf-idf. */
const TOPIC_WEIGHT = 0.05;

type Blend = v.InferOutput<typeof blendOption>;

function hybridRanker(collaborative: Scorer, read: Int32Array, contentWeight: number): Ranker {
  return {
    method: HYBRID,
    handles: collaborative.handles,
    build(run, shelf) {
      const likeness = blendLikeness(run, [
        [plainLikeness(run, shelf), 1],
        [run.call("makeTopicLikeness", shelf.content, 1), TOPIC_WEIGHT],
      ]);
      const hybrid = run.call("makeHybrid", collaborative.native, likeness, read, contentWeight);
      run.free([likeness]);
      return hybrid;
    },
    save: (run) => ({
      fields: { contentWeight, items: run.call("itemsOf", collaborative.native) },
      tensors: { read: { shape: [read.length], data: read } },
      parts: { collaborative: saveScorer(run, collaborative) },
    }),
  };
}

/** The log's side, with its choice written as a `blend`, which is empty for popularity. */
async function trainOnLog(run: Run, data: TrainingData, blend: Blend) {
  const trained = await trainCollaborative(run, collaborativeAuto, data, { blend });
  const { method, maxBytes, ...own } = trained.options as {
    method: string;
    maxBytes?: number;
    blend?: Blend;
  };
  const chosen = own.blend ?? (method === "popularity" ? [] : [{ method, weight: 1, ...own }]);
  const read = run.call("commonItems", data.log.handle, 1);
  return { ...trained, blend: chosen as Blend, read };
}

async function chooseContentWeight(run: Run, data: TrainingData, shelf: Shelf, blend: Blend) {
  const split = await holdOut(run, data.log);
  if (!split) return { contentWeight: USUAL_CONTENT_WEIGHT, tried: [] };
  const { scorer, read } = await run.during({ phase: "weighing content", done: 0, total: 6 }, () =>
    trainOnLog(run, { ...data, log: split.training }, blend),
  );
  const best = await coordinateSearch(run, {
    start: { contentWeight: USUAL_CONTENT_WEIGHT },
    knobs: [{ name: "contentWeight", factor: 1.5, range: CONTENT_WEIGHT }],
    trials: 6,
    phase: "weighing content",
    attempt: ({ contentWeight }) =>
      judge(run, contentScorer(run, shelf, hybridRanker(scorer, read, contentWeight)), split),
    discard: ({ scorer }) => run.free([scorer.native]),
  });
  freeSplit(run, split);
  run.free([best.scorer.native, ...scorer.handles]);
  return { ...best.settings, tried: best.tried.map((trial) => ({ method: "auto", ...trial })) };
}

export const hybridAuto = defineMethod({
  name: "auto",
  reads: "both",
  options: {
    ...topicEntries,
    ...featureEntries,
    /** Skips the search among collaborative methods. `report.options` gives it. */
    blend: blendOption,
    /** Content's share in the score of an item that has readers. Chosen on held-out users by default. */
    contentWeight: v.optional(between(0, 1)),
  },
  estimateBytes: (data, { topics }) => shelfBytes(data.documents, topicsFor(data, topics)),
  async train(run, all, { blend: givenBlend, contentWeight: givenWeight, ...given }) {
    const reading = { features: given.features, keepsTexts: false, keepsVectors: true };
    const { shelf, options } = await learnTopicShelf(run, all, reading, given);
    const contentBytes = savedBytes(saveShelf(run, shelf), "int8") + 4 * all.log.items;
    const overheadBytes = all.overheadBytes + contentBytes + 2 * SCORER_BYTES;
    const { maxBytes = overheadBytes + usualBytes(all.log.items) } = all;
    const data = { ...all, overheadBytes, maxBytes };
    const { scorer, blend, read, report } = await trainOnLog(run, data, givenBlend);
    const { contentWeight, tried } =
      givenWeight === undefined
        ? await chooseContentWeight(run, data, shelf, blend)
        : { contentWeight: givenWeight, tried: [] };
    const search = report as { tried?: Trial[] } | undefined;
    return {
      scorer: contentScorer(run, shelf, hybridRanker(scorer, read, contentWeight)),
      options: { ...options, blend, contentWeight, maxBytes },
      report: { ...search, tried: [...(search?.tried ?? []), ...tried] },
    };
  },
  loaders: {
    [HYBRID]: contentLoader(async (run, stored, _shelf, most, load) => {
      const part = stored();
      const fields = part.fields(v.object({ contentWeight: between(0, 1), items: whole(1, most) }));
      const read = part.tensors().read?.data;
      if (!(read instanceof Int32Array)) throw damaged("its list of read items is missing");
      const collaborative = await load(part.part("collaborative"), fields.items);
      return hybridRanker(collaborative, read, fields.contentWeight);
    }),
  },
});
