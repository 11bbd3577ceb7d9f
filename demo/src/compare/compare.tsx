import * as Plot from "@observablehq/plot";
import { Chart } from "../shared/chart.js";
import { program, readingCode } from "../shared/code.js";
import { Table } from "../shared/controls.js";
import { listed } from "../shared/format.js";
import { TakeAway } from "../shared/take-away.js";
import type { Session } from "../state/session.js";
import type { Entry, Outcome } from "./contests.js";

type Contest = Session["contests"][number];

const brief = (name: string) => name.replace(" features=", ", ");

function barsOf(entries: Entry[], measure: string): Plot.PlotOptions {
  const end =
    (sign: number) =>
    ({ score, error = 0 }: Entry) =>
      Math.max(score + sign * error, 0);
  return {
    height: 26 * entries.length + 44,
    marginBottom: 38,
    marginLeft: 16 + 6.6 * Math.max(...entries.map(({ name }) => brief(name).length)),
    x: { label: measure, tickSpacing: 60, grid: true },
    y: {
      label: null,
      domain: entries.map(({ name }) => name),
      tickSize: 0,
      tickFormat: brief,
      padding: 0.3,
    },
    marks: [
      Plot.barX(entries, {
        x: "score",
        y: "name",
        fill: ({ isBaseline }: Entry) => (isBaseline ? "var(--quiet)" : "var(--accent)"),
      }),
      Plot.ruleY(entries, { y: "name", x1: end(-1), x2: end(1) }),
    ],
  };
}

function verdictOf({ entries: [best, second], verdict }: Outcome): string {
  const { winner, withinChance, lead, metric } = verdict;
  if (!second) return "Too few methods could run to name a winner.";
  const [next, ...others] = withinChance;
  const rivals = others.length > 2 ? [next, `${others.length} others`] : withinChance;
  return winner
    ? `${winner} wins. Its lead of ${lead.toFixed(3)} in ${metric} over ${second.name} is more than chance.`
    : `${best.name} is first, but its lead over ${listed(rivals)} is within chance.`;
}

const rowsOf = ({ entries, verdict }: Outcome) =>
  entries.map(({ name, score, details }) => ({
    Method: name,
    [verdict.metric]: score.toFixed(3),
    ...details,
  }));

function ContestCard({ contest: { title, about, result, ask } }: { contest: Contest }) {
  const outcome = result.value;
  const isIdle = !outcome && result.status.value !== "running";
  return (
    <section class="card" aria-label={title}>
      <h2>{title}</h2>
      <p class="quiet">{about}</p>
      {ask && (
        <button class="primary" aria-disabled={!isIdle} onClick={() => isIdle && ask()}>
          Compare {title.toLowerCase()}
        </button>
      )}
      {outcome && (
        <>
          <p class="note verdict" role="status">
            {verdictOf(outcome)}
          </p>
          <Chart
            label={`${outcome.verdict.metric} of each method, as in the table`}
            options={barsOf(outcome.entries, outcome.verdict.metric)}
          />
          <Table label={`${title} compared`} rows={rowsOf(outcome)} />
          <p class="quiet design">{outcome.design.join(" ")}</p>
        </>
      )}
    </section>
  );
}

export function Compare({ session }: { session: Session }) {
  const finished = session.contests.flatMap(({ title, needs, result }) =>
    result.value ? { title, needs, outcome: result.value } : [],
  );
  const code = program(
    `import { ${finished.map(({ title }) => `compare${title}`).join(", ")} } from "shelfwise/evaluate";`,
    readingCode(session.library, {
      documents: finished.some(({ needs }) => needs.documents),
      interactions: finished.some(({ needs }) => needs.interactions),
    }),
    ...finished.map(({ outcome }) => outcome.code),
  );
  return (
    <>
      <div class="halves">
        {session.contests.map((contest) => (
          <ContestCard key={contest.title} contest={contest} />
        ))}
      </div>
      {finished.length > 0 && (
        <TakeAway
          session={session}
          name="comparison"
          rows={() => finished.flatMap(({ outcome }) => rowsOf(outcome))}
          code={code}
        />
      )}
    </>
  );
}
