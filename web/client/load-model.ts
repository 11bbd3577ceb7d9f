import * as v from "valibot";
import type { ModelKind } from "../core/model.js";
import { ShelfwiseError, describe } from "../core/errors.js";
import { checkLimit } from "../core/limits.js";
import { oneOf, optionsOf, parseOptions } from "../core/options.js";
import type { RunOptions } from "../core/types.js";
import { splitOptions } from "./calls.js";
import { ClusterModel } from "./clustering.js";
import { Recommender } from "./recommenders.js";
import { Session } from "./session.js";
import { TopicModel } from "./topics.js";
import { WholeModel } from "./whole-engine.js";

/** The class of each kind of model. */
export interface ModelsByKind {
  topics: TopicModel;
  clusters: ClusterModel;
  recommender: Recommender;
}

export type ModelSource = Uint8Array | ArrayBuffer | Blob | Response;

export interface LoadOptions<Kind extends ModelKind = ModelKind> extends RunOptions {
  /** Rejects a file of another kind, and narrows the result's type. */
  kind?: Kind;
}

const loadOptions = optionsOf({
  kind: v.optional(oneOf(["topics", "clusters", "recommender"])),
});

async function bytesOf(source: ModelSource): Promise<Uint8Array> {
  const checkSize = (size: number) => checkLimit("modelBytes", size, "bytes in the model file");
  if (ArrayBuffer.isView(source)) {
    checkSize(source.byteLength);
    // A copy, since posting a view would post all of its buffer.
    return new Uint8Array(source.buffer, source.byteOffset, source.byteLength).slice();
  }
  if (source instanceof ArrayBuffer) return bytesOf(new Uint8Array(source));
  if (source instanceof Blob) {
    checkSize(source.size);
  } else if (typeof source?.arrayBuffer !== "function") {
    throw new ShelfwiseError(
      "invalid-input",
      `loadModel takes a Uint8Array, ArrayBuffer, Blob or Response, not ${describe(source)}. ` +
        "For an address, pass `await fetch(address)`.",
    );
  } else if (source.ok) {
    checkSize(Number(source.headers.get("content-length")));
  } else {
    throw new ShelfwiseError(
      "foreign-model",
      `${source.url || "The response"} has status ${source.status}, so it holds no model. Check the address.`,
    );
  }
  const bytes = new Uint8Array(await source.arrayBuffer());
  checkSize(bytes.length);
  return bytes;
}

/** Opens what `save` wrote. It trusts nothing in the file. */
export async function loadModel<Kind extends ModelKind = ModelKind>(
  source: ModelSource,
  options?: LoadOptions<Kind>,
): Promise<ModelsByKind[Kind]> {
  const [run, rest] = splitOptions(options, "loadModel");
  const { kind } = parseOptions(loadOptions, rest, "loadModel");
  // The worker starts while the file arrives. If it cannot, the call below says why.
  if (!run.signal?.aborted)
    Session.get()
      .use(async () => {})
      .catch(() => {});
  const remote = await WholeModel.create("loadModel", [await bytesOf(source), kind], run);
  const classes = { topics: TopicModel, clusters: ClusterModel, recommender: Recommender };
  return new classes[remote.kind](remote as never) as ModelsByKind[Kind];
}
