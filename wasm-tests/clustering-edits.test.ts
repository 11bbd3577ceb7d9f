// A cluster model that lives on: corrections, added documents, `previous` and time.
import { readFileSync } from "node:fs";
import { cutTree, loadModel, trainClusters } from "shelfwise";
import { nmi } from "shelfwise/evaluate";
import { describe, expect, it } from "vitest";
import { plantedDocuments } from "./support/planted.js";
import { embedded, notes, wordOf } from "./support/subjects.js";

const documents = notes([90, 80, 70, 60]);
const ofOldKinds = notes([8, 8, 7, 7], { seed: 2 });
const ofNewKind = notes([30], { first: 9 });

const shown = ({ assignments, clusters, outliers }) =>
  structuredClone({ assignments, clusters, outliers });
const reloaded = async (model) => loadModel(await model.save());

describe("corrections", () => {
  async function corrected() {
    const model = await trainClusters(documents);
    await model.rename(0, " Billing ");
    await model.merge([3, 2]);
    await model.move([documents[0].id], 1);
    model.clusters.find(({ id }) => id === 1).label = "Delivery";
    return model;
  }

  it("show at once, and survive saving", async () => {
    using model = await corrected();
    using loaded = await reloaded(model);
    expect(model.clusters.map(({ id, documents }) => [id, documents.length])).toEqual([
      [3, 130],
      [0, 89],
      [1, 81],
    ]);
    expect(model.clusters.slice(1).map(({ label }) => label)).toEqual(["Billing", "Delivery"]);
    expect([...model.assignments.slice(0, 4)]).toEqual([1, 1, 3, 3]);
    expect(shown(loaded)).toEqual(shown(model));
    const questions = [documents[0], ...ofOldKinds.slice(0, 4)];
    expect((await loaded.assign(questions)).map(({ cluster }) => cluster)).toEqual([1, 0, 1, 3, 3]);
  });

  it("survive previous, again and again, however much is new", async () => {
    using first = await corrected();
    const edited = documents.with(0, {
      ...documents[0],
      text: `${documents[0].text} ${wordOf(1, 0)}`,
    });
    using second = await trainClusters(edited, { previous: await reloaded(first) });
    const many = notes([200, 200, 200, 200], { seed: 3 });
    using third = await trainClusters([...edited, ...many], { previous: second });
    expect(third.assignments.slice(0, 300)).toEqual(first.assignments);
    expect(
      third.clusters
        .map(({ label }) => label)
        .slice(1)
        .sort(),
    ).toEqual(["Billing", "Delivery"]);
  });

  it("move no centre", async () => {
    using model = await trainClusters(documents);
    const before = await model.assign(ofOldKinds);
    await model.move(model.clusters[0].documents.slice(0, 80), 1);
    expect(await model.assign(ofOldKinds)).toEqual(before);
  });

  it.each([
    [(model) => model.rename(7, "Billing"), "No cluster has the id 7"],
    [(model) => model.rename(0, "  "), "not empty"],
    [(model) => model.rename(0, model.clusters[1].label), "already"],
    [async (model) => void (model.clusters[0].label = ""), "not empty"],
    [(model) => model.merge([0, 7]), "No cluster has the id 7"],
    [(model) => model.merge([0, 0]), "two or more"],
    [(model) => model.move([documents[0].id, "nobody"], 1), 'No document has the id "nobody"'],
    [(model) => model.move([documents[0].id], 7), "No cluster has the id 7"],
    [(model) => model.add([ofNewKind[0], documents[0]]), "has already"],
    [(model) => model.add([{ id: "x", body: "text" }]), '"body"'],
    [(model) => model.add(ofNewKind, { signal: AbortSignal.abort() }), "abort"],
    [(model) => model.overTime(), "no document had one"],
  ])("change nothing where they are wrong, in case %#", async (edit, message) => {
    using model = await trainClusters(documents.slice(0, 80), { clusters: 4 });
    const [before, bytes] = [shown(model), await model.save()];
    await expect(edit(model)).rejects.toThrow(message);
    expect(shown(model)).toEqual(before);
    expect(await model.save()).toEqual(bytes);
  });
});

describe("new documents", () => {
  it.each([
    ["text", (some) => some, {}],
    ["tags", (some) => some.map((note) => ({ ...note, tags: [`tag ${note.label}`] })), {}],
    ["vectors", (some) => embedded(some, 3), { features: "vectors" }],
  ])("open a cluster for a new subject, and for no old one: %s", async (_, dress, options) => {
    using model = await trainClusters(dress(documents), options);
    const before = model.assignments;
    const added = await model.add(dress([...ofOldKinds, ...ofNewKind]));
    expect(added.emerged).toEqual([4]);
    expect([...added.assignments]).toEqual([
      ...ofOldKinds.map(({ label }) => label - 1),
      ...Array(30).fill(4),
    ]);
    expect([...model.assignments]).toEqual([...before, ...added.assignments]);
    expect(model.clusters.at(-1).label).toContain(wordOf(9, 0));
    using loaded = await reloaded(model);
    expect(shown(loaded)).toEqual(shown(model));
    const later = await loaded.assign(
      dress(notes([1, 1], { first: 9, seed: 5 }).with(1, ofOldKinds[1])),
    );
    expect(later).toMatchObject([{ cluster: 4, outlier: false }, { cluster: 1 }]);
  });

  it("gather one at a time, across saves", async () => {
    let model = await trainClusters(documents);
    const results = [];
    for (const document of ofNewKind.slice(0, 12)) {
      results.push(await model.add([document.text]));
      using last = model;
      model = await reloaded(last);
    }
    expect(results[0]).toMatchObject({ outliers: [300], emerged: [] });
    expect(results.flatMap(({ emerged }) => emerged)).toEqual([4]);
    expect([...model.assignments.slice(300)]).toEqual(Array(12).fill(4));
    expect(model.outliers).not.toContain(300);
    model.dispose();
  });

  it("under previous, move no known document and give a new subject its own cluster", async () => {
    using previous = await trainClusters(documents, { clusters: 7 });
    using model = await trainClusters([...documents, ...ofOldKinds, ...ofNewKind], {
      previous,
      seed: 2,
    });
    expect(model.assignments.slice(0, 300)).toEqual(previous.assignments);
    expect([...model.assignments.slice(330)]).toEqual(Array(30).fill(7));
    using held = await trainClusters([...documents, ...ofNewKind], { previous, clusters: 7 });
    expect(held.clusters).toHaveLength(7);
  });

  it.each(["ward", "average"])(
    "leave a %s tree that agrees with the assignments, until an edit",
    async (linkage) => {
      const vague = notes([110, 110, 110], { length: 6, common: 0.7 });
      using previous = await trainClusters(vague.slice(0, 310), {
        method: "agglomerative",
        linkage,
        clusters: 6,
      });
      using model = await trainClusters(vague, { previous });
      expect(model.assignments.slice(0, 310)).toEqual(previous.assignments);
      expect(nmi(cutTree(model.tree, { clusters: 6 }), model.assignments)).toBeCloseTo(1, 9);
      await model.merge([0, 1]);
      expect(model.tree).toBeUndefined();
    },
  );
});

it("gives shares over time, by cluster id, with added documents", async () => {
  const day = (number) => new Date(Date.UTC(2026, 0, number));
  using model = await trainClusters(
    documents.map((note) => ({ ...note, time: day(note.label < 3 ? 1 : 2) })),
  );
  await model.add([{ ...ofOldKinds[0], time: day(5) }, ofOldKinds[1]]);
  using loaded = await reloaded(model);
  const close = (...shares) => shares.map((share) => expect.closeTo(share));
  expect(await loaded.overTime({ bins: 4 })).toEqual([
    { from: day(1), to: day(2), documents: 170, shares: close(9 / 17, 8 / 17, 0, 0) },
    { from: day(2), to: day(3), documents: 130, shares: close(0, 0, 7 / 13, 6 / 13) },
    { from: day(3), to: day(4), documents: 0, shares: [0, 0, 0, 0] },
    { from: day(4), to: day(5), documents: 1, shares: [1, 0, 0, 0] },
  ]);
});

it("takes edits on a file of version 1, which knows no outliers and no times", async () => {
  using old = await loadModel(
    readFileSync(new URL("golden/version-1/clusters-auto.safetensors", import.meta.url)),
  );
  expect((await old.assign(["kitten sofa rocket"]))[0].outlier).toBe(false);
  await expect(old.move(["d0"], 1)).rejects.toMatchObject({ code: "unsupported" });
  await old.rename(0, "Space");
  expect((await old.add(ofNewKind)).emerged).toEqual([3]);
  using saved = await reloaded(old);
  await expect(saved.overTime()).rejects.toMatchObject({ code: "unsupported" });
  using model = await trainClusters(plantedDocuments(18), { previous: saved });
  expect(model.assignments).toEqual(old.assignments.slice(0, 18));
  await model.move(["d0"], 1);
  expect(model.clusters.at(-1)).toMatchObject({ label: "Space", documents: { length: 5 } });
});
