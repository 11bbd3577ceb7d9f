import * as v from "valibot";
import { clamp } from "../../../../core/numbers.js";
import { between, whole } from "../../../../core/options.js";
import { damaged } from "../../../../format/safetensors.js";
import type { CtrOptions } from "../../../../wasm/bindings.js";
import type { Handle } from "../../../../wasm/module.js";
import type { Run } from "../../../../wasm/run.js";
import { defineMethod } from "../../base/method.js";
import type { Scorer } from "../../base/scorer.js";
import { type Log, freeSplit, holdOut, narrowLog } from "../../base/log.js";
import { coordinateSearch, judge, mean, trialsFor } from "../../base/search.js";
import { alternationBytes, alternationWork } from "../wmf.js";
import { shelfBytes, topicEntries, usualTopics } from "./options.js";
import { type Ranker, contentLoader, contentScorer } from "./scorer.js";
import { type Shelf, learnShelf } from "./shelf.js";

const FEATURES = { ctr: "words", "ctr-tags": "tags-as-new-words", "mm-ctr": "words+tags" } as const;
const MOST_USUAL_TOPICS = 200;
const RIDGE = [1e-3, 1e9] as const;
const FIRST_ITEM_RIDGE = 0.3;
const FIRST_USER_RIDGE = 3;

const ctrOptions = {
  ...topicEntries,
  /** λv: how closely an item's vector keeps to its topics. Chosen on held-out users by default. */
  itemRegularization: v.optional(between(...RIDGE)),
  /** λu. 3, unless it is chosen along with `itemRegularization`. */
  userRegularization: v.optional(between(...RIDGE)),
  /** b: the confidence of a pair that is not in the log, beside 1 for one that is. Follows the data by default. */
  unobservedWeight: v.optional(between(1e-4, 0.99)),
  /** 6 by default. */
  epochs: v.optional(whole(1, 10_000), 6),
};

const ctrRanker = (method: string, weights: Handle): Ranker => ({
  method,
  handles: [weights],
  build: (run, { content }) => run.call("makeCtr", content, weights),
  save: (run) => ({ tensors: run.call("tensorsOf", weights) }),
  taste: (run, native, history) => run.call("userVector", native, history),
});

async function fit(run: Run, name: string, log: Log, shelf: Shelf, settings: CtrOptions) {
  const weights = await run.task("trainCtr", log.handle, shelf.content, settings);
  return contentScorer(run, shelf, ctrRanker(name, weights));
}

/** θ is fitted once. A λv is judged on read items and on the same items as if unread, in equal parts. */
async function chooseRidge(
  run: Run,
  name: string,
  log: Log,
  shelf: Shelf,
  start: CtrOptions,
  given: object,
) {
  const split = await holdOut(run, log);
  if (!split) return { settings: start, tried: [] };
  const { histories, targets } = split;
  const shared = new Set([shelf.content, shelf.topics?.model]);
  const discard = ({ handles }: Scorer) => run.free(handles.filter((each) => !shared.has(each)));
  const { settings, tried } = await coordinateSearch(run, {
    start,
    knobs: (["itemRegularization", "userRegularization"] as const)
      .filter((knob) => !(knob in given))
      .map((knob) => ({ name: knob, factor: 3, range: RIDGE })),
    trials: trialsFor(start.epochs * alternationWork(log, shelf.topics?.topics ?? 0)),
    phase: `tuning ${name}`,
    async attempt(settings) {
      const { scorer, ndcg } = await judge(
        run,
        await fit(run, name, split.training, shelf, settings),
        split,
      );
      const unread = await run.task("unreadNdcg", scorer.native, shelf.content, histories, targets);
      discard(scorer);
      return { ndcg: Math.sqrt(ndcg * mean(unread)) };
    },
  });
  freeSplit(run, split);
  return { settings, tried: tried.map((trial) => ({ method: name, ...trial })) };
}

export const ctr = <const Name extends keyof typeof FEATURES>(name: Name) =>
  defineMethod({
    name,
    reads: "both",
    options: ctrOptions,
    estimateBytes({ documents, log }, given) {
      const { topics = usualTopics(documents.length, MOST_USUAL_TOPICS) } = given;
      return shelfBytes(documents, topics) + 1.5 * alternationBytes(log, topics);
    },
    async train(run, { documents, log: all, common }, given) {
      const { topics = usualTopics(documents.length, MOST_USUAL_TOPICS) } = given;
      const reading = {
        features: name === "ctr" ? ("words" as const) : undefined,
        keepsTexts: false,
        keepsVectors: false,
      };
      const topicSettings = { ...given, topics, features: FEATURES[name] };
      const { shelf, options } = await learnShelf(
        run,
        documents,
        reading,
        given.text,
        topicSettings,
      );
      const log = narrowLog(run, all, common, { keepsNumbers: true });
      const density = all.pairs / all.users / all.items;
      const start = {
        itemRegularization: given.itemRegularization ?? FIRST_ITEM_RIDGE,
        userRegularization: given.userRegularization ?? FIRST_USER_RIDGE,
        unobservedWeight:
          given.unobservedWeight ?? Number(clamp(10 * density, 0.02, 0.3).toPrecision(2)),
        epochs: given.epochs,
      };
      const { settings, tried } =
        given.itemRegularization === undefined
          ? await chooseRidge(run, name, log, shelf, start, given)
          : { settings: start, tried: undefined };
      const scorer = await fit(run, name, log, shelf, settings);
      return { scorer, options: { ...options, topics, ...settings }, report: { tried } };
    },
    loaders: {
      [name]: contentLoader((run, part, { topics }, items) => {
        if (!topics) throw damaged("its topics are missing");
        return ctrRanker(name, run.call("loadCtrWeights", part().tensors(), items, topics.topics));
      }),
    },
  });
