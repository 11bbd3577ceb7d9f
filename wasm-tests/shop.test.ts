import { loadModel, trainRecommender } from "shelfwise";
import { afterAll, beforeAll, expect, it } from "vitest";
import { plantedLog } from "./support/planted.js";

const interactions = plantedLog(90, 60);
const items = Array.from({ length: 60 }, (_, n) => ({
  id: `d${n}`,
  ...(n < 57 && { group: n < 40 ? "shoe" : n }),
  fields: {
    category: ["shoes", "socks", "hats"][n % 3],
    price: n,
    sale: n % 2 === 0,
    colours: n % 5 ? ["red"] : ["blue", "red"],
  },
}));
const numbersOf = (list) => list.map(({ item }) => Number(item.slice(1))).sort((a, b) => a - b);

let model;
beforeAll(async () => {
  model = await trainRecommender({ interactions, items }, { method: "ease" });
});
afterAll(() => model?.dispose());

it.each([
  ["recommend", (options) => model.recommend({ history: ["d59"] }, options)],
  ["an empty history", (options) => model.recommend({}, options)],
  ["similar", (options) => model.similar("d59", options)],
  ["trending", (options) => model.trending(options)],
])("%s takes where and perGroup, and gives fields", async (_, ask) => {
  const where = { category: ["shoes", "socks"], price: { min: 10, max: 22 }, sale: true };
  const list = await ask({ where });
  expect(numbersOf(list)).toEqual([10, 12, 16, 18, 22]);
  for (const { item, fields } of list) expect(fields).toEqual(items[item.slice(1)].fields);
  expect(numbersOf(await ask({ where: { colours: "blue", price: { max: 10 } } }))).toEqual([
    0, 5, 10,
  ]);
  expect(await ask({ where: { category: [] } })).toEqual([]);

  const all = await ask({ count: Infinity });
  const shoes = all.filter(({ fields }) => fields.price < 40);
  for (const [count, perGroup] of [
    [3, 1],
    [30, 1],
    [12, 2],
  ]) {
    const expected = all.filter((result) => !shoes.slice(perGroup).includes(result));
    expect(await ask({ count, perGroup })).toEqual(expected.slice(0, count));
  }
});

it("names a field that no item has, and a condition that is none", async () => {
  const error = (message) => ({
    code: "invalid-option",
    message: expect.stringContaining(message),
  });
  await expect(model.trending({ where: { prize: 3 } })).rejects.toMatchObject(error('"prize"'));
  await expect(model.trending({ where: { constructor: 3 } })).rejects.toMatchObject(
    error('"constructor"'),
  );
  await expect(model.trending({ where: { price: { least: 3 } } })).rejects.toMatchObject(
    error("where.price"),
  );
});

it("a repeated filter follows the catalogue's changes", async () => {
  using copy = await loadModel(await model.save());
  const dear = async (price = { min: 1000 }) =>
    (await copy.trending({ where: { price } })).map(({ item }) => item);
  expect(await dear()).toEqual([]);
  await copy.setFields([{ id: "d0", fields: { price: 2000 } }]);
  expect(await dear()).toEqual(["d0"]);
  expect(await dear({ min: 1000, max: Infinity })).toEqual(["d0"]);
  expect(await dear({ min: 1000, max: -Infinity })).toEqual([]);
  await copy.removeItems(["d0"]);
  expect(await dear()).toEqual([]);
});

it("setFields joins, removes and regroups, or changes nothing", async () => {
  using copy = await loadModel(await model.save());
  const fieldsOf = async (id) => (await copy.trending({ among: [id] }))[0].fields;
  await expect(
    copy.setFields([{ id: "d0", fields: null }, { id: "nothing" }]),
  ).rejects.toMatchObject({ code: "unknown-id" });
  expect(await fieldsOf("d0")).toEqual(items[0].fields);
  await copy.setFields([
    { id: "d0", fields: { price: 99, sale: null, stock: 2 }, group: null },
    { id: "d1", fields: null },
  ]);
  expect(await fieldsOf("d0")).toEqual({
    category: "shoes",
    price: 99,
    colours: ["blue", "red"],
    stock: 2,
  });
  expect(await fieldsOf("d1")).toBeUndefined();
  expect(await copy.trending({ among: ["d0", "d1", "d2"], perGroup: 1 })).toHaveLength(2);
  await copy.removeItems(["d0"]);
  expect(Buffer.from(await copy.save()).includes("stock")).toBe(false);
});

it("ignores details of another type, with a warning", async () => {
  const odd = [
    { id: "d0", time: "yesterday", group: {}, fields: { kept: 1, nested: { a: 1 } } },
    { id: "d1", fields: [1] },
  ];
  using own = await trainRecommender({ interactions, items: odd }, { method: "popularity" });
  expect(own.report.warnings.map(({ code }) => code)).toEqual([
    "ignored-time",
    "ignored-group",
    "ignored-fields",
  ]);
  expect((await own.trending({ where: { kept: 1 } })).map(({ fields }) => fields)).toEqual([
    { kept: 1 },
  ]);
});
