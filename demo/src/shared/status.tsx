import type { Warning } from "shelfwise";
import type { Job } from "../state/job.js";

/** For the warnings whose own words name options that the page does not have. */
const WARNINGS: Record<string, string> = {
  "small-log":
    "The log is too small to hide its readers, so this model cannot be downloaded or published.",
  "rare-items":
    "Most of the log is of items with very few readers. Those are not learnt from, since they would give their readers away.",
};

export function Problem({ message }: { message?: string }) {
  return message ? (
    <p class="problem" role="alert">
      {message}
    </p>
  ) : null;
}

export function Warnings({ warnings = [] }: { warnings?: Warning[] }) {
  return warnings.map(({ code, message }) => (
    <p key={code} class="note quiet">
      {WARNINGS[code] ?? message}
    </p>
  ));
}

export function JobStatus({ job, isNeeded = job.isNeeded }: { job: Job; isNeeded?: boolean }) {
  const { label } = job;
  const [status, progress] = [job.status.value, job.progress.value];
  if (status === "waiting" || status === "done" || (status === "running" && job.isBrief))
    return null;
  const isRunning = status === "running";
  const outcome = status === "failed" ? `failed. ${job.error.value}` : "was cancelled.";
  return (
    <div class="status" data-status={status}>
      <span class={isRunning ? "" : "grow"} role={status === "failed" ? "alert" : "status"}>
        {isRunning ? `${label}…` : `${label} ${outcome}`}
      </span>
      {isRunning && <progress aria-label={label} {...(progress && { value: progress.overall })} />}
      <button onClick={() => (isRunning ? job.cancel() : job.retry())}>
        {isRunning ? "Cancel" : "Try again"}
      </button>
      {!isRunning && !isNeeded && <button onClick={() => job.dismiss()}>Dismiss</button>}
    </div>
  );
}
