import { batch, effect, signal, untracked } from "@preact/signals";
import { Job, type JobOptions, type Running, type Status } from "./job.js";

interface Model {
  dispose(): void;
}

export interface Deriving extends Running {
  /** Frees a model when no value that is shown needs it any more. */
  hold<Held extends Model>(model: Held): Held;
}

export interface ResultOptions<Input, Value> extends JobOptions {
  /** Reads the state that the value depends on. While it gives nothing, the result waits. */
  input(): Input | undefined;
  /** `last` is the value on show, which may hold work that need not be done again. */
  work(input: Input, deriving: Deriving, last?: Value): Promise<Value>;
  /** Sets the controls to an input. A cancelled or failed run then goes back to the value on show. */
  restore?(input: Input): void;
  /** Whether the page has a control of its own that asks again. */
  isOptional?: boolean;
}

const isSame = <Input extends object>(a?: Input, b?: Input) =>
  a && b
    ? (Object.keys({ ...a, ...b }) as (keyof Input)[]).every((key) => a[key] === b[key])
    : a === b;

/** A value that follows what the visitor asked for. The last one stays on show while the next is on its way. */
export class Result<Input extends object, Value> extends Job {
  readonly #options: ResultOptions<Input, Value>;
  readonly #shown = signal<{ input: Input; value: Value; models: Model[] } | undefined>(undefined);
  #asked?: Input;
  #unfinished?: Input;
  #stop?: () => void;

  constructor(options: ResultOptions<Input, Value>) {
    super(options);
    this.#options = options;
    options.lifetime?.addEventListener("abort", () => {
      this.#stop?.();
      this.#show(undefined);
    });
  }

  get value(): Value | undefined {
    return this.#shown.value?.value;
  }

  override get isNeeded(): boolean {
    return !this.#shown.value && !this.#options.isOptional;
  }

  /** Nothing runs until a view first asks for it. */
  start(): void {
    if (this.#options.lifetime?.aborted) return;
    this.#stop ??= effect(() => {
      const input = this.#options.input();
      if (!isSame(input, this.#asked)) untracked(() => this.#follow(input));
    });
  }

  override retry(): void {
    batch(() => {
      if (this.#unfinished) this.#options.restore?.(this.#unfinished);
      this.#follow(this.#options.input());
    });
  }

  override dismiss(): void {
    this.enter(this.#shown.peek() ? "done" : "waiting");
  }

  protected override enter(status: Status, error?: string): void {
    batch(() => {
      super.enter(status, error);
      if (status !== "cancelled" && status !== "failed") return;
      const shown = this.#shown.peek();
      this.#unfinished = this.#asked;
      if (!shown || !this.#options.restore) return this.#show(undefined);
      this.#asked = shown.input;
      this.#options.restore(shown.input);
    });
  }

  #follow(input: Input | undefined): void {
    this.#asked = input;
    if (!input) {
      this.enter("waiting");
      this.#show(undefined);
    } else if (isSame(input, this.#shown.peek()?.input)) this.enter("done");
    else void this.run((running) => this.#derive(input, running));
  }

  async #derive(input: Input, running: Running): Promise<void> {
    const models: Model[] = [];
    const hold = <Held extends Model>(model: Held) => (models.push(model), model);
    try {
      const value = await this.#options.work(input, { ...running, hold }, this.value);
      if (!running.signal.aborted) this.#show({ input, value, models });
    } finally {
      this.#release(models);
    }
  }

  #show(next: { input: Input; value: Value; models: Model[] } | undefined): void {
    const old = this.#shown.peek();
    this.#shown.value = next;
    this.#release(old?.models ?? []);
  }

  #release(models: Model[]): void {
    for (const model of models) if (!this.#shown.peek()?.models.includes(model)) model.dispose();
  }
}
