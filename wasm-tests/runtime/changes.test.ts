// Calls that overlap, or are aborted, while a model changes.
import { configure, engineInfo, loadModel, trainRecommender, trainTopics } from "shelfwise";
import { expect, it, vi } from "vitest";
import { plantedData } from "../contract/drive.js";

const { documents: items, interactions } = plantedData();

it("an aborted addItems either rejects or adds, never both", async () => {
  using model = await trainRecommender({ items }, { method: "tf-idf" });
  const outcomes = new Set();
  for (let turns = 0; turns < 30; turns++) {
    const controller = new AbortController();
    const id = `new-${turns}`;
    const onProgress = () => turns % 2 === 1 && controller.abort();
    const adding = model.addItems([{ id, text: "rocket" }], {
      signal: controller.signal,
      onProgress,
    });
    const outcome = adding.then(
      () => true,
      () => false,
    );
    for (let turn = 0; turn < turns ** 2; turn++) await new Promise(setImmediate);
    if (turns === 28) await outcome;
    controller.abort();
    expect((await model.items()).includes(id)).toBe(await outcome);
    outcomes.add(await outcome);
  }
  expect(outcomes.size).toBe(2);
});

it("removals that are made at once are sent as one, and keep their place among other calls", async () => {
  using model = await trainRecommender({ items }, { method: "tf-idf" });
  const posted = vi.spyOn((await import("node:worker_threads")).Worker.prototype, "postMessage");
  const early = items.slice(0, 50).map(({ id }) => model.removeItems([id]));
  const between = model.items();
  await Promise.all([...early, model.removeItems(["d50"])]);
  expect(await between).toHaveLength(10);
  expect(await model.items()).toHaveLength(9);
  expect(posted).toHaveBeenCalledTimes(4);
  posted.mockRestore();
});

it("many calls share one signal without a warning", async () => {
  using model = await trainRecommender({ interactions }, { method: "popularity" });
  const controller = new AbortController();
  const listen = vi.spyOn(controller.signal, "addEventListener");
  const calls = Array.from({ length: 20 }, () =>
    model.recommend({}, { signal: controller.signal }),
  );
  controller.abort("enough");
  for (const call of calls) await expect(call).rejects.toBe("enough");
  expect(listen).toHaveBeenCalledOnce();
});

it("an int8 file is refused by the size that it widens to", async () => {
  const vector = (item) => Array.from({ length: 1000 }, (_, i) => Math.sin(item * i + 1));
  const large = Array.from({ length: 4000 }, (_, id) => ({ id, vector: vector(id) }));
  using model = await trainRecommender({ items: large }, { method: "tf-idf" });
  const bytes = await model.save({ precision: "int8" });
  configure({ memoryLimit: 2 ** 25, threads: 1 });
  await expect(loadModel(bytes)).rejects.toThrow(/Loading this model needs about/);
  expect((await engineInfo()).memory.peak).toBeLessThan(2 ** 24);
  configure();
});

it("documents with nothing to read are an error that names their keys", async () => {
  const rows = items.map(({ id, text }) => ({ id, body: text }));
  const error = { code: "invalid-input", message: expect.stringContaining('"id", "body"') };
  await expect(trainTopics(rows)).rejects.toMatchObject(error);
  await expect(trainRecommender({ items: rows })).rejects.toMatchObject(error);
  (await trainRecommender({ interactions, items: rows }, { method: "popularity" })).dispose();
});
