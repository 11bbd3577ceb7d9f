import { expect, it } from "vitest";
import { isHopeless } from "./training.js";

const leader = { epochs: 8, curve: [0.2, 0.3, 0.35, 0.38, 0.39, 0.395, 0.398, 0.4, 0.399, 0.398] };

it.each([
  ["trails, and falls further behind", [0.2, 0.29, 0.33, 0.35], true],
  ["trails, but has barely begun", [0.1, 0.1, 0.1], false],
  ["trails, but is catching up", [0.1, 0.24, 0.31, 0.35], false],
  ["leads, though by less and less", [0.3, 0.35, 0.38, 0.39], false],
  ["has stalled below the leader's best", [...leader.curve.slice(0, 7), 0.399, 0.399, 0.399], true],
])("a trial that %s", (_, curve, expected) => {
  expect(isHopeless(curve, leader)).toBe(expected);
});
