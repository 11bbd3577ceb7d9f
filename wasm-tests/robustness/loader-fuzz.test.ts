import { engineInfo, loadModel } from "shelfwise";
import { describe, expect, it } from "vitest";
import { ARRAY_TYPES } from "../../web/format/safetensors.js";
import { CASES } from "../contract/cases.js";
import {
  NEW_DOCUMENTS,
  answersOf,
  nonFinite,
  plantedData,
  train,
  withModel,
} from "../contract/drive.js";
import { SEED, rounds } from "../support/effort.js";
import { rewrite } from "../support/model-files.js";
import { seededRandom } from "../support/planted.js";

const FILE_CODES = ["damaged-model", "truncated-model", "foreign-model", "newer-format"];
const NUMBERS = [0, 1, -1, 2, 7, 255, 65_535, 2 ** 24, 2 ** 31 - 1, -(2 ** 31), 1e-38, 1e15, -1e15];
const FLOATS = [...NUMBERS, 3e38, NaN, Infinity];
const JSON_VALUES = [...NUMBERS, 0.5, null, true, "", "__proto__", [], [[]], {}, undefined];

function mutations(random) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  const resized = (tensor, shape) => {
    const width = ARRAY_TYPES[tensor.dtype].BYTES_PER_ELEMENT;
    const bytes = new Uint8Array(shape.reduce((a, b) => a * b, width));
    bytes.set(tensor.bytes.subarray(0, bytes.length));
    return { ...tensor, shape, bytes };
  };
  const withValues = (tensor, change) => {
    const values = new ARRAY_TYPES[tensor.dtype](tensor.bytes.slice().buffer);
    // Small integers are stored narrow, and a large or negative one needs more room.
    const wide = tensor.dtype[0] === "U" ? Int32Array.from(values) : values;
    change(wide, pick(tensor.dtype === "F32" ? FLOATS : NUMBERS));
    const dtype = wide === values ? tensor.dtype : "I32";
    return { ...tensor, dtype, bytes: new Uint8Array(wide.buffer) };
  };
  const changed = (value) => {
    const keys = typeof value === "object" && value !== null ? Object.keys(value) : [];
    if (keys.length === 0 || random() < 0.15) return pick(JSON_VALUES);
    if (Array.isArray(value) && random() < 0.4) return pick([value.slice(1), [...value, value[0]]]);
    const key = pick(keys);
    return Object.assign(value, { [key]: changed(value[key]) });
  };
  const changedJson = (text) => JSON.stringify(changed(JSON.parse(text))) ?? "";

  const ofTensor = [
    (tensor) =>
      withValues(tensor, (all, value) => (all[Math.floor(random() * all.length)] = value)),
    (tensor) => withValues(tensor, (all, value) => all.fill(value)),
    (tensor) => withValues(tensor, (all) => all.reverse()),
    (tensor) => resized(tensor, tensor.shape.toReversed()),
    (tensor) =>
      resized(
        tensor,
        tensor.shape.map((side) => pick([0, 1, side, side + 1, Math.max(side - 1, 0)])),
      ),
    (tensor) => resized(tensor, pick([[0, 2 ** 24], [2 ** 24, 0], []])),
    (_, file) => pick([...file.tensors.values()]),
  ];
  return (file) => {
    const [name, tensor] = pick([...file.tensors]);
    const chance = random();
    if (chance < 0.05) file.tensors.delete(name);
    else if (chance < 0.1) file.metadata.options = changedJson(file.metadata.options);
    else if (chance < 0.13) Object.assign(file.metadata, { method: pick(CASES).options.method });
    else if (chance < 0.15) Object.assign(file.metadata, { kind: pick(CASES).kind });
    else if (name.endsWith(".json")) {
      const bytes = new TextEncoder().encode(changedJson(new TextDecoder().decode(tensor.bytes)));
      file.tensors.set(name, { ...tensor, shape: [bytes.length], bytes });
    } else file.tensors.set(name, pick(ofTensor)(tensor, file));
    return name;
  };
}

/** Uses a model that loaded. It may be nonsense, but it must be finite and must not break. */
async function exercise(model) {
  if (model.readsContent) await model.addItems([{ id: "new", ...NEW_DOCUMENTS[0] }]);
  const answers = await answersOf(model);
  await model.save({ precision: "int8" });
  return nonFinite(answers).map((path) => `not finite at ${path}`);
}

const faultsOf = (bytes) =>
  withModel(loadModel(bytes), exercise).catch(({ code, message }) =>
    FILE_CODES.includes(code) ? [] : [`${code}: ${message.slice(0, 300)}`],
  );

describe.each(CASES)("a file of $name", (each) => {
  const saved = () =>
    withModel(train(each, plantedData(24, 18)), (model) =>
      Promise.all([
        model.save({ users: each.kind === "recommender" }),
        model.save({ precision: "int8" }),
      ]),
    );

  it("is refused or usable after any change, even with a valid checksum", async () => {
    const files = await saved();
    const mutate = mutations(seededRandom(SEED));
    const faults = [];
    for (let round = 0; round < rounds(100, 3000); round++) {
      let name;
      const bytes = rewrite(files[round % 2], (file) => (name = mutate(file)));
      faults.push(...(await faultsOf(bytes)).slice(0, 1).map((fault) => `${name}: ${fault}`));
    }
    expect(faults).toEqual([]);
    expect((await engineInfo()).memory.allocated).toBeLessThan(300e6);
  });

  it("is refused or usable after damage to its header", async () => {
    const [file] = await saved();
    const random = seededRandom(SEED);
    const header = 8 + new DataView(file.buffer).getUint32(0, true);
    for (let round = 0; round < rounds(20, 1000); round++) {
      const damaged = file.with(Math.floor(random() * header), Math.floor(random() * 256));
      expect(await faultsOf(damaged)).toEqual([]);
    }
  });
});
