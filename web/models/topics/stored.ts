import * as v from "valibot";
import type { CheckedDocument } from "../../contract/documents.js";
import type {
  AnnotatedWord,
  Period,
  SimilarDocument,
  Topic,
  TopicReport,
} from "../../contract/topics.js";
import type { Matrix } from "../../core/arrays.js";
import { ShelfwiseError, describe } from "../../core/errors.js";
import { IdTable, idListSchema, isId } from "../../core/ids.js";
import { between, optionsOf, parseOptions, resultCount } from "../../core/options.js";
import type { Id } from "../../core/types.js";
import type { Part } from "../../format/parts.js";
import { damaged } from "../../format/safetensors.js";
import { type FeatureSpace, loadSpace, saveSpace } from "../text/index.js";
import type { Handle } from "../../wasm/module.js";
import type { Run } from "../../wasm/run.js";
import { type ModelLoader, StoredModel } from "../stored-model.js";
import { encodeBags, splitOf, tokensIn } from "../text/terms.js";
import { labelTopics, rankedTerms } from "./describe.js";
import { type Times, periodsOf, timesSchema } from "./over-time.js";
import type { EarlierTopics } from "./start.js";

const count = resultCount(10);
const listOptions = optionsOf({ count, relevance: v.optional(between(0, 1)) });
const similarOptions = optionsOf({ count });

interface State {
  space: FeatureSpace;
  ids: IdTable;
  /** One for each topic. */
  coherence: number[];
  labels: string[];
  /** Files of version 1 lack them. */
  times?: Times;
  model: Handle;
  mixtures: Handle;
}

export class StoredTopics extends StoredModel {
  readonly kind = "topics";

  constructor(
    readonly report: TopicReport,
    private readonly state: State,
  ) {
    super();
  }

  handles() {
    return [this.state.model, this.state.mixtures];
  }

  toPart(run: Run): Part {
    const { space, ids, coherence, labels, times, model, mixtures } = this.state;
    return {
      fields: { ids: ids.ids, coherence, labels, times },
      tensors: run.call("tensorsOf", model),
      parts: { space: saveSpace(space), mixtures: { tensors: run.call("tensorsOf", mixtures) } },
    };
  }

  topics(run: Run, options: unknown): Topic[] {
    const settings = parseOptions(listOptions, options, "topics");
    const { space, ids, coherence, labels, model, mixtures } = this.state;
    const shares = run.call("topicShares", mixtures);
    const typical = run.call("typicalDocuments", mixtures, settings.count);
    return rankedTerms(run, space, run.call("topicTermsOf", model), settings).map((terms, k) => ({
      label: labels[k],
      share: shares[k],
      ...terms,
      coherence: coherence[k],
      documents: Array.from(typical[k].indices, (document) => ids.ids[document]),
    }));
  }

  overTime(run: Run, options: unknown): Period[] {
    const { times, mixtures } = this.state;
    return periodsOf(times, options, (binOf, bins) => {
      this.#reserveMixtures(run, bins);
      return run.call("sharesByBin", mixtures, binOf, bins);
    });
  }

  /** For a run with `previous`. */
  carry(run: Run): EarlierTopics {
    const { space, model, labels } = this.state;
    const { vocabulary, features, tagWeight } = space;
    return {
      topicTerms: run.call("topicTermsOf", model),
      space: { vocabulary: vocabulary.toJSON(), features, tagWeight },
      labels,
      alpha: this.report.alpha,
      options: this.report.options,
    };
  }

  mixtures(run: Run): Matrix {
    this.#reserveMixtures(run, this.state.ids.size);
    return run.call("denseMixtures", this.state.mixtures);
  }

  async infer(run: Run, documents: CheckedDocument[]): Promise<Matrix> {
    return run.call("denseMixtures", await this.#infer(run, documents));
  }

  async similar(run: Run, to: Id | CheckedDocument, options: unknown): Promise<SimilarDocument[]> {
    const { count } = parseOptions(similarOptions, options, "similar");
    const { ids, mixtures } = this.state;
    const own = isId(to) ? this.#indexOf(to) : -1;
    const mixture = isId(to)
      ? run.call("mixtureOf", mixtures, own)
      : run.call("mixtureOf", await this.#infer(run, [to]), 0);
    if (mixture.length === 0) return [];
    const nearest = run.call("nearestMixtures", mixtures, mixture, Math.min(count, ids.size) + 1);
    return Array.from(nearest.indices, (index, rank) => ({ index, score: nearest.weights[rank] }))
      .filter(({ index }) => index !== own)
      .slice(0, count)
      .map(({ index, score }) => ({ id: ids.ids[index], score }));
  }

  async annotate(run: Run, document: CheckedDocument): Promise<AnnotatedWord[]> {
    const { space, model } = this.state;
    if (space.features === "tags") return [];
    const words = await space.vocabulary.locate(document.text ?? "", run);
    const { values: mixture } = await this.infer(run, [document]);
    const terms = words.map(({ word }) => word);
    const topics = run.call("topicsOfTerms", run.call("topicTermsOf", model), mixture, terms);
    return words
      .map(({ start, end }, index) => ({ start, end, topic: topics[index] }))
      .filter(({ topic }) => topic >= 0);
  }

  async #infer(run: Run, documents: CheckedDocument[]): Promise<Handle> {
    const { space, model } = this.state;
    this.#reserveMixtures(run, documents.length);
    const bags = await encodeBags(run, space, documents);
    const { counts } = bags;
    const denseTerms = this.report.method === "nmf" ? counts.columns : 0;
    this.#reserveMixtures(
      run,
      documents.length + denseTerms,
      16 * counts.values.length + 8 * tokensIn(counts),
    );
    return run.task("inferMixtures", model, bags);
  }

  #reserveMixtures(run: Run, documents: number, more = 0): void {
    const bytes = 12 * documents * this.state.coherence.length + more;
    run.reserve(bytes, "This many mixtures", "Infer fewer documents at a time.");
  }

  #indexOf(id: Id): number {
    const index = this.state.ids.indexOf(id);
    if (index !== undefined) return index;
    throw new ShelfwiseError(
      "unknown-id",
      `No training document has the id ${describe(id)}. For a new document, pass { text }.`,
    );
  }
}

export const loadTopics: ModelLoader = async (run, part, report) => {
  const fields = part.fields(
    v.object({
      ids: idListSchema,
      coherence: v.array(between(-2, 2)),
      labels: v.optional(v.array(v.string())),
      times: timesSchema,
    }),
  );
  const { coherence, times } = fields;
  const ids = new IdTable(fields.ids);
  const space = await loadSpace(run, part.part("space"));
  const loader = report.method === "nmf" ? "loadNmf" : "loadLda";
  const model = run.call(loader, part.tensors(), space.names.length, splitOf(space));
  if (run.call("priorOf", model).length !== coherence.length) {
    throw damaged("its topics do not match their coherence");
  }
  const tensors = part.part("mixtures").tensors();
  const mixtures = run.call("loadMixtures", tensors, ids.size, coherence.length);
  const labels = fields.labels ?? (await labelTopics(run, space, { model, mixtures }));
  if (labels.length !== coherence.length || (times?.values.length || ids.size) !== ids.size) {
    throw damaged("its labels or times do not match its topics and documents");
  }
  const state = { space, ids, coherence, labels, times, model, mixtures };
  return new StoredTopics(report as TopicReport, state);
};
