import type { FunctionComponent } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Clusters } from "./clusters/clusters.js";
import { Compare } from "./compare/compare.js";
import { Explore } from "./explore/explore.js";
import { ForYou } from "./for-you/for-you.js";
import { ImportDialog } from "./library/import-dialog.js";
import { OpenFiles } from "./library/open-files.js";
import { Reader } from "./reader/reader.js";
import { counted, sizeOf } from "./shared/format.js";
import { List } from "./shared/list.js";
import { JobStatus, Problem } from "./shared/status.js";
import { Threads } from "./shared/threads.js";
import type { Job } from "./state/job.js";
import type { Library } from "./state/library.js";
import { opening, session } from "./state/opening.js";
import { Result } from "./state/result.js";
import { viewName } from "./state/route.js";
import type { Session } from "./state/session.js";
import { storageProblem } from "./state/storage.js";

interface View {
  name: string;
  title: string;
  Page: FunctionComponent<{ session: Session }>;
  /** What the view shows. Each result starts when its view is first opened. */
  jobs(session: Session): Job[];
}

const VIEWS: View[] = [
  {
    name: "explore",
    title: "Explore",
    Page: Explore,
    jobs: ({ topics, searching }) => [topics.result, topics.layout, searching.result],
  },
  {
    name: "clusters",
    title: "Clusters",
    Page: Clusters,
    jobs: ({ clustering }) => [clustering.result],
  },
  {
    name: "for-you",
    title: "For you",
    Page: ForYou,
    jobs: ({ picking, recommending, topics }) => [
      ...picking.jobs,
      ...recommending.jobs,
      topics.result,
    ],
  },
  {
    name: "compare",
    title: "Compare",
    Page: Compare,
    jobs: ({ contests }) => contests.map(({ result }) => result),
  },
];

/** The first click of a double click may move another button under the pointer. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail > 1 && (event.target as Element).closest("button:not(.repeats)"))
    event.stopPropagation();
}

function About({ library }: { library: Library }) {
  const { name, note, remarks } = library;
  return (
    <>
      <strong>{name}</strong>
      <span class="quiet" id="library-size">
        {sizeOf(library)} {note}
      </span>
      {remarks.length > 0 && (
        <details class="quiet">
          <summary>{counted(remarks.length, "remark")} on what was left out</summary>
          <List class="remarks" items={remarks}>
            {(remark) => <li key={remark}>{remark}</li>}
          </List>
        </details>
      )}
    </>
  );
}

export function App() {
  const view = VIEWS.find(({ name }) => name === viewName.value) ?? VIEWS[0];
  const open = session.value;
  const jobs = open ? [...view.jobs(open), open.transfer] : [];
  useLayoutEffect(() => {
    for (const job of jobs) if (job instanceof Result) job.start();
  }, [open, view]);
  const isOpening = opening.status.value === "running";
  return (
    <div onClickCapture={ignoreSecondClick}>
      <header>
        <div class="masthead">
          <h1>shelfwise</h1>
          <p>The topics in your library, and what to read next. Nothing leaves this device.</p>
          <Threads />
        </div>
        <div class="source">
          <div class="about">
            {open ? (
              <About library={open.library} />
            ) : (
              <strong>{isOpening ? "Opening the library…" : "No library is open"}</strong>
            )}
          </div>
          <OpenFiles />
        </div>
        <Problem message={storageProblem.value} />
        <nav aria-label="Views">
          {VIEWS.map(({ name, title }) => (
            <a key={name} href={`#${name}`} aria-current={name === view.name ? "page" : undefined}>
              {title}
            </a>
          ))}
        </nav>
      </header>
      <main aria-busy={isOpening || jobs.some(({ status }) => status.value === "running")}>
        {open && <view.Page key={open.library.key} session={open} />}
      </main>
      <aside class="tray" aria-label="Work under way">
        <JobStatus job={opening} isNeeded={!open} />
        {jobs.map((job) => (
          <JobStatus key={job.label} job={job} />
        ))}
      </aside>
      {open && <Reader session={open} />}
      <ImportDialog />
    </div>
  );
}
