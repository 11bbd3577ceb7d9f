// Files that a release published open in every later one. Never change or remove one in golden/.
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync, inflateSync } from "node:zlib";
import { loadModel, trainRecommender } from "shelfwise";
import { loadRanker } from "shelfwise/rank";
import { describe, expect, it } from "vitest";
import { PUBLISHED_VERSION, checksumOf } from "../../web/format/published-layout.js";
import { nonFinite } from "../contract/drive.js";
import { plantedLog, seededRandom } from "../support/planted.js";
import { FIELDS, products, trainShop, walks } from "./shop.js";

const GOLDEN = join(import.meta.dirname, "golden");
const pathOf = (name) => join(GOLDEN, `${name}-${PUBLISHED_VERSION}.shelf`);

/** Between them they have every part of the format. */
const WANTED = {
  content: [() => trainRecommender({ items: products(18) }), { fields: FIELDS }],
  "low-rank": [() => trainShop({ method: "wmf", factors: 16 }, 90), { maxBytes: 5000 }],
  bias: [() => trainShop({ method: "mult-dae", latent: 8, epochs: 30 }, 24), {}],
  ordered: [() => trainRecommender({ interactions: walks(600, 40) }), { maxBytes: 3000 }],
  private: [() => trainShop({ privacy: { epsilon: 8 } }, 18), {}],
};

function answersOf(ranker) {
  const items = ranker.items();
  const history = [items[6], items[0], items[3]];
  return {
    report: ranker.report,
    recommended: ranker.recommend({ history }, { count: 5 }),
    ordered: ranker.recommend({ history, ordered: true }, { count: 5, perGroup: 1 }),
    diverse: ranker.recommend({ history, dislikes: [items[9]] }, { count: 5, diversity: 0.5 }),
    similar: ranker.similar(items[0], { count: 3 }),
    trending: ranker.trending({ count: 3 }),
    explained: ranker.explain({ history }, items[12]),
  };
}

// `npm run golden` adds the files that are missing.
for (const [name, [train, options]] of Object.entries(process.env.SHELFWISE_GOLDEN ? WANTED : {})) {
  if (existsSync(pathOf(name))) continue;
  using model = await train();
  const bytes = await model.publish(options);
  mkdirSync(GOLDEN, { recursive: true });
  writeFileSync(pathOf(name), bytes);
  writeFileSync(`${pathOf(name)}.json`, `${JSON.stringify(answersOf(await loadRanker(bytes)))}\n`);
}

const roughly = (_, value) =>
  typeof value === "number" && !Number.isInteger(value) ? expect.closeTo(value, 4) : value;

it.each(readdirSync(GOLDEN).filter((file) => file.endsWith(".shelf")))(
  "%s gives its recorded answers",
  async (file) => {
    const recorded = JSON.parse(readFileSync(join(GOLDEN, `${file}.json`), "utf8"), roughly);
    expect(answersOf(await loadRanker(readFileSync(join(GOLDEN, file))))).toMatchObject(recorded);
  },
);

const codeOf = (source) =>
  loadRanker(source).then(
    () => "opened",
    (error) => error.code ?? error,
  );

/** Makes the length and the checksum fit, as someone who forges a file would. */
function sealed(bytes: Buffer) {
  bytes.writeUInt32LE(bytes.length, 12);
  bytes.writeUInt32LE(checksumOf(bytes), 16);
  return bytes;
}

function withCatalogue(bytes: Buffer, change) {
  const end = bytes.length - bytes.readUInt32LE(20);
  const catalogue = deflateSync(change(JSON.parse(inflateSync(bytes.subarray(end)).toString())));
  const file = Buffer.concat([bytes.subarray(0, end), catalogue]);
  file.writeUInt32LE(catalogue.length, 20);
  return sealed(file);
}

describe.each(Object.keys(WANTED))("an altered %s file", (name) => {
  const original = () => readFileSync(pathOf(name));

  it("is refused when it is cut, or any byte is changed", async () => {
    const bytes = original();
    for (let at = 0; at < bytes.length; at += at < 100 ? 1 : 37) {
      expect(await codeOf(bytes.subarray(0, at))).toBe("truncated-model");
      const altered = Buffer.from(bytes);
      altered[at] ^= 1 << (at % 8);
      expect(await codeOf(altered)).toMatch(at < 16 ? /-model$|^newer-format$/ : /^damaged-model$/);
    }
    expect(await codeOf(Buffer.concat([bytes, Buffer.from("\n")]))).toBe("damaged-model");
  });

  it("is refused, or gives finite answers, when its checksum is forged too", async () => {
    const random = seededRandom(1);
    for (let trial = 0; trial < 150; trial++) {
      const bytes = original();
      const span = trial % 2 ? 64 : bytes.length - 20;
      bytes[20 + Math.floor(random() * span)] = Math.floor(random() * 256);
      const ranker = await loadRanker(sealed(bytes)).catch((error) => {
        expect(error.code).toBe("damaged-model");
      });
      if (ranker) expect(nonFinite(answersOf(ranker))).toEqual([]);
    }
  });
});

it("refuses a forged catalogue", async () => {
  const bytes = readFileSync(pathOf("content"));
  const edit = (change) =>
    codeOf(withCatalogue(bytes, (c) => JSON.stringify({ ...c, ...change(c) })));
  expect(await edit(() => ({}))).toBe("opened");
  for (const change of [
    ({ ids }) => ({ ids: ids.slice(1) }),
    ({ ids }) => ({ ids: ids.fill("one") }),
    ({ ids }) => ({ ids: ids.with(0, null) }),
    ({ prior }) => ({ prior: prior.with(0, "1") }),
    ({ fields }) => ({ fields: fields.with(0, { title: { html: "" } }) }),
    () => ({ groups: undefined }),
    () => ({ usualWeight: 0 }),
  ]) {
    expect(await edit(change)).toBe("damaged-model");
  }
  expect(await codeOf(withCatalogue(bytes, () => "{"))).toBe("damaged-model");
});

it("names a newer file, a foreign one, and the call for the other kind", async () => {
  const bytes = readFileSync(pathOf("content"));
  using model = await trainRecommender({ interactions: plantedLog(90, 30) }, { method: "ease" });
  await expect(loadRanker(await model.save())).rejects.toThrow(/loadModel/);
  await expect(loadModel(bytes)).rejects.toThrow(/loadRanker/);
  expect(await codeOf(new Response("<!doctype html>"))).toBe("foreign-model");
  await expect(loadRanker(new Response("", { status: 404 }))).rejects.toThrow(/404/);
  expect(await codeOf("/site.shelf")).toBe("invalid-input");
  for (const source of [new Uint8Array(bytes).buffer, new Blob([bytes]), new Response(bytes)])
    expect(await codeOf(source)).toBe("opened");
  bytes.writeUInt32LE(PUBLISHED_VERSION + 1, 8);
  expect(await codeOf(bytes)).toBe("newer-format");
});
