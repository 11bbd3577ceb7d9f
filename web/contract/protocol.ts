// The page and the worker talk through birpc. A call is any number of `upload`s, then one `call`,
// all under one id; `progress` events come back under that id until the call's outcome does.
import type { ErrorCode } from "../core/errors.js";
import type { Progress, Warning } from "../core/types.js";
import type { ModelKind, ModelReport } from "../core/model.js";

export type Build = "threads" | "single";

export interface WasmSettings {
  threads?: number;
  memoryLimit?: number;
  wasmUrls?: Record<Build, string>;
}

/** Which build runs, and why. */
export interface EngineInfo {
  build: Build;
  reason: string;
  /** The threads that a call uses unless it says otherwise. */
  threads: number;
  /** True where no worker could be started, so that work runs on the caller's thread. */
  inPlace: boolean;
  /** The engine's WebAssembly memory, in bytes. */
  memory: {
    /** Held by models and running calls. */
    used: number;
    /** The most that they have held at once, with the gaps between their blocks. */
    peak: number;
    /** Taken from the browser. It only grows, in large steps. */
    allocated: number;
    /** The largest estimate that a call has made. */
    estimated: number;
    limit: number;
  };
}

export interface Request {
  id: number;
  /** The stored model whose method is meant; without it, an entry of `operations`. */
  model?: number;
  name: string;
  /** Uploaded chunks go in front of the array at the same position. */
  args: unknown[];
  seed: number;
  threads?: number;
  wantsProgress: boolean;
  /** Whether the page may stop the call, so that a change must ask to `commit`. */
  mayAbort?: boolean;
}

/** A model that the worker keeps until it is told to dispose of it. */
export interface Kept {
  id: number;
  kind: ModelKind;
  report: ModelReport;
  summary: unknown;
}

/** Errors travel as values, since cloning one loses its class and code. */
export interface Failure {
  code: ErrorCode;
  message: string;
  /** The engine cannot go on. */
  fatal: boolean;
}

export interface Outcome {
  value?: unknown;
  kept?: Kept;
  failure?: Failure;
  /** All of the model's warnings, if the call added any. */
  warnings?: Warning[];
}

export interface WorkerSide {
  start(settings: WasmSettings): Promise<Outcome>;
  upload(id: number, position: number, chunk: unknown[]): void;
  call(request: Request): Promise<Outcome>;
  abort(id: number): void;
  dispose(model: number): void;
  info(startThreads: boolean): Promise<Omit<EngineInfo, "inPlace">>;
}

export interface PageSide {
  progress(id: number, progress: Progress): void;
  /** False if the call was aborted. After true, it no longer can be. */
  commit(id: number): boolean;
}

export interface Channel {
  post: (message: unknown) => void;
  on: (listener: (message: unknown) => void) => void;
}

/** The page's end of a running engine. */
export interface Link extends Channel {
  inPlace: boolean;
  /** Whether the process must stay alive for it. Only Node cares. */
  hold(held: boolean): void;
  close(): void;
}

/** Starts an engine. `onLost` hears of a worker that failed to load, or died. */
export type Connect = (onLost: (cause: string) => void) => Link;
