import { describe, expect, it } from "vitest";
import { plantedLog } from "../../wasm-tests/support/planted.js";
import { splitInMatrix, splitOutOfMatrix } from "./content-protocols.js";
import { splitAsGiven, splitByUsers, splitIntoFolds, splitLeaveOneOut } from "./splits.js";
import { splitByTime, splitForReplay } from "./time-splits.js";

const log = plantedLog(50, 60).map((row, index) => ({ ...row, time: (index * 7919) % 1000 }));
const usersOf = (rows) => new Set(rows.map(({ user }) => user));
const itemsOf = (user) => log.filter((row) => row.user === user).map(({ item }) => item);
const signature = (items) => items.toSorted().join();
const owners = new Map([...usersOf(log)].map((user) => [signature(itemsOf(user)), user]));
const ownerOf = ({ history, targets }) => owners.get(signature([...history, ...targets]));

describe("splitByUsers", () => {
  it("keeps a fifth of the users out of training, with a fifth of their items as targets", () => {
    const { training, cases } = splitByUsers(log);
    expect(cases).toHaveLength(10);
    expect(new Set([...usersOf(training), ...cases.map(ownerOf)])).toEqual(usersOf(log));
    expect(usersOf(training).size).toBe(40);
    for (const { history, targets } of cases) {
      expect(targets.length).toBe(Math.max(1, Math.floor((history.length + targets.length) / 5)));
    }
  });

  it("depends on the seed alone, for rows and for columns", () => {
    const [users, items, times] = ["user", "item", "time"].map((key) => log.map((row) => row[key]));
    const columns = { users, items, times };
    expect(splitByUsers(columns, { seed: 4 }).cases).toEqual(splitByUsers(log, { seed: 4 }).cases);
    expect(splitByUsers(log, { seed: 5 }).cases).not.toEqual(splitByUsers(log, { seed: 4 }).cases);
  });

  it("joins repeats, so that no target is also in the history", () => {
    for (const { history, targets } of splitByUsers([...log, ...log]).cases) {
      expect(history.every(({ item, weight }) => weight === 2 && !targets.includes(item))).toBe(
        true,
      );
    }
  });

  it("says when the log is too small, and names a bad row", () => {
    expect(() => splitByUsers([{ user: 1, item: 1 }])).toThrow("too small");
    expect(() => splitByUsers([log[0], { user: 1 }])).toThrow("interactions[1].item");
  });
});

describe("splitIntoFolds", () => {
  it("holds each user out exactly once", () => {
    const heldOut = splitIntoFolds(log, { folds: 4 }).flatMap(({ cases }) => cases.map(ownerOf));
    expect(heldOut.sort()).toEqual([...usersOf(log)].sort());
  });
});

describe("splitLeaveOneOut", () => {
  it("holds out each user's latest item, among items that they never read", () => {
    const { training, cases } = splitLeaveOneOut(log, { negatives: 20 });
    expect(training).toHaveLength(log.length - 50);
    for (const each of cases) {
      const rows = log.filter(({ user }) => user === ownerOf(each)).sort((a, b) => b.time - a.time);
      expect(each.targets).toEqual([rows[0].item]);
      expect(each).toMatchObject({
        ordered: true,
        history: rows
          .slice(1)
          .map(({ item }) => item)
          .reverse(),
      });
      expect(new Set(each.among).size).toBe(21);
      expect(each.among.filter((item) => rows.some((row) => row.item === item))).toEqual(
        each.targets,
      );
    }
  });
});

describe("splitByTime", () => {
  it("trains on the past alone", () => {
    const { training } = splitByTime(log.values());
    expect(training.length / log.length).toBeCloseTo(0.8, 2);
    const rows = [
      { user: 1, item: "a", time: 1 },
      { user: 1, item: "a", time: 9, weight: 5 },
      { user: 1, item: "b", time: 5 },
      { user: 2, item: "b", time: 6 },
    ];
    expect(splitByTime(rows, { at: new Date(5) })).toEqual({
      training: [{ user: 1, item: "a", weight: 1, time: 1 }],
      cases: [{ history: [{ item: "a", weight: 1 }], targets: ["b"], owner: 1 }],
    });
  });

  it("needs times", () => {
    expect(() => splitByTime(plantedLog(5, 9))).toThrow("needs a time on every row");
  });
});

describe("splitForReplay", () => {
  const visit = (user, items, first) =>
    [...items].map((item, i) => ({ user, item, time: first + i }));
  const rows = [...visit(1, "abcad", 3), ...visit(2, "ba", 6), { user: 3, item: "a" }];

  it("makes each later event a case, with the history before it in order of last use", () => {
    const [{ training, cases }] = splitForReplay(rows, { at: 5 });
    expect(training.map(({ user, item }) => user + item)).toEqual(["1a", "1b", "3a"]);
    expect(cases.every(({ ordered }) => ordered)).toBe(true);
    expect(
      cases.map(({ history, targets }) => `${history.map(({ item }) => item).join("")}>${targets}`),
    ).toEqual(["ab>c", "bca>d", ">b", "b>a"]);
  });

  it("trains each fold on all that came before it, and tests each event once", () => {
    const timeOf = ({ owner, targets }) =>
      log.find(({ user, item }) => user === owner && item === targets[0]).time;
    const folds = splitForReplay(log, { folds: 3 });
    for (const { training, cases } of folds) {
      const start = Math.min(...cases.map(timeOf));
      expect(training).toHaveLength(log.filter(({ time }) => time < start).length);
    }
    expect(folds.flatMap(({ cases }) => cases)).toHaveLength(log.length - folds[0].training.length);
    expect(splitForReplay(log, { maxCases: 7 })[0].cases).toHaveLength(7);
  });
});

it("splitAsGiven takes histories from training, and parts a newcomer's items", () => {
  const rows = (user, items) => [...items].map((item) => ({ user, item }));
  const { cases } = splitAsGiven(rows(1, "ab"), [...rows("1", "bc"), ...rows(2, "abcde")]);
  expect(cases[0]).toEqual({ history: ["a", "b"], targets: ["c"], owner: 1 });
  expect([cases[1].history.length, cases[1].targets.length]).toEqual([4, 1]);
  expect(() => splitAsGiven(log, log)).toThrow("test rows that the training rows do not hold");
});

describe.each(
  [
    splitByUsers,
    splitIntoFolds,
    splitLeaveOneOut,
    splitByTime,
    splitForReplay,
    splitInMatrix,
    splitOutOfMatrix,
  ].map((split) => [split.name, (...args) => [split(...args)].flat()]),
)("%s", (name, split) => {
  it("does not depend on the order of the rows", () => {
    const rows = /Time|Replay/.test(name) ? log : plantedLog(50, 60);
    expect(split(rows.toReversed())).toEqual(split(rows));
  });

  it("gives training the times and ratings, and tests on no low-rated row", () => {
    const rated = log.map((row, index) => ({ ...row, weight: 1, rating: index % 3 ? 5 : 1 }));
    const low = new Set(
      rated.filter(({ rating }) => rating === 1).map(({ user, item }) => `${user} ${item}`),
    );
    const all = new Set(
      rated.map((row) => JSON.stringify(row, ["user", "item", "time", "rating"])),
    );
    for (const { training, cases } of split(rated)) {
      expect(
        training.filter((row) => !all.has(JSON.stringify(row, ["user", "item", "time", "rating"]))),
      ).toEqual([]);
      const tested = cases.flatMap(({ owner, history, targets }) =>
        [...history, ...targets].map((item) => `${owner} ${item}`),
      );
      expect(tested.filter((pair) => low.has(pair))).toEqual([]);
    }
  });
});
