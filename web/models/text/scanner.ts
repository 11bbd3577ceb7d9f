import type { Scanner } from "../../text/scanner.js";
import { Meter } from "../../text/steps.js";
import type { Run } from "../../wasm/run.js";

/** It frees what it makes, so a vocabulary may go on using it after the run has ended. */
export const scannerOf =
  (run: Run): Scanner =>
  (options) => {
    const handle = run.call("makeScanner", options);
    return {
      add: (text, ends, threads) => run.call("scanBatch", handle, text, ends, threads),
      finish: () => run.call("finishScan", handle),
      free: () => run.free([handle]),
    };
  };

/** A meter that reports the reading of `total` documents, of which `before` are done already. */
export const meterOf = (run: Run, total: number, before = 0) =>
  new Meter(run, (done) => run.report({ phase: "text", done: before + done, total }));
