// The protocols of Wang and Blei (2011), and of Yamamoto, Mikawa and Goto.
import * as v from "valibot";
import { listDocuments } from "../contract/documents.js";
import { ShelfwiseError } from "../core/errors.js";
import { checkId } from "../core/ids.js";
import { invalidInput, isRecord } from "../core/lists.js";
import { optionsOf, parseOptions, whole } from "../core/options.js";
import type { Id } from "../core/types.js";
import type { FoldOptions, Log, Split, TestCase } from "./cases.js";
import { caseOf, foldEntries, splitEntries, splitOf, without } from "./cases.js";
import { randomBelow, shuffled } from "./random.js";
import type { Hits } from "./ranking-metrics.js";
import { type Row, UserRows } from "./user-rows.js";

/** `isHeldOut` takes an item and the place of a user in the log. */
function foldOf(
  log: UserRows,
  isHeldOut: (item: Id, user: number) => boolean,
  among?: Id[],
): Split {
  const cases: TestCase[] = [];
  const training = log.users.map((rows, user): Row[] => {
    const heldOut = rows.filter(({ item }) => isHeldOut(item, user));
    const [kept, targets] = [without(rows, heldOut), log.likes(heldOut)];
    if (targets.length > 0 && log.likes(kept).length > 0)
      cases.push({ ...caseOf(log, kept, targets), ...(among && { among }) });
    return kept;
  });
  return splitOf(training, cases, "more items, with more users each");
}

/** In-matrix folds: each holds out a share of the pairs of every item that has more users than there are folds. */
export function splitInMatrix(interactions: Log, options?: FoldOptions): Split[] {
  const { folds, minRating, seed } = parseOptions(optionsOf(foldEntries), options, "splitInMatrix");
  const log = UserRows.read(interactions, minRating);
  const usersOf = new Map(log.items.map((item) => [item, [] as number[]]));
  log.users.forEach((rows, user) => {
    for (const { item } of log.likes(rows)) usersOf.get(item)?.push(user);
  });
  const below = randomBelow(seed);
  const foldOfPair = log.users.map(() => new Map<Id, number>());
  let dealt = 0;
  for (const [item, users] of usersOf) {
    if (users.length <= folds) continue;
    for (const user of shuffled(users, below)) foldOfPair[user].set(item, dealt++ % folds);
  }
  return Array.from({ length: folds }, (_, fold) =>
    foldOf(log, (item, user) => foldOfPair[user].get(item) === fold),
  );
}

/** Out-of-matrix folds: each holds out whole items, and its cases rank among those. Train with `items`. */
export function splitOutOfMatrix(interactions: Log, options?: FoldOptions): Split[] {
  const settings = parseOptions(optionsOf(foldEntries), options, "splitOutOfMatrix");
  const log = UserRows.read(interactions, settings.minRating);
  const order = shuffled(log.items, randomBelow(settings.seed));
  return Array.from({ length: settings.folds }, (_, fold) => {
    const heldOut = new Set(order.filter((_, index) => index % settings.folds === fold));
    return foldOf(log, (item) => heldOut.has(item), [...heldOut]);
  });
}

export interface TrialOptions {
  /** How many labels a reader is interested in. 1 by default. */
  subjects?: number;
  /** 30 by default. */
  trials?: number;
  seed?: number;
}

const [HISTORY, RELEVANT, OTHERS] = [10, 20, 180];
const trialOptions = optionsOf({
  subjects: v.optional(whole(1, HISTORY), 1),
  trials: v.optional(whole(1, 100_000), 30),
  seed: splitEntries.seed,
});

function idsByLabel(documents: unknown): Id[][] {
  const groups = new Map<string, Id[]>();
  listDocuments(documents).forEach((document, index) => {
    const where = `documents[${index}]`;
    if (!isRecord(document)) throw invalidInput(where, "an object with a label", document);
    const label = String(checkId(document.label, `${where}.label`));
    const id = checkId(document.id ?? index, `${where}.id`);
    if (!groups.get(label)?.push(id)) groups.set(label, [id]);
  });
  return [...groups.values()];
}

/**
 * Simulates lone readers from labelled documents. Each has read 10 from their subjects, and is offered
 * 20 more of those among up to 180 others.
 */
export function historyTrials(
  documents: Iterable<{ id?: Id; label: Id }>,
  options?: TrialOptions,
): TestCase[] {
  const { subjects, trials, seed } = parseOptions(trialOptions, options, "historyTrials");
  const groups = idsByLabel(documents);
  const needed = Math.ceil((HISTORY + RELEVANT) / subjects);
  const large = groups.filter(({ length }) => length >= needed);
  if (large.length < subjects || groups.length <= subjects) {
    throw new ShelfwiseError(
      "invalid-input",
      `Trials of ${subjects} subjects need that many labels with ${needed} documents each, and one more label.`,
    );
  }
  const below = randomBelow(seed);
  return Array.from({ length: trials }, () => {
    const chosen = shuffled(large, below).slice(0, subjects);
    const mixed = chosen.map((ids) => shuffled(ids, below));
    const drawn = Array.from(
      { length: HISTORY + RELEVANT },
      (_, i) => mixed[i % subjects][Math.floor(i / subjects)],
    );
    const others = shuffled(groups.filter((ids) => !chosen.includes(ids)).flat(), below).slice(
      0,
      OTHERS,
    );
    const targets = drawn.slice(HISTORY);
    return { history: drawn.slice(0, HISTORY), targets, among: [...targets, ...others] };
  });
}

/** The length of list that `fOf` reads. */
export const TRIAL_COUNT = RELEVANT;

export function fOf({ places, targets }: Hits): number {
  let sum = 0;
  for (let r = HISTORY; r <= RELEVANT; r++)
    sum += (2 * places.filter((place) => place < r).length) / (r + targets);
  return sum / (RELEVANT - HISTORY + 1);
}
