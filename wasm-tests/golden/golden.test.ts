// Files that a release wrote open in every later one. Never change or remove a file in these folders.
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadModel } from "shelfwise";
import { describe, expect, it } from "vitest";
import { FORMAT_VERSION } from "../../web/format/version.js";
import { CASES } from "../contract/cases.js";
import { answersOf, plantedData, train, withModel } from "../contract/drive.js";
import { plantedDocuments } from "../support/planted.js";
import { ringLog } from "../support/visits.js";

const HERE = import.meta.dirname;
const CURRENT = join(HERE, `version-${FORMAT_VERSION}`);

const [wmf, hybrid] = ["wmf", "auto-both"].map((name) => CASES.find((each) => each.name === name));
const SHOP = {
  documents: plantedDocuments(18).map((item, at) => ({ ...item, group: at >> 1, fields: { price: at } })),
  interactions: ringLog(200, 18),
};
const WANTED = [
  ...CASES,
  { ...wmf, name: "wmf-int8", save: { precision: "int8" } },
  { ...wmf, name: "wmf-users", save: { users: true } },
  { ...wmf, name: "wmf-rare-items", options: { ...wmf.options, minUsers: 5 } },
  { ...hybrid, name: "auto-ordered", data: SHOP },
  { ...hybrid, name: "auto-private", options: { privacy: { epsilon: 8 } }, data: plantedData(900, 18) },
];

const recordOf = (bytes) =>
  withModel(loadModel(bytes), async (model) => ({
    report: model.report,
    answers: await answersOf(model),
    next: await model.recommend?.({ history: ["d9", "d2"], ordered: true }, { count: 3, perGroup: 1 }),
    trending: await model.trending?.({ count: 3 }),
    user: await model.recommend?.({ user: "u1" }, { count: 3 }).catch(({ code }) => code),
  }));

// `npm run golden` adds the files that are missing.
for (const each of process.env.SHELFWISE_GOLDEN ? WANTED : []) {
  const path = join(CURRENT, each.name);
  if (existsSync(`${path}.safetensors`)) continue;
  const bytes = await withModel(train(each, each.data ?? plantedData(24, 18)), (model) => model.save(each.save));
  mkdirSync(CURRENT, { recursive: true });
  writeFileSync(`${path}.safetensors`, bytes);
  writeFileSync(`${path}.json`, `${JSON.stringify(await recordOf(bytes))}\n`);
}

/** A faster kernel may round differently, and a later release may add fields. */
const roughly = (_, value) =>
  typeof value === "number" && !Number.isInteger(value) ? expect.closeTo(value, 3) : value;

describe("golden model files", () => {
  it.each(WANTED)("include $name in the current format", ({ name }) => {
    expect(readdirSync(CURRENT)).toContain(`${name}.safetensors`);
  });

  const files = readdirSync(HERE, { recursive: true }).filter((f) => f.endsWith(".safetensors"));
  it.each(files)("%s gives its recorded answers", async (file) => {
    const recorded = readFileSync(join(HERE, file.replace(/safetensors$/, "json")), "utf8");
    const now = JSON.parse(JSON.stringify(await recordOf(readFileSync(join(HERE, file)))));
    expect(now).toMatchObject(JSON.parse(recorded, roughly));
  });
});
