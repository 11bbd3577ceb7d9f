import type { PhaseProgress, Progress } from "../core/types.js";

/** About how much of the work that is left each phase is, by its first word. */
const SHARES: Record<string, number | undefined> = {
  text: 0.12,
  titles: 0.05,
  testing: 0.2,
  counting: 0.2,
  checking: 0.15,
  blending: 0.1,
  weighing: 0.2,
  tuning: 0.25,
  sampling: 0.9,
  training: 0.7,
  clustering: 0.7,
  releasing: 0.9,
};
const USUAL_SHARE = 0.4;
/** A step that reports nothing moves this share of the way to the phase's next count. */
const CREEP = 0.02;

interface Phase extends PhaseProgress {
  /** With its number, where it has come before. */
  name: string;
  /** Its part of the whole call. */
  from: number;
  to: number;
}

/** Turns the reports of a call's phases into events that never go backwards. */
export class ProgressMeter {
  #overall = 0;
  /** Where the work in hand ends. */
  #ceiling = 1;
  #phase?: Phase;
  /** Is shown in place of the phases within it. */
  #outer?: Phase;
  #isFresh = false;
  readonly #times = new Map<string, number>();

  constructor(private readonly send: (progress: Progress) => void) {}

  get isMasked(): boolean {
    return this.#outer !== undefined;
  }

  report(progress: PhaseProgress): void {
    const last = this.#phase;
    const goesOn =
      last?.phase === progress.phase &&
      progress.done >= last.done &&
      shareOf(progress) >= shareOf(last);
    const { name, from, to } = goesOn ? last : this.#begin(progress.phase);
    this.#phase = { ...progress, name, from, to };
    this.#emit(placeOf(this.#phase));
    this.#isFresh = true;
  }

  /** Called after each step of work, so that none passes without an event. */
  step(): void {
    if (!this.#phase) this.report({ phase: "preparing", done: 0, total: 1 });
    else if (!this.#isFresh)
      this.#emit(this.#overall + CREEP * (placeOf(this.#phase, 1) - this.#overall));
    this.#isFresh = false;
  }

  /** Gives `work` this share of what is left. */
  async within<Result>(share: number, work: () => Promise<Result>): Promise<Result> {
    const ceiling = this.#ceiling;
    this.#ceiling = this.#overall + share * (ceiling - this.#overall);
    try {
      return await work();
    } finally {
      this.#ceiling = ceiling;
    }
  }

  /** Takes `work` for the next count of `progress`. */
  async during<Result>(progress: PhaseProgress, work: () => Promise<Result>): Promise<Result> {
    this.report(progress);
    this.#isFresh = false;
    const [phase, outer, ceiling] = [this.#phase as Phase, this.#outer, this.#ceiling];
    [this.#outer, this.#ceiling] = [outer ?? phase, Math.max(placeOf(phase, 1), this.#overall)];
    try {
      return await work();
    } finally {
      [this.#phase, this.#outer, this.#ceiling] = [phase, outer, ceiling];
    }
  }

  finish(): void {
    this.send({ phase: "done", done: 1, total: 1, overall: 1 });
  }

  #begin(phase: string) {
    const times = (this.#times.get(phase) ?? 0) + 1;
    if (!this.#outer) this.#times.set(phase, times);
    const from = this.#overall;
    const share = SHARES[phase.split(" ")[0]] ?? USUAL_SHARE;
    return {
      name: times > 1 ? `${phase} ${times}` : phase,
      from,
      to: from + share * (this.#ceiling - from),
    };
  }

  #emit(overall: number): void {
    this.#overall = Math.max(this.#overall, overall);
    const { name, from, to, ...counts } = (this.#outer ?? this.#phase) as Phase;
    this.send({ ...counts, phase: name, overall: this.#overall });
  }
}

const shareOf = ({ done, total }: PhaseProgress, ahead = 0) =>
  total > 0 ? Math.min((done + ahead) / total, 1) : 1;

const placeOf = (phase: Phase, ahead = 0) =>
  phase.from + shareOf(phase, ahead) * (phase.to - phase.from);
