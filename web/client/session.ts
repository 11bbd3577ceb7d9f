import { connectDocuments } from "#platform";
import { type BirpcReturn, createBirpc } from "birpc";
import type { Connect, Failure, Link, PageSide, WorkerSide } from "../contract/protocol.js";
import { ShelfwiseError } from "../core/errors.js";
import type { Progress } from "../core/types.js";
import { settings } from "./settings.js";

let current: Session | undefined;
let connect = connectDocuments;

/** One worker's life, from the page's side. */
export class Session {
  readonly worker: BirpcReturn<WorkerSide, PageSide>;
  readonly listeners = new Map<number, { progress(progress: Progress): void; commit(): boolean }>();
  /** Why the session ended, once it has. */
  ended?: ShelfwiseError;
  readonly #link: Link;
  readonly #ready: Promise<void>;
  #hasStarted = false;
  #calls = 0;
  #models = 0;
  #idleTimer?: ReturnType<typeof setTimeout>;

  /** The running session, or a new one. */
  static get(): Session {
    return (current ??= new Session());
  }

  /** Makes the next call start a new worker. Models of the old one work until they are disposed. */
  static retire(): void {
    const old = current;
    current = undefined;
    if (old) old.#endWhenIdle();
  }

  /** Makes later sessions start another edition of the engine. */
  static startWith(other: Connect): void {
    if (connect !== other) Session.retire();
    connect = other;
  }

  private constructor() {
    this.#link = connect((cause) => this.#lose(cause));
    this.worker = createBirpc<WorkerSide, PageSide>(
      {
        progress: (id, progress) => this.listeners.get(id)?.progress(progress),
        commit: (id) => this.listeners.get(id)?.commit() ?? false,
      },
      { post: this.#link.post, on: this.#link.on, timeout: -1, eventNames: ["abort", "dispose"] },
    );
    this.#ready = this.worker.start(settings.wasm).then(({ failure }) => {
      if (failure) throw this.#end(new ShelfwiseError(failure.code, failure.message));
      this.#hasStarted = true;
    });
  }

  get inPlace(): boolean {
    return this.#link.inPlace;
  }

  /** Does `work` once the engine is ready, and keeps the worker and the process alive meanwhile. */
  async use<Result>(work: () => Promise<Result>, { thenIdle = true } = {}): Promise<Result> {
    clearTimeout(this.#idleTimer);
    if (this.#calls++ === 0) this.#link.hold(true);
    try {
      await this.#ready;
      return await work();
    } catch (error) {
      throw this.ended ?? error;
    } finally {
      if (--this.#calls === 0) this.#link.hold(false);
      if (thenIdle || current !== this) this.#endWhenIdle();
    }
  }

  errorOf({ code, message, fatal }: Failure): ShelfwiseError {
    if (fatal) this.#lose(message);
    return new ShelfwiseError(code, message);
  }

  adoptModel(): void {
    this.#models++;
  }

  disposeModel(id: number): void {
    if (!this.ended) void this.worker.dispose(id);
    this.#models--;
    this.#endWhenIdle();
  }

  /** WebAssembly memory never shrinks, so only ending the worker gives it back. */
  #endWhenIdle(): void {
    clearTimeout(this.#idleTimer);
    if (this.ended || this.#calls > 0 || this.#models > 0) return;
    const end = () => this.#end(new ShelfwiseError("worker-lost", "The idle worker was ended."));
    if (current !== this) {
      end();
    } else if (Number.isFinite(settings.idleSeconds)) {
      this.#idleTimer = setTimeout(end, settings.idleSeconds * 1000);
      // In Node the timer must not keep the process alive; a browser's is a plain number.
      if (typeof this.#idleTimer === "object") this.#idleTimer.unref();
    }
  }

  #lose(cause: string): void {
    this.#end(
      this.#hasStarted
        ? new ShelfwiseError(
            "worker-lost",
            `The worker stopped, and its calls and models were lost. Train or load them again. ${cause}`,
          )
        : new ShelfwiseError("load-failed", `The worker did not start. ${cause}`),
    );
  }

  #end(reason: ShelfwiseError): ShelfwiseError {
    if (this.ended) return this.ended;
    this.ended = reason;
    if (current === this) current = undefined;
    void Promise.all(this.worker.$rejectPendingCalls(({ reject }) => reject(reason)));
    this.worker.$close();
    this.#link.close();
    return reason;
  }
}
