import { literal, program, readingCode } from "../shared/code.js";
import { NoText } from "../shared/group.js";
import { TakeAway } from "../shared/take-away.js";
import type { Session } from "../state/session.js";
import { DocumentMap } from "./document-map.js";
import { Search } from "./search.js";
import { LiveTopics, TopicList } from "./topic-list.js";
import { Likelihood, TopicSettings } from "./topic-settings.js";
import { type Exploration, LISTING, banOptions, firstOptions } from "./topics.js";

function codeFor({ library, topics }: Session, { settings, order }: Exploration): string {
  const hasBans = settings.banned.length > 0;
  const typed = order.filter((topic) => topics.typedName(topic).trim());
  const names = Object.fromEntries(typed.map((topic) => [topic, topics.nameOf(topic)]));
  return program(
    'import { trainTopics } from "shelfwise";',
    readingCode(library, { documents: true }),
    `const ${hasBans ? "previous" : "model"} = await trainTopics(documents, ${literal(firstOptions(library, settings))});`,
    hasBans &&
      `const model = await trainTopics(documents, { previous, text: ${literal(banOptions(library, settings).text)} });`,
    `const topics = await model.topics(${literal(LISTING)});`,
    ...Object.entries(names).map(([topic, name]) => `topics[${topic}].label = ${literal(name)};`),
    "topics.sort((a, b) => b.share - a.share);",
    "topics.forEach(({ label }, place) => console.log(place + 1, label));",
  );
}

const rowsOf = ({ library, topics }: Session, { groups, order, mixtures }: Exploration) =>
  library.documents.map(({ id, title }, index) => {
    const topic = groups[index];
    const share = mixtures[index][topic];
    return { id, title, topic: order.indexOf(topic) + 1, name: topics.nameOf(topic), share };
  });

export function Explore({ session }: { session: Session }) {
  if (!session.library.hasText) return <NoText />;
  const live = session.topics.live.value;
  const trained = session.topics.result.value;
  const shown = trained?.subjects.some(({ size }) => size > 0) ? trained : undefined;
  return (
    <>
      <Search session={session} />
      <div class="columns">
        <section class="card" aria-labelledby="topics">
          <h2 id="topics">
            Topics <span class="quiet">a document is a mix of them</span>
          </h2>
          <TopicSettings session={session} />
          {shown && <TopicList session={session} shown={shown} />}
          {!trained && live && <LiveTopics topics={live.topics} />}
          {trained && !shown && <NoText />}
          <Likelihood curve={live?.curve ?? shown?.curve ?? []} />
        </section>
        {shown && <DocumentMap session={session} shown={shown} />}
      </div>
      {shown && (
        <TakeAway
          session={session}
          name="topics"
          model={shown.model}
          rows={() => rowsOf(session, shown)}
          code={codeFor(session, shown)}
        />
      )}
    </>
  );
}
