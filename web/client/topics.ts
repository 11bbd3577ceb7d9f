import { copyDocument, uploadDocuments } from "../contract/documents.js";
import type {
  AnnotatedWord,
  SimilarDocument,
  Topic,
  TopicListOptions,
  TopicOptions,
} from "../contract/topics.js";
import type { Matrix } from "../core/arrays.js";
import { isId } from "../core/ids.js";
import type { DocumentInput, DocumentObject, Id, RunOptions } from "../core/types.js";
import type { StoredTopics } from "../models/topics/stored.js";
import { onlyRunOptions, splitOptions } from "./calls.js";
import { Model, RemoteModel } from "./model.js";

export type * from "../contract/topics.js";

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
}

/** Finds the topics of a collection. */
export async function trainTopics(
  documents: Iterable<DocumentInput>,
  options?: TopicOptions,
): Promise<TopicModel> {
  const [run, rest] = splitOptions(options, "trainTopics");
  return new TopicModel(
    await RemoteModel.create("trainTopics", [uploadDocuments(documents), rest], run),
  );
}
