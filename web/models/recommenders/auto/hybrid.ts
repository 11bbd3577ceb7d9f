// "auto" for a log and a catalogue together.
import * as v from "valibot";
import type { CheckedDocument } from "../../../contract/documents.js";
import type { Trial } from "../../../contract/recommenders.js";
import { between, whole } from "../../../core/options.js";
import { savedBytes } from "../../../format/parts.js";
import { damaged } from "../../../format/safetensors.js";
import type { Run } from "../../../wasm/run.js";
import { type Split, logBytes } from "../base/log.js";
import { type OptionsFrom, type TrainingData, defineMethod } from "../base/method.js";
import { type Scorer, saveScorer } from "../base/scorer.js";
import { chooseWeight } from "../base/search.js";
import { trainCollaborative, widenScorer } from "../base/subset.js";
import { SCORER_BYTES } from "../base/tuned-method.js";
import { type ContentIndex, learnIndex } from "../methods/content/content-index.js";
import { saveContent } from "../methods/content/file.js";
import { readingBytes } from "../methods/content/memory.js";
import { featureEntries, topicEntries, topicSettingsOf } from "../methods/content/options.js";
import { type OverIndex, contentLoader, contentScorer } from "../methods/content/scorer.js";
import { blendOf, blendOption, collaborativeAuto, usualBytes } from "./collaborative.js";

const HYBRID = "hybrid";
const USUAL_CONTENT_WEIGHT = 0.3;
const CONTENT_WEIGHTS = [USUAL_CONTENT_WEIGHT, 0.05, 0.12, 0.2, 0.45, 0.68, 0.95];
/** Topics have a small part in the hybrid's scores, so longer sampling does not pay. */
const USUAL_SWEEPS = 100;
/** With this many users the log alone gives an item's neighbours, so no larger count is kept. */
const MANY_USERS = 100;
/** The share of the peak of reading a catalogue that its index keeps. */
const INDEX_SHARE = 0.6;

/** `users` has a count for each of the collaborative side's items. */
export function hybrid(collaborative: Scorer, users: Int32Array, contentWeight: number): OverIndex {
  const { native, handles } = collaborative;
  return {
    method: HYBRID,
    handles,
    build: (run, index) => run.call("makeHybrid", index, native, users, contentWeight, false),
    byLog: (run, index) => run.call("makeHybrid", index, native, users, contentWeight, true),
    save: (run, withUsers) => ({
      fields: { contentWeight, items: users.length },
      tensors: { users: { shape: [users.length], data: users } },
      parts: { collaborative: saveScorer(run, collaborative, withUsers) },
    }),
  };
}

/** An item whose users had no other counts as unread. */
function usersOf(run: Run, { log }: TrainingData): Int32Array {
  const all = run.call("usersOfItems", log.handle);
  const users = new Int32Array(all.length);
  for (const item of run.call("commonItems", log.handle, 1))
    users[item] = Math.min(all[item], MANY_USERS);
  return users;
}

/** `tuned` and `split` are of the common items alone. */
async function chooseContentWeight(
  run: Run,
  { log, common }: TrainingData,
  index: ContentIndex,
  users: Int32Array,
  tuned: Scorer,
  split: Split,
) {
  const scorer = widenScorer(run, tuned, common, log.items);
  const histories = run.call("widenLog", split.histories, common, log.items);
  const indices = split.targets.indices.map((item) => common[item]);
  const wide = { ...split, histories, targets: { ...split.targets, columns: log.items, indices } };
  const both = contentScorer(run, index, hybrid(scorer, users, USUAL_CONTENT_WEIGHT));
  const { weight, tried } = await chooseWeight(
    run,
    both,
    wide,
    CONTENT_WEIGHTS,
    "weighing content",
  );
  run.free([both.native, histories, ...(scorer === tuned ? [] : [scorer.native])]);
  return {
    contentWeight: weight,
    tried: tried.map(({ weight, ndcg }): Trial => ({
      method: "auto",
      options: { contentWeight: weight },
      ndcg,
    })),
  };
}

export const contentOptions = { ...topicEntries, ...featureEntries };

export function learnHybridIndex(
  run: Run,
  documents: CheckedDocument[],
  given: OptionsFrom<typeof contentOptions>,
) {
  return learnIndex(run, documents, {
    text: given.text,
    features: given.features,
    keepsTexts: false,
    keepsVectors: true,
    refined: true,
    topics: topicSettingsOf(documents, { ...given, iterations: given.iterations ?? USUAL_SWEEPS }),
  });
}

export const hybridAuto = defineMethod({
  name: "auto",
  reads: "both",
  options: {
    ...contentOptions,
    /** Skips the search among collaborative methods. `report.options` gives it. */
    blend: blendOption,
    /** Content's share in the score of an item that has readers. That search chooses it too; without one it is 0.3. */
    contentWeight: v.optional(between(0, 1)),
  },
  estimateBytes(data, given) {
    const { documents, log, common } = data;
    const content = readingBytes(documents, topicSettingsOf(documents, given).topics);
    if (common.length === 0) return content;
    const narrow = { ...data, log: { ...log, items: common.length } };
    const collaborative = collaborativeAuto.estimateBytes(narrow, { blend: given.blend });
    return Math.max(content, INDEX_SHARE * content + logBytes(log) + collaborative);
  },
  async train(run, all, { blend, contentWeight, ...given }) {
    const { index, options, report } = await run.within(0.3, () =>
      learnHybridIndex(run, all.documents, given),
    );
    const contentBytes = savedBytes(saveContent(run, index), "int8") + all.log.items;
    const overheadBytes = all.overheadBytes + contentBytes + 2 * SCORER_BYTES;
    const { maxBytes = overheadBytes + usualBytes(all.log.items) } = all;

    const users = usersOf(run, all);
    let chosen = { contentWeight: contentWeight ?? USUAL_CONTENT_WEIGHT, tried: [] as Trial[] };
    const data: TrainingData = {
      ...all,
      overheadBytes,
      maxBytes,
      async onTuned(scorer, split) {
        if (contentWeight === undefined)
          chosen = await chooseContentWeight(run, all, index, users, scorer, split);
      },
    };
    const trained = await trainCollaborative(run, collaborativeAuto, data, { blend });
    const search = trained.report as { tried?: Trial[] } | undefined;
    return {
      scorer: contentScorer(run, index, hybrid(trained.scorer, users, chosen.contentWeight)),
      options: {
        ...given,
        ...options,
        blend: blendOf(trained.options),
        contentWeight: chosen.contentWeight,
        maxBytes,
      },
      report: { ...report, ...search, tried: [...(search?.tried ?? []), ...chosen.tried] },
    };
  },
  loaders: {
    [HYBRID]: contentLoader(
      async (_run, { part: stored, items: most, load }) => {
        const part = stored();
        const { contentWeight, items } = part.fields(
          v.object({ contentWeight: between(0, 1), items: whole(1, most) }),
        );
        const { users: counts, read } = part.tensors();
        const users = counts?.data ?? new Int32Array(items);
        if (!(users instanceof Int32Array) || !(counts ?? read))
          throw damaged("its read items are missing");
        // Version 1 lists them, without their counts.
        for (const item of read?.data ?? []) users[item] = MANY_USERS;
        return hybrid(await load(part.part("collaborative"), items), users, contentWeight);
      },
      { refined: true },
    ),
  },
});
