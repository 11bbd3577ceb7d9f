import * as v from "valibot";
import type { ModelKind, ModelReport } from "../core/model.js";
import { oneOf, optionsOf, parseOptions } from "../core/options.js";
import { writeModel } from "../format/model-file.js";
import type { Part, StoredPart } from "../format/parts.js";
import type { Handle } from "../wasm/module.js";
import type { Run } from "../wasm/run.js";

const saveOptions = optionsOf({
  precision: v.optional(oneOf(["float32", "int8"]), "float32"),
  users: v.optional(v.boolean("true or false"), false),
});

/**
 * A model in the worker. The engine keeps one that an operation returns, and the page's
 * `RemoteModel` calls its methods, each of which takes the run first. A method that changes the
 * model does so after `run.commit()`, so that an abort leaves the model as it was.
 */
export abstract class StoredModel {
  abstract readonly kind: ModelKind;
  abstract readonly report: ModelReport;

  /** Every handle that the model needs. One that drops out of the list is deleted. */
  abstract handles(): Handle[];

  /** What the model file holds beside the report. */
  abstract toPart(run: Run, options: { users: boolean }): Part;

  save(run: Run, options: unknown): Uint8Array<ArrayBuffer> {
    const { precision, users } = parseOptions(saveOptions, options, "save");
    return writeModel(this.kind, this.report, this.toPart(run, { users }), precision);
  }

  /** Plain data that the page holds, for properties that need no call. */
  summary(): unknown {
    return undefined;
  }
}

/** Rebuilds a model from its file. The report has a `method` and `options`; the rest is unchecked. */
export type ModelLoader = (
  run: Run,
  part: StoredPart,
  report: ModelReport,
  /** The file's format version. */
  version: number,
) => StoredModel | Promise<StoredModel>;
