import * as Plot from "@observablehq/plot";
import { Chart } from "../shared/chart.js";
import { CountChoice, TagSwitch } from "../shared/controls.js";
import { listed, percent } from "../shared/format.js";
import { List } from "../shared/list.js";
import { Warnings } from "../shared/status.js";
import type { Session } from "../state/session.js";
import type { CurvePoint } from "./topics.js";

export function TopicSettings({ session: { library, topics } }: { session: Session }) {
  const { change, result, spareNames } = topics;
  const { topics: count, useTags, banned } = topics.settings.value;
  const shown = result.value;
  return (
    <>
      <div class="row">
        <CountChoice value={count} onChange={(topics) => change({ topics })} />
        <TagSwitch
          isOn={useTags}
          hasTags={library.hasTags}
          onChange={(useTags) => change({ useTags })}
        />
        <span class="tag" id="topic-method">
          {useTags ? "MM-LDA" : "LDA"}
        </span>
      </div>
      <p class="quiet" id="topic-methods">
        LDA finds topics in the words alone. MM-LDA also reads the tags, and gives each topic both.
      </p>
      {shown?.moved !== undefined && (
        <p class="note" role="status">
          {shown.settings.useTags ? "With" : "Without"} tags, {percent(shown.moved)} of the
          documents changed group. Some change on any new run.
        </p>
      )}
      {shown && spareNames.value.length > 0 && (
        <p class="note" id="spare-names">
          No topic here is like {listed(spareNames.value.map((name) => `“${name}”`))}. A name is
          kept until its topic comes back.
        </p>
      )}
      <Warnings warnings={shown?.model.report.warnings} />
      <List class="row tight" items={banned} first={Infinity}>
        {(word) => (
          <li key={word}>
            <button
              class="chip"
              aria-label={`Allow ${word}`}
              onClick={() => change({ banned: banned.filter((other) => other !== word) })}
            >
              Banned: <s>{word}</s>
            </button>
          </li>
        )}
      </List>
    </>
  );
}

export function Likelihood({ curve }: { curve: CurvePoint[] }) {
  if (curve.length < 2) return null;
  const options = {
    height: 130,
    marginTop: 24,
    marginBottom: 34,
    marginLeft: 46,
    x: { label: "Sweeps", ticks: 4, zero: true },
    y: { label: "Log-likelihood per word", ticks: 3, nice: true },
    marks: [Plot.line(curve, { x: "sweep", y: "logLikelihood", stroke: "var(--accent)" })],
  };
  return (
    <Chart
      label={`The log-likelihood reached ${curve.at(-1)?.logLikelihood.toFixed(2)}`}
      options={options}
    />
  );
}
