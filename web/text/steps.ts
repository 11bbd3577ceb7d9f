/** The call that text is prepared for. */
export interface TextRun {
  readonly threads: number;
  /** Lets other calls run, and throws if this one was aborted. */
  pause(): Promise<void>;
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
    readonly run?: TextRun,
    readonly report?: (done: number) => void,
  ) {}

  /** Whether this work ends the step. */
  spend(work: number): boolean {
    this.#left -= work;
    if (this.#left > 0) return false;
    this.#left = WORK_PER_STEP;
    return true;
  }

  async finish<Result>(steps: Steps<Result>): Promise<Result> {
    for (let step = steps.next(); ; step = steps.next()) {
      this.report?.(this.done);
      if (step.done) return step.value;
      // Thrown into the work, so that it frees what it holds.
      await this.run?.pause().catch((error: unknown) => steps.throw(error));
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
