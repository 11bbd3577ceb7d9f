import { expect, test } from "vitest";
import { Run } from "./run.js";

/** A run whose every task takes as many steps as its argument says, and reports what `stateAt` gives. */
function fakeRun(stateAt) {
  const [events, stepsAtEvents] = [[], []];
  let steps = 0;
  const call = (name, args) => {
    if (name !== "stepJob") return { value: { left: args[2], total: args[2] } };
    const [job] = args;
    steps++;
    return {
      value: { finished: --job.left === 0, loss: NaN, ...stateAt(job.total - job.left, job.total) },
    };
  };
  const report = (event) => events.push(event) && stepsAtEvents.push(steps);
  const run = new Run({ wasm: { module: { call } }, yieldToEvents: async () => {}, report }, 1, 1);
  return { run, events, stepsAtEvents };
}

const isRising = (values) => values.every((value, i) => value >= (values[i - 1] ?? 0));

test.each([
  ["says nothing", () => ({ phase: "", done: 0, total: 0 })],
  ["counts", (done, total) => ({ phase: "training", done, total })],
])("no step passes without an event, within trials whose work %s", async (_, stateAt) => {
  const { run, events, stepsAtEvents } = fakeRun(stateAt);
  for (const done of [0, 1, 2])
    await run.during({ phase: "tuning", done, total: 9 }, () => run.task("fit", 40));
  expect(new Set(stepsAtEvents).size).toBeGreaterThanOrEqual(120);
  expect(new Set(events.map(({ phase }) => phase))).toEqual(new Set(["tuning"]));
  expect(isRising(events.map(({ done }) => done))).toBe(true);
  const overall = events.map((event) => event.overall);
  expect(isRising(overall)).toBe(true);
  expect(new Set(overall).size).toBeGreaterThan(100);
});

test("a phase that comes again has a number, and a part keeps within its share", async () => {
  const { run, events } = fakeRun((done, total) => ({ phase: "training", done, total }));
  await run.within(0.25, () => run.task("fit", 5));
  expect(events.at(-1).overall).toBeLessThanOrEqual(0.25);
  await run.task("fit", 5);
  run.finish();
  expect([...new Set(events.map(({ phase }) => phase))]).toEqual([
    "training",
    "training 2",
    "done",
  ]);
  expect(isRising(events.map(({ overall }) => overall))).toBe(true);
});
