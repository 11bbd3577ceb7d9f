import { useRef } from "preact/hooks";
import type { Id } from "shelfwise";
import { tint } from "../shared/colours.js";
import { DocumentButton } from "../shared/documents.js";
import { counted, numeral, percent } from "../shared/format.js";
import { List } from "../shared/list.js";
import type { Session } from "../state/session.js";

export function TopTopics({ session: { library, topics, picking } }: { session: Session }) {
  const { mixtures = [], order = [] } = topics.result.value ?? {};
  const read = picking.picks.value.history
    .map((item) => mixtures[library.indexOf.get(String(item)) ?? -1])
    .filter(Boolean);
  if (read.length === 0) return null;
  const best = order
    .map((topic) => ({
      topic,
      share: read.reduce((sum, mixture) => sum + mixture[topic], 0) / read.length,
    }))
    .sort((a, b) => b.share - a.share)
    .slice(0, 4);
  return (
    <section class="card" aria-labelledby="top-topics">
      <h2 id="top-topics">Your top topics</h2>
      <ul class="shares">
        {best.map(({ topic, share }) => (
          <li key={topic} style={{ ...tint(topic), "--share": percent(share) }}>
            {topics.nameOf(topic)} <span class="quiet">{percent(share)}</span>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Finder({ session: { picking, catalogue } }: { session: Session }) {
  const { query, matches, picks } = picking;
  const input = useRef<HTMLInputElement>(null);
  const found = matches.value ?? [];
  const pick = (id: Id) => {
    input.current?.focus({ preventScroll: true });
    picking.pick(id);
    query.value = "";
  };
  return (
    <>
      <input
        ref={input}
        type="search"
        maxLength={1000}
        aria-label="Find an item to pick"
        placeholder="Find something you like"
        value={query.value}
        onInput={(event) => (query.value = event.currentTarget.value)}
      />
      {query.value.trim() && found.length === 0 && (
        <p class="quiet" role="status">
          {matches.status.value === "done" ? "No item has those words." : "Searching…"}
        </p>
      )}
      <List key={query.value} id="matches" class="entries" items={found} first={5}>
        {(id) => (
          <li key={id}>
            <DocumentButton catalogue={catalogue} id={id} />
            {picks.value.history.includes(id) ? (
              <span class="tag">picked</span>
            ) : (
              <button
                name="pick"
                aria-label={`Pick ${catalogue.titleOf(id)}`}
                onClick={() => pick(id)}
              >
                Pick
              </button>
            )}
          </li>
        )}
      </List>
    </>
  );
}

/** The latest first. */
function Entries({
  session: { picking, catalogue },
  id,
  items,
}: {
  session: Session;
  id: string;
  items: Id[];
}) {
  return (
    <List id={id} class="entries brief" items={items.toReversed()} first={3}>
      {(item) => (
        <li key={item}>
          <DocumentButton catalogue={catalogue} id={item} />
          <button
            name="remove"
            aria-label={`Remove ${catalogue.titleOf(item)}`}
            onClick={() => picking.remove(item)}
          >
            ×
          </button>
        </li>
      )}
    </List>
  );
}

export function Picks({ session }: { session: Session }) {
  const { library, picking } = session;
  const { history, dislikes } = picking.picks.value;
  const clear = () => confirm("Forget your picks and dislikes in this library?") && picking.clear();
  return (
    <section class="card picks" aria-labelledby="picks">
      <div class="row">
        <h2 id="picks" class="grow">
          Your picks <span class="quiet">kept in this browser</span>
        </h2>
        {history.length + dislikes.length > 0 && (
          <button class="link" onClick={clear}>
            Clear
          </button>
        )}
      </div>
      <Finder session={session} />
      {history.length === 0 && (
        <p class="quiet">Nothing yet. Search above, or pick from the list.</p>
      )}
      {history.length === 0 && library.ownLikes.length > 0 && (
        <button onClick={() => picking.pick(library.ownLikes)}>
          Use the {numeral(library.ownLikes.length)} that your file likes
        </button>
      )}
      <Entries session={session} id="picked" items={history} />
      {dislikes.length > 0 && (
        <details>
          <summary>{counted(dislikes.length, "dislike")}</summary>
          <Entries session={session} id="disliked" items={dislikes} />
        </details>
      )}
    </section>
  );
}
