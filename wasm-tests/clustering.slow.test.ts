// The defaults on the public data sets.
import { clusterDocuments, trainClusters } from "shelfwise";
import { nmi } from "shelfwise/evaluate";
import { beforeEach, expect, it, vi } from "vitest";
import { readDocuments } from "./real-data/data.js";
import { labelsOf } from "./real-data/quality.js";
import { needsData } from "./support/real-data.js";

vi.setConfig({ testTimeout: 120_000 });
beforeEach(needsData);

const shareOf = (list, test) => list.filter(test).length / list.length;

it.each([
  ["google-news", 0.875],
  ["ag-news", 0.52],
  ["stack-overflow", 0.62],
])("with no options, %s reaches an NMI of %f", async (set, floor) => {
  const documents = readDocuments(set);
  const { assignments } = await clusterDocuments(documents);
  expect(nmi(labelsOf(documents), assignments)).toBeGreaterThan(floor);
});

it("on stack-overflow titles, names subjects, tells strays and opens a new subject", async () => {
  const all = readDocuments("stack-overflow");
  const shop = all.find(({ text }) => /magento/i.test(text)).label;
  const isNew = ({ label }) => label === shop;
  const old = all.filter((title) => !isNew(title));
  using model = await trainClusters(old.slice(0, 3000));
  expect(model.clusters.map(({ label }) => label)).toContain("Visual Studio");

  const isOutlier = ({ outlier }) => outlier;
  const strays = readDocuments("google-news")
    .slice(0, 300)
    .map(({ text }) => text);
  expect(shareOf(await model.assign(strays), isOutlier)).toBeGreaterThan(0.7);
  expect(shareOf(await model.assign(old.slice(3000, 6000)), isOutlier)).toBeLessThan(0.05);

  expect((await model.add(old.slice(3000, 3300))).emerged).toEqual([]);
  const { assignments, emerged } = await model.add(all.filter(isNew).slice(0, 100));
  expect(shareOf([...assignments], (id) => emerged.includes(id))).toBeGreaterThan(0.7);
});
