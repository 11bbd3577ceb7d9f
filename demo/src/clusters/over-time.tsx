import * as Plot from "@observablehq/plot";
import { useMemo } from "preact/hooks";
import { Chart } from "../shared/chart.js";
import { colourOf } from "../shared/colours.js";
import type { Clustered } from "./clustering.js";

/** Every cluster's share of each period, or that of the chosen one alone. */
function plotOf({ model, periods }: Clustered, chosen?: number): Plot.PlotOptions {
  const clusters = model.clusters.filter(({ id }) => (chosen ?? id) === id);
  const blocks = periods.flatMap(({ from, to, shares }) =>
    clusters.map(({ id, label }) => ({ from, to, id, label, share: shares[id] })),
  );
  return {
    height: 280,
    marginTop: 24,
    marginLeft: 44,
    x: {
      label: null,
      tickSpacing: 70,
      ...(typeof periods[0].from === "number" && { tickFormat: "~f" }),
    },
    y: { label: "Share of the period's documents", tickFormat: ".0%", ticks: 5, grid: true },
    color: { type: "identity" },
    marks: [
      Plot.rectY(blocks, {
        x1: "from",
        x2: "to",
        y: "share",
        fill: ({ id }: { id: number }) => colourOf(id),
        title: "label",
        insetRight: 1,
      }),
    ],
  };
}

export function OverTime({ shown, chosen }: { shown: Clustered; chosen?: number }) {
  const name = shown.model.clusters.find(({ id }) => id === chosen)?.label;
  const options = useMemo(() => shown.periods.length > 0 && plotOf(shown, chosen), [shown, chosen]);
  return (
    <section class="card" aria-labelledby="over-time">
      <h2 id="over-time">
        Over time {options && <span class="quiet">{name ?? "open a cluster to see it alone"}</span>}
      </h2>
      {options ? (
        <Chart label={`The share of ${name ?? "each cluster"} in each period`} options={options} />
      ) : (
        <p class="quiet">
          This needs documents with dates. Choose their column under “Time” when you open the files.
        </p>
      )}
    </section>
  );
}
