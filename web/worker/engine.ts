import { type BirpcReturn, createBirpc } from "birpc";
import type {
  Build,
  Channel,
  Failure,
  Outcome,
  PageSide,
  Request,
  WorkerSide,
} from "../contract/protocol.js";
import { ShelfwiseError, messageOf } from "../core/errors.js";
import { StoredModel } from "../models/stored-model.js";
import { type Environment, type LoadedWasm, loadWasm } from "../wasm/load.js";
import { outOfMemory } from "../wasm/module.js";
import { Run } from "../wasm/run.js";
import type { Edition } from "./edition.js";

type Operation = (run: Run, ...args: unknown[]) => unknown;

const MOST_THREADS = 16;
/** A thread that takes longer to start joins the work when it is ready. */
const THREAD_START_POLLS = 2000;

function failureOf(error: unknown): Failure {
  if (error instanceof RangeError && /allocation|typed array length/i.test(error.message)) {
    return failureOf(outOfMemory());
  }
  if (error instanceof ShelfwiseError) {
    return { code: error.code, message: error.message, fatal: false };
  }
  // After a trap, nothing in wasm memory can be trusted.
  return {
    code: "internal",
    message: `shelfwise failed unexpectedly: ${error instanceof Error ? error.stack : messageOf(error)}`,
    fatal: error instanceof WebAssembly.RuntimeError,
  };
}

/** Holds the wasm, the stored models and the running calls. */
class Engine {
  readonly models = new Map<number, StoredModel>();
  readonly runs = new Map<number, Run>();
  #largestEstimate = 0;

  constructor(
    private readonly wasm: LoadedWasm,
    private readonly edition: Edition,
    private readonly environment: Environment,
    private readonly page: BirpcReturn<PageSide, WorkerSide>,
  ) {}

  async call(request: Request): Promise<Outcome> {
    const model = request.model === undefined ? undefined : this.models.get(request.model);
    const run = this.#newRun(request);
    this.runs.set(request.id, run);
    try {
      // Starting a thread requests its script, which nothing may do unasked once a model is ready.
      const starting =
        !model || request.threads !== undefined ? this.#startThreads(run) : undefined;
      // A file is read while they start.
      if (starting && request.name !== "loadModel") await starting;
      const outcome = await (model
        ? this.#callMethod(run, model, request)
        : this.#operate(run, request));
      await starting;
      run.finish();
      return outcome;
    } finally {
      this.#largestEstimate = Math.max(this.#largestEstimate, run.reservedBytes);
      this.runs.delete(request.id);
      run.free();
    }
  }

  dispose(id: number): void {
    for (const handle of new Set(this.models.get(id)?.handles())) handle.delete();
    this.models.delete(id);
  }

  async info(startThreads: boolean) {
    const run = this.#newRun({ id: 0, seed: 0, wantsProgress: false });
    if (startThreads) await this.#startThreads(run);
    const { build, reason, threads, memoryLimit: limit } = this.wasm;
    const memory = {
      used: run.call("usedBytes"),
      peak: run.call("peakBytes"),
      allocated: run.call("heapBytes"),
      estimated: this.#largestEstimate,
      limit,
    };
    return { build, reason, threads, memory };
  }

  #newRun({ id, seed, threads, wantsProgress, mayAbort }: Omit<Request, "name" | "args">): Run {
    const { wasm } = this;
    return new Run(
      {
        wasm,
        languages: this.environment.languages?.(),
        yieldToEvents: this.environment.yieldToEvents,
        freeBytes: (run) => this.#freeBytes(run),
        report: wantsProgress ? (progress) => void this.page.progress(id, progress) : undefined,
        commit: mayAbort ? () => this.page.commit(id) : undefined,
      },
      seed,
      wasm.build === "single" ? 1 : Math.min(threads ?? wasm.threads, MOST_THREADS),
    );
  }

  #freeBytes(run: Run): number {
    let free = this.wasm.memoryLimit - run.call("usedBytes");
    for (const other of this.runs.values()) if (other !== run) free -= other.reservedBytes;
    return free;
  }

  async #startThreads(run: Run): Promise<void> {
    run.call("startThreads", run.threads);
    for (let poll = 0; poll < THREAD_START_POLLS; poll++) {
      if (run.call("runningThreads") >= run.threads) return;
      await new Promise((resolve) => setTimeout(resolve, 2));
    }
  }

  async #operate(run: Run, { id, name, args }: Request): Promise<Outcome> {
    const value = await (this.edition.operations[name] as Operation)(run, ...args);
    if (!(value instanceof StoredModel)) return { value };
    // Through JSON, so that a report is the same before and after saving.
    const report = JSON.parse(JSON.stringify(value.report)) as StoredModel["report"];
    const kept = { id, kind: value.kind, report, summary: value.summary() };
    run.disown(value.handles());
    this.models.set(id, value);
    return { kept };
  }

  async #callMethod(run: Run, model: StoredModel, { name, args }: Request): Promise<Outcome> {
    const before = model.handles();
    const result = (Reflect.get(model, name) as Operation).call(model, run, ...args);
    const value = await result;
    const after = new Set(model.handles());
    run.disown(after);
    for (const handle of new Set(before)) if (!after.has(handle)) handle.delete();
    if (run.warnings.length === 0) return { value };
    for (const { code, message } of model.report.warnings) run.warn(code, message);
    model.report.warnings = run.warnings;
    return { value, warnings: run.warnings };
  }
}

/** Answers the page over `channel`. */
export function serve(channel: Channel, edition: Edition, environment: Environment): void {
  const uploads = new Map<number, unknown[][][]>();
  // The page sends nothing else until `start` has succeeded.
  let engine: Engine;

  const attempt = (work: () => Promise<Outcome>) =>
    work().catch((error: unknown) => ({ failure: failureOf(error) }));

  const page: BirpcReturn<PageSide, WorkerSide> = createBirpc<PageSide, WorkerSide>(
    {
      start: (settings) =>
        attempt(async () => {
          // The files that `wasmUrl` names are the whole edition's, which serve any.
          const urlOf = (build: Build) => settings.wasmUrls?.[build] ?? edition.wasmUrl(build).href;
          engine = new Engine(
            await loadWasm(environment, settings, urlOf),
            edition,
            environment,
            page,
          );
          return {};
        }),
      upload(id, position, chunk) {
        const chunks = uploads.get(id) ?? [];
        (chunks[position] ??= []).push(chunk);
        uploads.set(id, chunks);
      },
      call(request) {
        uploads.get(request.id)?.forEach((chunks, position) => {
          request.args[position] = [...chunks, request.args[position]].flat();
        });
        uploads.delete(request.id);
        return attempt(() => engine.call(request));
      },
      abort(id) {
        uploads.delete(id);
        const run = engine.runs.get(id);
        if (run) run.aborted = true;
      },
      dispose: (model) => engine.dispose(model),
      info: (startThreads) => engine.info(startThreads),
    },
    { ...channel, timeout: -1, eventNames: ["progress"] },
  );
}
