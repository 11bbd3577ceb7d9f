import { batch, signal } from "@preact/signals";
import type { Progress } from "shelfwise";

export type Status = "waiting" | "running" | "cancelled" | "failed" | "done";

export interface Running {
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
}

export interface JobOptions {
  label: string;
  /** Ends the job for good, as when its library is closed. */
  lifetime?: AbortSignal;
  /** Whether it is over too soon to show its progress. */
  isBrief?: boolean;
}

export const messageOf = (error: unknown) =>
  error instanceof Error ? error.message : String(error);

/** One piece of work at a time. Starting another stops the last. */
export class Job {
  readonly status = signal<Status>("waiting");
  readonly progress = signal<Progress | undefined>(undefined);
  readonly error = signal<string | undefined>(undefined);
  readonly label: string;
  readonly isBrief: boolean;
  #controller?: AbortController;
  #work?: (running: Running) => Promise<unknown>;

  constructor({ label, lifetime, isBrief = false }: JobOptions) {
    this.label = label;
    this.isBrief = isBrief;
    lifetime?.addEventListener("abort", () => this.enter("waiting"));
  }

  /** `work` must change nothing that is shown until it can no longer fail or be cancelled. */
  async run(work: (running: Running) => Promise<unknown>): Promise<void> {
    this.enter("running");
    this.#work = work;
    const { signal } = (this.#controller = new AbortController());
    const onProgress = (progress: Progress) => signal.aborted || (this.progress.value = progress);
    try {
      await work({ signal, onProgress });
      if (!signal.aborted) this.enter("done");
    } catch (error) {
      if (!signal.aborted) this.enter("failed", messageOf(error));
    }
  }

  cancel(): void {
    this.enter("cancelled");
  }

  retry(): void {
    if (this.#work) void this.run(this.#work);
  }

  /** Whether a page would have nothing to show, and no way on, without `retry`. */
  get isNeeded(): boolean {
    return false;
  }

  dismiss(): void {
    this.enter("waiting");
  }

  protected enter(status: Status, error?: string): void {
    this.#controller?.abort();
    batch(() => {
      this.status.value = status;
      this.progress.value = undefined;
      this.error.value = error;
    });
  }
}
