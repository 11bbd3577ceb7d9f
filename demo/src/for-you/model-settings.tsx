import type { RecommenderMethod } from "shelfwise";
import { Choice } from "../shared/controls.js";
import { Warnings } from "../shared/status.js";
import type { Session } from "../state/session.js";
import { methodsFor } from "./methods.js";

const PRIVACY: [string, string][] = [
  ["", "No guarantee"],
  ["8", "Private, ε = 8"],
  ["3", "Private, ε = 3"],
  ["1", "Private, ε = 1"],
];

export function ModelSettings({ session: { library, recommending } }: { session: Session }) {
  const { method, epsilon, saved } = recommending.settings.value;
  const report = recommending.trained.value?.model.report;
  const fixed = saved?.name ?? (epsilon ? "The private method" : undefined);
  const methods = methodsFor(library).map(({ method, name }): [string, string] => [method, name]);
  return (
    <section class="card" aria-labelledby="model">
      <h2 id="model">
        The model{" "}
        <span class="quiet" id="trained-method">
          {report?.method}
        </span>
      </h2>
      <Choice
        name="Method"
        value={fixed ? "" : method}
        values={fixed ? [["", fixed], ...methods] : methods}
        onChange={(to) =>
          recommending.change({ method: to as RecommenderMethod, epsilon: undefined })
        }
      />
      {library.hasLog && (
        <>
          <Choice
            name="Privacy"
            value={String((!saved && epsilon) || "")}
            values={PRIVACY}
            disabled={!library.hasCatalogue}
            onChange={(to) => recommending.change({ epsilon: Number(to) || undefined })}
          />
          <p class="quiet">
            {library.hasCatalogue
              ? "A private model adds noise, so that it provably says little of any one reader. A smaller ε hides more, and needs more readers."
              : "A private model needs a public list of the items. Open a catalogue along with the log."}
          </p>
        </>
      )}
      {report?.minRating !== undefined && (
        <p class="quiet" id="rating-line">
          A rating of {report.minRating} or more counts as a like.
        </p>
      )}
      <Warnings warnings={report?.warnings} />
    </section>
  );
}
