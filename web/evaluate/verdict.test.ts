import { expect, it } from "vitest";
import { seededRandom } from "../../wasm-tests/support/planted.js";
import { estimateOf } from "./ranking-metrics.js";
import { named, verdictOf } from "./verdict.js";

const contender = (name, byRun) => ({ name, score: estimateOf(byRun).mean, byRun });
const ranked = (...contenders) => contenders.sort((a, b) => b.score - a.score);

it("gives the margin of Student's paired test on his sleep data", () => {
  const first = contender("b", [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]);
  const second = contender("a", [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2]);
  // The 95% interval of the difference is 0.700 to 2.460.
  expect(verdictOf("hours", [first, second])).toMatchObject({
    winner: "b",
    lead: expect.closeTo(1.58),
    margin: expect.closeTo(0.88),
  });
});

it("names a winner between equals one time in twenty, and none after one run", () => {
  const random = seededRandom(1);
  const draw = (name) =>
    contender(
      name,
      Array.from({ length: 5 }, () => random() + random()),
    );
  const wins = Array.from({ length: 2000 }, () =>
    verdictOf("", ranked(draw("a"), draw("b"))),
  ).filter(({ winner }) => winner);
  expect(wins.length / 2000).toBeCloseTo(0.05, 1.5);
  expect(verdictOf("", [contender("a", [1]), contender("b", [0])]).withinChance).toEqual(["b"]);
});

it("takes no copy of a user's case for more evidence", () => {
  const ofOneUser = [1, 0].map((score) => ({
    name: "",
    score,
    byRun: [score, score],
    byCase: [score, score],
  }));
  expect(verdictOf("", ofOneUser, ["u", "u"]).margin).toBeUndefined();
  const once = estimateOf([0, 1, 1]);
  expect(estimateOf([0, 1, 1, 0, 1, 1], [..."abcabc"]).standardError).toBeCloseTo(
    once.standardError,
  );
});

it("names entries by what tells them apart", () => {
  const entries = [
    { method: "a", x: 1, y: [1] },
    { method: "a", x: 1, text: { stem: false } },
    { method: "b", x: 1 },
    { method: "b", x: 1 },
  ];
  expect([...named(entries).keys()]).toEqual(["a y=[1]", "a text.stem=false", "b"]);
});
