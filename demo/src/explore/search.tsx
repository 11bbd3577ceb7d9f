import { diversify } from "shelfwise";
import { Slider } from "../shared/controls.js";
import { DocumentButton } from "../shared/documents.js";
import { counted } from "../shared/format.js";
import { List } from "../shared/list.js";
import { textOf } from "../state/library.js";
import type { Session } from "../state/session.js";
import { MOST_RESULTS } from "./searching.js";
import { Snippet } from "./snippet.js";

const LONGEST_TEXT = 20_000;

function Results({ session: { searching, catalogue } }: { session: Session }) {
  const { result, variety, group } = searching;
  const isRunning = result.status.value === "running";
  const { query = "", results = [], clusters = [], assignments = [], hasMore } = result.value ?? {};
  const ranks = diversify(results.keys(), assignments, { diversity: variety.value }).filter(
    (rank) => (group.value ?? assignments[rank]) === assignments[rank],
  );
  const found = hasMore ? `The best ${MOST_RESULTS} results` : counted(results.length, "result");
  const outcome = results.length > 0 ? found : result.value && "No document has those words.";
  return (
    <>
      <div class="row">
        <p class="quiet grow" role="status" id="search-status">
          {isRunning ? "Searching…" : outcome}
        </p>
        {clusters.length > 0 && (
          <Slider label="Variety" value={variety.value} onChange={(to) => (variety.value = to)} />
        )}
      </div>
      <div class="row tight" id="result-groups">
        {clusters.map(({ id, label, documents }) => (
          <button
            key={id}
            class="chip"
            aria-pressed={group.value === id}
            disabled={isRunning}
            onClick={() => (group.value = group.value === id ? undefined : id)}
          >
            {label} ({documents.length})
          </button>
        ))}
      </div>
      <List key={`${group.value} ${query}`} class="results" items={ranks} first={6}>
        {(rank) => {
          const { id, title } = results[rank];
          const text = textOf(results[rank]).slice(0, LONGEST_TEXT);
          return (
            <li key={id}>
              <DocumentButton catalogue={catalogue} id={id} />
              {text !== title && <Snippet text={text} query={query} />}
            </li>
          );
        }}
      </List>
    </>
  );
}

export function Search({ session }: { session: Session }) {
  const { query, group } = session.searching;
  const example = session.topics.result.value?.topics[0]?.words[0]?.term;
  return (
    <section class="card" aria-labelledby="search">
      <div class="row">
        <h2 id="search">Search</h2>
        <input
          type="search"
          class="grow"
          maxLength={1000}
          aria-label="Search the documents"
          placeholder={example && `Try “${example}”`}
          value={query.value}
          onInput={(event) => (
            (group.value = undefined),
            (query.value = event.currentTarget.value)
          )}
        />
      </div>
      {query.value.trim() && <Results session={session} />}
    </section>
  );
}
