import * as v from "valibot";
import { clamp } from "../../../../core/numbers.js";
import { between, whole } from "../../../../core/options.js";
import { damaged } from "../../../../format/safetensors.js";
import type { CtrOptions } from "../../../../wasm/bindings.js";
import type { Handle } from "../../../../wasm/module.js";
import type { Run } from "../../../../wasm/run.js";
import { defineMethod } from "../../base/method.js";
import { type Log, freeSplit, holdOut, narrowLog } from "../../base/log.js";
import { coordinateSearch, judge, mean, trialsFor } from "../../base/search.js";
import { alternationBytes, alternationWork } from "../wmf.js";
import { type ContentIndex, learnIndex } from "./content-index.js";
import { readingBytes } from "./memory.js";
import { topicEntries, usualTopics } from "./options.js";
import { type OverIndex, contentLoader, contentScorer } from "./scorer.js";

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

const ctrOver = (method: string, weights: Handle): OverIndex => ({
  method,
  handles: [weights],
  build: (run, index) => run.call("makeCtr", index, weights),
  byLog: (_run, _index, own) => own,
  save: (run) => ({ tensors: run.call("tensorsOf", weights) }),
  taste: (run, native, history) => run.call("userVector", native, history),
});

/** θ is fitted once. A λv is judged on read items and on the same items as if unread, in equal parts. */
async function chooseRidge(
  run: Run,
  name: string,
  log: Log,
  index: ContentIndex,
  start: CtrOptions,
  given: object,
) {
  const split = await holdOut(run, log);
  if (!split) return { settings: start, tried: [] };
  const { histories, targets } = split;
  const { settings, tried } = await coordinateSearch(run, {
    start,
    knobs: (["itemRegularization", "userRegularization"] as const)
      .filter((knob) => !(knob in given))
      .map((knob) => ({ name: knob, factor: 3, range: RIDGE })),
    trials: trialsFor(start.epochs * alternationWork(log, index.topics?.topics ?? 0)),
    phase: `tuning ${name}`,
    async attempt(settings) {
      const weights = await run.task("trainCtr", split.training.handle, index.content, settings);
      const scorer = contentScorer(run, index, ctrOver(name, weights));
      const { ndcg } = await judge(run, scorer, split);
      const unread = await run.task("unreadNdcg", scorer.native, histories, targets);
      run.free([scorer.native, weights]);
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
      return readingBytes(documents, topics) + 1.5 * alternationBytes(log, topics);
    },
    async train(run, { documents, log: all, common }, given) {
      const { topics = usualTopics(documents.length, MOST_USUAL_TOPICS) } = given;
      const { index, options, report } = await learnIndex(run, documents, {
        text: given.text,
        features: name === "ctr" ? "words" : undefined,
        keepsTexts: false,
        keepsVectors: false,
        topics: { ...given, topics, features: FEATURES[name] },
      });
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
          ? await chooseRidge(run, name, log, index, start, given)
          : { settings: start, tried: undefined };
      const weights = await run.task("trainCtr", log.handle, index.content, settings);
      const scorer = contentScorer(run, index, ctrOver(name, weights));
      return { scorer, options: { ...options, ...settings }, report: { ...report, tried } };
    },
    loaders: {
      [name]: contentLoader((run, { part, index: { topics }, items }) => {
        if (!topics) throw damaged("its topics are missing");
        return ctrOver(name, run.call("loadCtrWeights", part().tensors(), items, topics.topics));
      }),
    },
  });
