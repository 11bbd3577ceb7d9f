import { type Signal, signal } from "@preact/signals";
import { Job, type JobOptions } from "./job.js";
import type { Library } from "./library.js";
import { Result, type ResultOptions } from "./result.js";
import { writeSetting } from "./storage.js";

/** Makes the state and the results of one library, and ends them with it. */
export class Scope {
  readonly #closing = new AbortController();
  readonly lifetime = this.#closing.signal;

  constructor(
    readonly library: Library,
    private readonly stored: Map<string, unknown>,
  ) {}

  /** State that outlasts a reload. */
  kept<Value>(name: string, usual: Value): Signal<Value> {
    let written = (this.stored.get(name) ?? usual) as Value;
    const state = signal(written);
    state.subscribe((value) => {
      if (value === written || this.lifetime.aborted) return;
      void writeSetting(this.library.key, name, (written = value));
    });
    return state;
  }

  job(options: JobOptions): Job {
    return new Job({ ...options, lifetime: this.lifetime });
  }

  result<Input extends object, Value>(options: ResultOptions<Input, Value>): Result<Input, Value> {
    return new Result({ ...options, lifetime: this.lifetime });
  }

  /** Makes something when it is first needed, and again only if that failed. */
  once<Value>(make: () => Promise<Value>): () => Promise<Value> {
    let made: Promise<Value> | undefined;
    return () =>
      (made ??= make().catch((error: unknown) => {
        made = undefined;
        throw error;
      }));
  }

  onClose(free: () => void): void {
    if (this.lifetime.aborted) free();
    else this.lifetime.addEventListener("abort", free);
  }

  close(): void {
    this.#closing.abort();
  }
}
