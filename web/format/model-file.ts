import * as v from "valibot";
import type { ModelKind, ModelReport } from "../core/model.js";
import { ShelfwiseError, describe } from "../core/errors.js";
import { checksumOf } from "./checksum.js";
import { type Part, type Precision, StoredPart, flatten } from "./parts.js";
import { SIGNATURE, isPublished } from "./published-layout.js";
import { damaged, decodeJson, foreign, readSafetensors, writeSafetensors } from "./safetensors.js";
import { FORMAT_VERSION } from "./version.js";

const FORMAT = "shelfwise";

const metadataSchema = v.object({
  kind: v.picklist(["topics", "clusters", "recommender"]),
  method: v.string(),
  options: v.string(),
});
const anyObject = v.looseObject({});
const warning = v.object({ code: v.string(), message: v.string() });
/** Version 1 has no warnings. */
const reportSchema = v.looseObject({ warnings: v.optional(v.array(warning), () => []) });

export function writeModel(
  kind: ModelKind,
  report: ModelReport,
  part: Part,
  precision: Precision,
): Uint8Array<ArrayBuffer> {
  const { method, options: trainedWith, warnings, ...counts } = report;
  const file = {
    metadata: {
      format: FORMAT,
      version: String(FORMAT_VERSION),
      kind,
      method,
      options: JSON.stringify(trainedWith),
      checksum: "",
    },
    tensors: new Map([
      ...flatten({ fields: { warnings, ...counts } }, precision, "report/"),
      ...flatten(part, precision, "model/"),
    ]),
  };
  file.metadata.checksum = checksumOf(file);
  return writeSafetensors(file);
}

function checkFormat({ format, version }: Record<string, string>): void {
  if (format !== FORMAT) throw foreign("it is a safetensors file that something else wrote");
  if (!/^[1-9]\d{0,8}$/.test(version)) throw damaged(`its version is ${describe(version)}`);
  if (Number(version) > FORMAT_VERSION) {
    throw new ShelfwiseError(
      "newer-format",
      `The model file has format version ${version}, and this release reads up to version ${FORMAT_VERSION}. Upgrade shelfwise.`,
    );
  }
}

/** `values` counts the numbers in its tensors, each of which takes four bytes once it is loaded. */
export function openModel(
  bytes: Uint8Array,
  wanted?: ModelKind,
): { kind: ModelKind; part: StoredPart; report: ModelReport; version: number; values: number } {
  if (bytes.length >= SIGNATURE.length && isPublished(bytes)) {
    throw new ShelfwiseError(
      "wrong-kind",
      'This file is from publish(). Open it with loadRanker from "shelfwise/rank"; loadModel takes what save() returns.',
    );
  }
  const file = readSafetensors(bytes, checkFormat);
  const { metadata } = file;
  if (metadata.checksum !== checksumOf(file)) throw damaged("its checksum does not match");
  if (!v.is(metadataSchema, metadata)) throw damaged("its kind, method or options are missing");
  const { kind, method } = metadata;
  if (wanted !== undefined && kind !== wanted) {
    throw new ShelfwiseError(
      "wrong-kind",
      `The file holds a model of kind "${kind}", not "${wanted}". Check the file, or leave out "kind".`,
    );
  }
  const options = decodeJson(new TextEncoder().encode(metadata.options), "its options entry");
  if (!v.is(anyObject, options)) throw damaged("its options are not an object");
  const root = new StoredPart(file.tensors);
  const report = { ...root.part("report").fields(reportSchema), method, options };
  const values = [...file.tensors]
    .filter(([name]) => name.includes("/tensors/"))
    .reduce((sum, [, { shape }]) => sum + shape.reduce((a, b) => a * b, 1), 0);
  return { kind, part: root.part("model"), report, version: Number(file.metadata.version), values };
}
