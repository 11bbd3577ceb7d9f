import { clusterDocuments, trainTopics } from "shelfwise";
import { expect, it } from "vitest";
import { plantedDocuments, seededRandom } from "./support/planted.js";

const GENRES = ["comedy", "horror", "western"];
const random = seededRandom(3);
const name = () =>
  `n${"bdfgkmpt"[Math.floor(8 * random())]}a${"bdfgkmpt"[Math.floor(8 * random())]}o`;
const films = Array.from({ length: 300 }, (_, at) => ({
  text: `${name()} ${name()}`,
  tags: [GENRES[at % 3]],
}));

async function labelsOf(documents) {
  using model = await trainTopics(documents, { topics: 3 });
  const { clusters } = await clusterDocuments(documents, { clusters: 3 });
  return [await model.topics(), clusters].map((all) => all.map(({ label }) => label).sort());
}

it("labels by tags where the texts are mere names", async () => {
  expect(await labelsOf(films)).toEqual([GENRES, GENRES]);
});

it("labels by words where they tell the subject", async () => {
  for (const labels of await labelsOf(plantedDocuments(90))) {
    expect(labels.join()).not.toMatch(/space|cooking|music/);
  }
});

it("labels the topics of a few words by them", async () => {
  using model = await trainTopics(["rocket orbit", "garlic butter", "rocket comet"], { topics: 2 });
  expect((await model.topics())[0].label).toContain("rocket");
});
