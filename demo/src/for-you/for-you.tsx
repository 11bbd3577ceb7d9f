import { literal, optional, program, readingCode } from "../shared/code.js";
import { Slider } from "../shared/controls.js";
import { DocumentButton } from "../shared/documents.js";
import { List } from "../shared/list.js";
import { TakeAway } from "../shared/take-away.js";
import type { Library } from "../state/library.js";
import type { Session } from "../state/session.js";
import { dataOf } from "./methods.js";
import { ModelSettings } from "./model-settings.js";
import { NewItem } from "./new-item.js";
import { Picks, TopTopics } from "./picks.js";
import { PUBLISHED_FILE, Publish } from "./publish.js";
import { type Trained, trainingOptions } from "./recommending.js";
import { COUNT, type Kind, type Request, queryOf } from "./suggestions.js";

const KINDS: { kind: Kind; name: string; about: string }[] = [
  { kind: "for-you", name: "For you", about: "From all your picks, in any order." },
  { kind: "next", name: "Next", about: "From the order of your picks: the latest count most." },
  { kind: "trending", name: "Trending", about: "What readers like lately, whatever you picked." },
];

function trainingCode(library: Library, { settings }: Trained): string {
  const { needs, code } = dataOf(library);
  return settings.saved
    ? program(
        'import { readFile } from "node:fs/promises";',
        'import { loadModel } from "shelfwise";\n',
        `const model = await loadModel(await readFile(${literal(settings.saved.name)}));`,
      )
    : program(
        'import { trainRecommender } from "shelfwise";',
        readingCode(library, needs),
        Boolean(settings.epsilon) && "// The noise is new each time, so the list will differ.",
        `const model = await trainRecommender(${code}, ${literal(trainingOptions(library, settings))});`,
      );
}

function codeFor({ library, recommending }: Session, request: Request & { trained: Trained }) {
  const { trained, picks, pasted, kind, diversity } = request;
  const published = recommending.published.value;
  return program(
    published && 'import { writeFile } from "node:fs/promises";',
    trainingCode(library, trained),
    pasted.length > 0 && trained.model.readsContent && `await model.addItems(${literal(pasted)});`,
    kind === "trending"
      ? `const list = await model.trending(${literal({ count: COUNT, exclude: picks.dislikes })});`
      : `const list = await model.recommend(${literal(queryOf(request))}${optional({ count: COUNT, diversity })});`,
    "list.forEach(({ item }, place) => console.log(place + 1, item));",
    published &&
      `await writeFile(${literal(PUBLISHED_FILE)}, await model.publish(${literal(published.options)}));`,
  );
}

function Suggestions({ session }: { session: Session }) {
  const { library, catalogue, picking } = session;
  const { kind, diversity, list } = session.recommending;
  const kinds = KINDS.filter((each) => library.hasLog || each.kind !== "trending");
  const suggestions = list.value?.suggestions;
  return (
    <section class="card suggestions" aria-label="Recommendations">
      <div class="row">
        <div class="row tight grow kinds" role="group" aria-label="List">
          {kinds.map((each) => (
            <button
              key={each.kind}
              class="chip"
              aria-pressed={kind.value === each.kind}
              onClick={() => (kind.value = each.kind)}
            >
              {each.name}
            </button>
          ))}
        </div>
        {kind.value !== "trending" && (
          <Slider
            label="Diversity"
            value={diversity.value}
            onChange={(to) => (diversity.value = to)}
          />
        )}
      </div>
      <p class="quiet">{kinds.find((each) => each.kind === kind.value)?.about}</p>
      <List id="suggestions" class="entries" items={suggestions ?? []} first={COUNT}>
        {({ item, title, reason }) => (
          <li key={item}>
            <div class="grow">
              <DocumentButton catalogue={catalogue} id={item} />
              <p class="quiet reason">
                {!library.indexOf.has(String(item)) && <span class="tag">new</span>}
                {reason}
              </p>
            </div>
            <div class="verdicts">
              <button name="pick" aria-label={`Pick ${title}`} onClick={() => picking.pick(item)}>
                Pick
              </button>
              <button
                name="less"
                aria-label={`Less like ${title}`}
                onClick={() => picking.dislike(item)}
              >
                Less
              </button>
            </div>
          </li>
        )}
      </List>
      {suggestions?.length === 0 && <p class="quiet">Nothing is left to recommend.</p>}
    </section>
  );
}

export function ForYou({ session }: { session: Session }) {
  const shown = session.recommending.list.value;
  return (
    <>
      <div class="columns for-you">
        <Picks session={session} />
        <Suggestions session={session} />
        <div class="stack">
          <ModelSettings session={session} />
          <TopTopics session={session} />
          {session.library.hasText && <NewItem session={session} />}
        </div>
      </div>
      {shown && (
        <>
          <Publish session={session} />
          <TakeAway
            session={session}
            name="recommender"
            model={shown.trained.model}
            rows={() => shown.suggestions.map((row, place) => ({ number: place + 1, ...row }))}
            code={codeFor(session, shown)}
          />
        </>
      )}
    </>
  );
}
