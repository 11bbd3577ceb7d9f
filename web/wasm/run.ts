import { ShelfwiseError } from "../core/errors.js";
import type { PhaseProgress, Progress, Warning } from "../core/types.js";
import type { LanguageSource } from "../text/language.js";
import type { NativeFunctions, NativeTasks } from "./bindings.js";
import type { LoadedWasm } from "./load.js";
import { type Handle, nativeError } from "./module.js";
import { ProgressMeter } from "./progress.js";

/** What a run needs from the engine. */
export interface RunHost {
  wasm: LoadedWasm;
  languages?: LanguageSource;
  yieldToEvents: () => Promise<void>;
  /** Bytes that neither live models nor other runs have a claim to. */
  freeBytes: (run: Run) => number;
  report?: (progress: Progress) => void;
  /** Asks the page to let no abort in from now on. False if one came first. */
  commit?: () => Promise<boolean>;
}

interface JobState extends Required<PhaseProgress> {
  finished: boolean;
  result?: unknown;
}

const wasAborted = () => new ShelfwiseError("internal", "The call was aborted.");
const megabytes = (bytes: number) => `${Math.ceil(bytes / 1e6).toLocaleString("en")} MB`;

/** One call's life in the worker: its way into C++, its pauses, its progress and what it owns. */
export class Run {
  /** Set from outside; the next pause then throws. */
  aborted = false;
  /** The memory that the run has said it needs. */
  reservedBytes = 0;
  /** Gives more fields for each progress event. */
  details?: () => object | undefined;
  /** For `report.warnings`. Those of a later call join the model's report. */
  readonly warnings: Warning[] = [];
  readonly #host: RunHost;
  readonly #owned = new Set<Handle>();
  /** Absent where nobody listens. */
  readonly #meter?: ProgressMeter;
  #hasStepped = false;

  constructor(
    host: RunHost,
    readonly seed: number,
    readonly threads: number,
  ) {
    this.#host = host;
    const { report } = host;
    this.#meter =
      report && new ProgressMeter((progress) => report({ ...progress, ...this.details?.() }));
  }

  /** Calls a short C++ function. @internal */
  call<Name extends keyof NativeFunctions>(
    name: Name,
    ...args: Parameters<NativeFunctions[Name]>
  ): ReturnType<NativeFunctions[Name]> {
    return this.#invoke(name, args) as ReturnType<NativeFunctions[Name]>;
  }

  /** Steps a C++ task to its end, with progress and pauses between the steps. @internal */
  async task<Name extends keyof NativeTasks>(
    name: Name,
    ...args: Parameters<NativeTasks[Name]>
  ): Promise<ReturnType<NativeTasks[Name]>> {
    const job = this.#invoke(name, [this.seed, this.threads, ...args]) as Handle;
    try {
      for (;;) {
        // A call that takes one step in all, as `recommend` does, never waits behind other work.
        if (this.#hasStepped) await this.pause();
        this.#hasStepped = true;
        const { finished, result, loss, ...progress } = this.#invoke("stepJob", [job]) as JobState;
        if (progress.phase) this.report(Number.isFinite(loss) ? { ...progress, loss } : progress);
        if (finished) return result as ReturnType<NativeTasks[Name]>;
      }
    } finally {
      this.free([job]);
    }
  }

  /** Lets other calls and an abort in. Work in TypeScript awaits this about every 50 ms. */
  async pause(): Promise<void> {
    this.#meter?.step();
    await this.#host.yieldToEvents();
    if (this.aborted) throw wasAborted();
  }

  /** A call that changes a model awaits this last. It then either rejects or takes effect, never both. */
  async commit(): Promise<void> {
    if ((await this.#host.commit?.()) === false) throw wasAborted();
  }

  /** Keeps the first message of each code. A report is saved, so it must name no user. */
  warn(code: string, message: string): void {
    if (!this.warnings.some((each) => each.code === code)) this.warnings.push({ code, message });
  }

  get languages(): LanguageSource {
    return this.#host.languages ?? {};
  }

  /** Whether the caller listens, so that progress is worth working out. */
  get wantsProgress(): boolean {
    return this.#meter?.isMasked === false;
  }

  report(progress: PhaseProgress): void {
    this.#meter?.report(progress);
  }

  /** Shows `progress` in place of whatever `work` reports, as for one trial of a search. */
  during<Result>(progress: PhaseProgress, work: () => Promise<Result>): Promise<Result> {
    return this.#meter?.during(progress, work) ?? work();
  }

  /** Says that `work` is about this share of what the call has left to do. */
  within<Result>(share: number, work: () => Promise<Result>): Promise<Result> {
    return this.#meter?.within(share, work) ?? work();
  }

  /** Sends the last event. */
  finish(): void {
    this.#meter?.finish();
  }

  /**
   * Refuses work whose peak would not fit. `work` names it, as in `"ease" on 90,000 items`, and
   * `wayOut` is a sentence that says what would fit.
   */
  reserve(bytes: number, work: string, wayOut: string): void {
    const free = this.#host.freeBytes(this);
    if (bytes > free) {
      throw new ShelfwiseError(
        "out-of-memory",
        `${work} needs about ${megabytes(bytes)} of memory, and ${megabytes(Math.max(free, 0))} are free. ${wayOut}`,
      );
    }
    this.reservedBytes = Math.max(this.reservedBytes, bytes);
  }

  /** Deletes those of the handles that this run made, sooner than at its end. */
  free(handles: Iterable<Handle> = this.#owned): void {
    for (const handle of handles) if (this.#owned.delete(handle)) handle.delete();
  }

  /** Hands handles over to a stored model. */
  disown(handles: Iterable<Handle>): void {
    for (const handle of handles) this.#owned.delete(handle);
  }

  #invoke(name: string, args: unknown[]): unknown {
    const { value, error, handles } = this.#host.wasm.module.call(name, args);
    for (const handle of handles ?? []) this.#owned.add(handle);
    if (error !== undefined) throw nativeError(error);
    return value;
  }
}
