import type { AutoencoderOptions, NcfOptions, Schedule } from "../../../../wasm/bindings.js";
import type { Log } from "../../base/log.js";

const FLOAT_BYTES = 4;
/** Scores for a batch of held-out users, and the kernels' panels, on each of a few threads. */
const SCRATCH_BYTES = 8e6;

/** The weights and biases of dense layers that lead through these widths. */
export function denseWeights(widths: number[]): number {
  return widths.slice(1).reduce((total, width, i) => total + width * (widths[i] + 1), 0);
}

const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);

/** Training holds each weight, its two moments and its average; models hold the `kept` ones again. */
function trainingBytes(log: Log, schedule: Schedule, weights: number, kept: number) {
  const holdsOut = schedule.heldOutUsers > 0;
  // Without a refit, the best of this run and of the search so far stay beside the latest.
  const models = holdsOut && !schedule.refit ? 3 : 1;
  const logBytes = 8 * log.pairs + 12 * (log.users + log.items);
  return (
    FLOAT_BYTES * (4 * weights + models * kept) + (holdsOut ? 4 : 2) * logBytes + SCRATCH_BYTES
  );
}

export function autoencoderBytes(log: Log, options: AutoencoderOptions): number {
  const { hidden, latent, schedule } = options;
  const encoder = [...hidden, options.variational ? 2 * latent : latent];
  const decoder = [latent, ...hidden.toReversed()];
  const last = decoder[hidden.length];
  const inner = denseWeights(encoder) + denseWeights(decoder);
  const kept = log.items * (2 * last + 1) + inner;
  const tableRows = log.items + (options.userVectors ? log.users : 0);
  const weights = tableRows * encoder[0] + inner + log.items * (last + 1);
  // Up to 8 pieces of a batch keep a gradient by the inner layers, and 32 blocks one by the last code.
  const batch = Math.min(schedule.batchSize, log.users);
  const perUser = log.items + 2 * sum([...encoder, ...decoder]) + 33 * last;
  const inputBytes = (24 * log.pairs * batch) / log.users;
  const batchBytes = FLOAT_BYTES * (batch * perUser + 9 * inner) + inputBytes;
  return trainingBytes(log, schedule, weights, kept) + batchBytes;
}

export function ncfBytes(log: Log, options: NcfOptions): number {
  const { hidden, latent, negatives, schedule } = options;
  const width = latent + hidden[0];
  const tower = denseWeights([...hidden, 1]);
  const kept = log.items * width + tower;
  const pairs = Math.min(schedule.batchSize, log.pairs);
  const samples = pairs * (1 + negatives);
  // Each piece of a batch, of 128 samples or more, keeps a gradient by the tower.
  const batch =
    pairs * width + samples * (width + 2 * sum([...hidden]) + 10 + tower / 128) + 2 * tower;
  const orderBytes = 8 * log.pairs;
  return (
    trainingBytes(log, schedule, kept + log.users * width, kept) + FLOAT_BYTES * batch + orderBytes
  );
}
