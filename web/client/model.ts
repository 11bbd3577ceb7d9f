/// <reference lib="esnext.disposable" preserve="true" />
import type { ModelKind } from "../core/model.js";
import type { Kept } from "../contract/protocol.js";
import { Upload } from "../contract/upload.js";
import { ShelfwiseError } from "../core/errors.js";
import type { RunOptions } from "../core/types.js";
import type { StoredModel } from "../models/stored-model.js";
import type { Operations } from "../worker/whole-edition.js";
import { type ArgumentsOf, type ResultOf, operate, send, splitOptions } from "./calls.js";
import type { Session } from "./session.js";

export interface SaveOptions {
  /** `"float32"`, the default, gives the same answers after loading. `"int8"` is up to four times smaller. */
  precision?: "float32" | "int8";
  /** Also saves the users' ids and histories, for `recommend({ user })`. Do not publish such a file. */
  users?: boolean;
}

/** The page's hold on a stored model. Calls may overlap; changes and disposal keep their order. */
export class RemoteModel<Stored extends StoredModel = StoredModel> {
  readonly kind: ModelKind;
  readonly report: Stored["report"];
  readonly summary: ReturnType<Stored["summary"]>;
  readonly #session: Session;
  readonly #id: number;
  readonly #running = new Set<Promise<void>>();
  #lastChange?: Promise<void>;
  #batch?: { name: string; rows: unknown[]; done: Promise<unknown> };
  #disposed = false;

  /** Calls an operation that returns a stored model. */
  static async create<Name extends keyof Operations>(
    name: Name,
    args: ArgumentsOf<Operations[Name]>,
    options: RunOptions = {},
  ) {
    const { session, kept } = await operate(name, args, options);
    return new RemoteModel<ResultOf<Operations[Name]> & StoredModel>(session, kept as Kept);
  }

  private constructor(session: Session, kept: Kept) {
    this.#session = session;
    this.#id = kept.id;
    this.kind = kept.kind;
    this.report = kept.report;
    this.summary = kept.summary as ReturnType<Stored["summary"]>;
  }

  /** Calls a method that leaves the model as it is. */
  call<Name extends keyof Stored & string>(
    name: Name,
    args: ArgumentsOf<Stored[Name]>,
    options: RunOptions = {},
  ): Promise<ResultOf<Stored[Name]>> {
    return this.#send(name, args, options, false) as Promise<ResultOf<Stored[Name]>>;
  }

  /** Calls a method that changes the model, after all earlier calls and before all later ones. */
  change<Name extends keyof Stored & string>(
    name: Name,
    args: ArgumentsOf<Stored[Name]>,
    options: RunOptions = {},
  ): Promise<ResultOf<Stored[Name]>> {
    return this.#send(name, args, options, true) as Promise<ResultOf<Stored[Name]>>;
  }

  /** `change` with one list. Such calls that wait in a row are sent as one, with their lists joined. */
  changeInBatch(name: keyof Stored & string, rows: unknown[]): Promise<unknown> {
    if (this.#batch?.name === name && !this.#disposed) {
      for (const row of rows) this.#batch.rows.push(row);
      return this.#batch.done;
    }
    const close = () => {
      if (this.#batch?.rows === rows) this.#batch = undefined;
      return [rows].values();
    };
    const done = this.#send(name, [new Upload({ [Symbol.iterator]: close })], {}, true);
    this.#batch = { name, rows, done };
    return done;
  }

  async save(options: unknown): Promise<Uint8Array<ArrayBuffer>> {
    const [run, rest] = splitOptions(options, "save");
    return (await this.#send("save", [rest], run, false)) as Uint8Array<ArrayBuffer>;
  }

  dispose(): void {
    if (this.#disposed) return;
    this.#disposed = true;
    const free = () => this.#session.disposeModel(this.#id);
    if (this.#running.size === 0) free();
    else void Promise.all(this.#running).then(free);
  }

  async #send(name: string, args: unknown[], options: RunOptions, changes: boolean) {
    if (this.#disposed) {
      throw new ShelfwiseError("disposed", "This model was disposed. Train or load it again.");
    }
    const session = this.#session;
    if (session.ended) throw session.ended;
    this.#batch = undefined;
    const after = changes ? Promise.all(this.#running) : this.#lastChange;
    const { outcome, finished } = send({ session, model: this.#id, name, args, options, after });
    if (changes) {
      this.#lastChange = finished;
      // It ends after all of them.
      this.#running.clear();
    }
    this.#running.add(finished);
    void finished.then(() => this.#running.delete(finished));
    const { value, warnings } = await outcome;
    if (warnings) this.report.warnings = warnings;
    return value;
  }
}

const forgotten = new FinalizationRegistry<{ dispose(): void }>((remote) => remote.dispose());

/** What every model has. */
export abstract class Model<Stored extends StoredModel = StoredModel> {
  abstract readonly kind: ModelKind;
  /** Counts, what was dropped, and the `options` that repeat the run without any search. */
  readonly report: Stored["report"];
  /** @internal */
  protected readonly remote: RemoteModel<Stored>;

  /** @internal */
  constructor(remote: RemoteModel<Stored>) {
    this.report = remote.report;
    // Reactive frameworks wrap what they reach in proxies, which break private fields. They leave
    // an object alone if it cannot be extended.
    this.remote = Object.preventExtensions(remote);
    forgotten.register(this, remote);
  }

  /** The model as one safetensors file, for `loadModel`. */
  save(options?: SaveOptions): Promise<Uint8Array<ArrayBuffer>> {
    return this.remote.save(options);
  }

  /**
   * Frees the model once the calls already made have finished. Later calls reject, and a second
   * `dispose` does nothing. A model that is forgotten is freed when it is collected.
   */
  dispose(): void {
    this.remote.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
