import type { Progress } from "../core/types.js";

/** The call that text is prepared for. */
export interface TextRun {
  /** Lets other calls run, and throws if this one was aborted. */
  pause(): Promise<void>;
  report(progress: Progress): void;
}

/** Work that yields wherever it may pause. */
export type Steps<Result = void> = Generator<void, Result, void>;

/** One unit is the time to scan a character, a few nanoseconds. */
const WORK_PER_STEP = 4_000_000;

/** Counts work, so that steps depend on the input and never on the clock. */
export class Meter {
  /** Documents read so far. */
  done = 0;
  #left = WORK_PER_STEP;

  constructor(
    readonly documents = 0,
    readonly run?: TextRun,
  ) {}

  /** Whether this work ends the step. */
  spend(work: number): boolean {
    this.#left -= work;
    if (this.#left > 0) return false;
    this.#left = WORK_PER_STEP;
    return true;
  }

  async finish<Result>(steps: Steps<Result>): Promise<Result> {
    for (;;) {
      const step = steps.next();
      this.run?.report({ phase: "text", done: this.done, total: this.documents });
      if (step.done) return step.value;
      await this.run?.pause();
    }
  }
}

export function finishAtOnce<Result>(start: (meter: Meter) => Steps<Result>): Result {
  const steps = start(new Meter());
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
