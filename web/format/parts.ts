import * as v from "valibot";
import type { Tensor, Tensors } from "../core/arrays.js";
import { describe } from "../core/errors.js";
import { blockLength, roundToInt8, widenFromInt8 } from "./rounding.js";
import {
  ARRAY_TYPES,
  type DataType,
  type RawTensor,
  damaged,
  decodeJson,
  encodeJson,
  safetensorsSize,
} from "./safetensors.js";

export type Precision = "float32" | "int8";

/** A model, or a piece of one. It is stored under PATH/fields.json, PATH/tensors/ and PATH/NAME/. */
export interface Part {
  /** Plain JSON: ids, vocabulary, settings. */
  fields?: unknown;
  tensors?: Tensors;
  parts?: Record<string, Part | undefined>;
}

const FIELDS = "fields.json";
const TENSORS = "tensors/";
const SCALES = ".scales";

function raw(dtype: DataType, data: ArrayBufferView, shape: ArrayLike<number>): RawTensor {
  const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  return { dtype, shape: Array.from(shape), bytes };
}

function narrowest(ints: Int32Array, shape: ArrayLike<number>): RawTensor {
  let bits = 0;
  for (const value of ints) bits |= value;
  if (bits >>> 8 === 0) return raw("U8", new Uint8Array(ints), shape);
  return bits >>> 16 === 0 ? raw("U16", new Uint16Array(ints), shape) : raw("I32", ints, shape);
}

function encode(name: string, tensor: Tensor, precision: Precision): [string, RawTensor][] {
  const { data, shape, mayRound } = tensor;
  if (data instanceof Int32Array) return [[name, narrowest(data, shape)]];
  // Weights that training has already rounded take a byte each at either precision.
  const rounded = mayRound && roundToInt8(data, blockLength(shape), precision === "float32");
  if (!rounded) return [[name, raw("F32", data, shape)]];
  return [
    [name, raw("I8", rounded.codes, shape)],
    [name + SCALES, raw("F32", rounded.scales, [rounded.scales.length])],
  ];
}

/** The tensors of a part and of all parts within it, by path. */
export function flatten(part: Part, precision: Precision, path = ""): [string, RawTensor][] {
  const entries = Object.entries(part.tensors ?? {}).flatMap(([name, tensor]) =>
    encode(path + TENSORS + name, tensor, precision),
  );
  if (part.fields !== undefined) {
    const json = encodeJson(part.fields);
    entries.push([path + FIELDS, raw("U8", json, [json.length])]);
  }
  for (const [name, inner] of Object.entries(part.parts ?? {})) {
    if (inner) entries.push(...flatten(inner, precision, `${path}${name}/`));
  }
  return entries;
}

/** About what a part adds to a model file. */
export function savedBytes(part: Part, precision: Precision): number {
  return safetensorsSize({ metadata: {}, tensors: new Map(flatten(part, precision)) });
}

/** A copy, since the file's bytes need not be aligned. */
const valuesOf = ({ dtype, bytes }: RawTensor) => new ARRAY_TYPES[dtype](bytes.slice().buffer);

/** A part as read from a file. Whatever is missing or malformed is reported as damage. */
export class StoredPart {
  readonly #all: ReadonlyMap<string, RawTensor>;
  readonly #path: string;

  constructor(all: ReadonlyMap<string, RawTensor>, path = "") {
    this.#all = all;
    this.#path = path;
  }

  /** The part as it would be after saving and loading. */
  static from(part: Part, precision: Precision): StoredPart {
    return new StoredPart(new Map(flatten(part, precision)));
  }

  fields<Schema extends v.GenericSchema>(schema: Schema): v.InferOutput<Schema> {
    const name = this.#path + FIELDS;
    const tensor = this.#all.get(name);
    if (!tensor) throw damaged(`${name} is missing`);
    const result = v.safeParse(schema, decodeJson(tensor.bytes, name), { abortEarly: true });
    if (result.success) return result.output;
    throw damaged(`${name} has a bad value at ${describe(v.getDotPath(result.issues[0]) ?? "")}`);
  }

  /** For a C++ loader, which checks their shapes and values. */
  tensors(): Tensors {
    const prefix = this.#path + TENSORS;
    return Object.fromEntries(
      [...this.#all]
        .filter(([name]) => name.startsWith(prefix) && !name.endsWith(SCALES))
        .map(([name, tensor]) => [
          name.slice(prefix.length),
          { shape: tensor.shape, data: this.#decode(name, tensor) },
        ]),
    );
  }

  /** The first tensor of this name, in this part or any within it. */
  findTensor(name: string): Tensor["data"] | undefined {
    const found = [...this.#all].find(
      ([path]) => path.startsWith(this.#path) && path.endsWith(`/${TENSORS}${name}`),
    );
    return found && this.#decode(...found);
  }

  has(name: string): boolean {
    const prefix = `${this.#path}${name}/`;
    return [...this.#all.keys()].some((path) => path.startsWith(prefix));
  }

  part(name: string): StoredPart {
    if (!this.has(name)) throw damaged(`${describe(this.#path + name)} is missing`);
    return new StoredPart(this.#all, `${this.#path}${name}/`);
  }

  #decode(name: string, tensor: RawTensor): Tensor["data"] {
    const values = valuesOf(tensor);
    if (values instanceof Float32Array || values instanceof Int32Array) return values;
    if (!(values instanceof Int8Array)) return new Int32Array(values);

    const stored = this.#all.get(name + SCALES);
    const scales = stored && valuesOf(stored);
    const length = blockLength(tensor.shape);
    if (!(scales instanceof Float32Array) || scales.length !== Math.ceil(values.length / length)) {
      throw damaged(`the scales of ${describe(name)} are missing or of the wrong size`);
    }
    return widenFromInt8({ codes: values, scales }, length);
  }
}
