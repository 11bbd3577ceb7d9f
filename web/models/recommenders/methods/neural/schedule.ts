import type { Fit, Schedule } from "../../../../wasm/bindings.js";
import type { Log } from "../../base/log.js";
import type { OptionsFrom } from "../../base/method.js";
import type { networkOptions } from "./options.js";

/** With fewer users, a score on the held-out ones is mostly noise. */
const LEAST_USERS_TO_HOLD_OUT = 100;
const HELD_OUT_SHARE = 0.2;
const MOST_HELD_OUT_USERS = 1000;
/** Up to this share, the held-out users would add too little to be worth a second run. */
const MOST_SHARE_WITHOUT_REFIT = 0.05;
/** Early stopping may go this many times past the epochs that usually suffice. */
const EPOCH_HEADROOM = 5;
/** Past this many multiply-adds in one run, about five minutes, a search costs more than it gains. */
const MOST_WORK_TO_SEARCH = 5e12;

/** What a method would do on this log if the caller set nothing. */
export interface Habits {
  batchSize: number;
  /** The epochs that usually suffice. */
  epochs: number;
  /** Multiply-adds in one epoch. */
  epochWork: number;
  regularization: number;
  searchFactor: number;
}

type Given = OptionsFrom<typeof networkOptions> & {
  regularization?: number;
  pretrainingEpochs?: number;
};

function heldOutUsers(users: number, share?: number): number {
  if (share !== undefined) return share > 0 ? Math.max(Math.round(share * users), 1) : 0;
  if (users < LEAST_USERS_TO_HOLD_OUT) return 0;
  return Math.min(Math.round(HELD_OUT_SHARE * users), MOST_HELD_OUT_USERS);
}

export function scheduleFor(
  { users: rows, linkingUsers }: Log,
  given: Given,
  habits: Habits,
): Schedule {
  // Only a user with two items can give both a history and a target.
  const canHoldOut = linkingUsers > 1;
  const heldOut = canHoldOut ? heldOutUsers(rows, given.validation) : 0;
  const searches =
    given.regularization === undefined && habits.epochs * habits.epochWork <= MOST_WORK_TO_SEARCH;
  return {
    epochs: given.epochs ?? habits.epochs * (heldOut > 0 ? EPOCH_HEADROOM : 1),
    leastEpochs: Math.ceil(habits.epochs / EPOCH_HEADROOM),
    pretrainingEpochs: given.pretrainingEpochs ?? 0,
    batchSize: habits.batchSize,
    heldOutUsers: heldOut,
    refit: heldOut > MOST_SHARE_WITHOUT_REFIT * rows,
    regularization: given.regularization ?? habits.regularization,
    searchFactor: searches ? habits.searchFactor : 1,
  };
}

/** The shortest decimal that is the same 32-bit float, so that 0.2 is reported as 0.2. */
function shortest(value: number): number {
  for (let digits = 1; ; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return rounded;
  }
}

/** The options that repeat a fit without its search, and what it adds to the report. */
export function outcomeOf(fit: Fit, schedule: Schedule, users: number) {
  const { batchSize, heldOutUsers, refit } = schedule;
  const validation = refit || heldOutUsers === 0 ? 0 : heldOutUsers / users;
  return {
    repeat: { epochs: fit.epochs, batchSize, validation },
    regularization: shortest(fit.regularization),
    report: { validationNdcg: Array.from(fit.curve, shortest) },
  };
}
