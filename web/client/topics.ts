import { copyDocument, uploadDocuments } from "../contract/documents.js";
import type {
  AnnotatedWord,
  OverTimeOptions,
  Period,
  SimilarDocument,
  Topic,
  TopicListOptions,
  TopicOptions,
} from "../contract/topics.js";
import type { Matrix } from "../core/arrays.js";
import { ShelfwiseError, describe } from "../core/errors.js";
import { isId } from "../core/ids.js";
import { isRecord } from "../core/lists.js";
import type { DocumentInput, DocumentObject, Id, RunOptions } from "../core/types.js";
import type { StoredTopics } from "../models/topics/stored.js";
import { onlyRunOptions, splitOptions } from "./calls.js";
import { Model, RemoteModel } from "./model.js";

export type * from "../contract/topics.js";

export interface TrainTopicsOptions extends TopicOptions {
  /** The model of an earlier state of the collection. Its topics keep their indices, and its options are the defaults. */
  previous?: TopicModel;
}

const rowsOf = ({ rows, columns, values }: Matrix) =>
  Array.from({ length: rows }, (_, row) => values.slice(row * columns, (row + 1) * columns));

/** Topics, and each training document's mixture of them. */
export class TopicModel extends Model<StoredTopics> {
  readonly kind = "topics";

  /** The topics, in the order of a mixture's entries. */
  async topics(options?: TopicListOptions): Promise<Topic[]> {
    const [run, rest] = splitOptions(options, "topics");
    return this.remote.call("topics", [rest], run);
  }

  /** Each training document's shares of the topics, in order. They sum to 1. */
  async mixtures(): Promise<Float32Array[]> {
    return rowsOf(await this.remote.call("mixtures", []));
  }

  /** The mixtures of new documents. Each gets the answer that it would alone. */
  async infer(documents: Iterable<DocumentInput>, options?: RunOptions): Promise<Float32Array[]> {
    const upload = uploadDocuments(documents);
    return rowsOf(await this.remote.call("infer", [upload], onlyRunOptions(options, "infer")));
  }

  /** The training documents most like the one with this id (a string is one), or like a new one. */
  async similar(
    document: Id | DocumentObject,
    options?: RunOptions & { count?: number },
  ): Promise<SimilarDocument[]> {
    const [run, rest] = splitOptions(options, "similar");
    const checked = isId(document) ? document : copyDocument(document, "The document");
    return this.remote.call("similar", [checked, rest], run);
  }

  /** The known words of a document's text, each with its place and its topic. */
  async annotate(document: DocumentInput, options?: RunOptions): Promise<AnnotatedWord[]> {
    const checked = copyDocument(document, "The document");
    return this.remote.call("annotate", [checked], onlyRunOptions(options, "annotate"));
  }

  /** The topics' shares in periods of equal length, from the documents' `time`. */
  async overTime(options?: OverTimeOptions): Promise<Period[]> {
    const [run, rest] = splitOptions(options, "overTime");
    return this.remote.call("overTime", [rest], run);
  }

  /** @internal */
  static carry(previous: unknown, { signal }: RunOptions) {
    if (previous instanceof TopicModel) return previous.remote.call("carry", [], { signal });
    throw new ShelfwiseError(
      "invalid-option",
      `The option "previous" must be a model from trainTopics or loadModel, not ${describe(previous)}.`,
    );
  }
}

/** Finds the topics of a collection. */
export async function trainTopics(
  documents: Iterable<DocumentInput>,
  options?: TrainTopicsOptions,
): Promise<TopicModel> {
  const own = isRecord(options) ? { ...options, previous: undefined } : options;
  const [run, rest] = splitOptions(own, "trainTopics");
  const upload = uploadDocuments(documents);
  const previous = options?.previous ?? undefined;
  const earlier = previous === undefined ? previous : await TopicModel.carry(previous, run);
  return new TopicModel(await RemoteModel.create("trainTopics", [upload, rest, earlier], run));
}
