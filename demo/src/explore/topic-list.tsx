import { useMemo } from "preact/hooks";
import { tint } from "../shared/colours.js";
import { DocumentList } from "../shared/documents.js";
import { counted, percent } from "../shared/format.js";
import { Group, TermLine, type Terms } from "../shared/group.js";
import { List } from "../shared/list.js";
import type { Session } from "../state/session.js";
import type { Exploration } from "./topics.js";

interface Props {
  session: Session;
  shown: Exploration;
}

export function LiveTopics({ topics }: { topics: Terms[] }) {
  return (
    <ol class="groups live">
      {topics.map((terms, topic) => (
        <li key={topic} style={tint(topic)}>
          <div class="group">
            <TermLine {...terms} />
          </div>
        </li>
      ))}
    </ol>
  );
}

function Details({ session, shown, topic }: Props & { topic: number }) {
  const { library, topics, catalogue } = session;
  const { label, words, documents } = shown.topics[topic];
  const { banned } = topics.settings.value;
  const ids = useMemo(() => {
    const { groups, mixtures } = shown;
    return [...groups.keys()]
      .filter((index) => groups[index] === topic)
      .sort((a, b) => mixtures[b][topic] - mixtures[a][topic])
      .map((index) => library.documents[index].id);
  }, [shown, topic]);
  return (
    <>
      <h3>
        {ids.length > 0 ? counted(ids.length, "document") : "No document is mainly about it"}{" "}
        <span class="quiet">
          {ids.length > 0
            ? "the most typical first"
            : documents.length > 0 && "these have the most"}
        </span>
      </h3>
      <DocumentList catalogue={catalogue} ids={ids.length > 0 ? ids : documents} />
      <label class="field">
        Name
        <input
          class="grow"
          placeholder={label}
          value={topics.typedName(topic)}
          onInput={(event) => topics.rename(topic, event.currentTarget.value)}
        />
      </label>
      {words.length > 0 && <p class="quiet">Choose a word to ban it and train again.</p>}
      <List class="row tight" items={words.filter(({ term }) => !banned.includes(term))} first={12}>
        {({ term }) => (
          <li key={term}>
            <button
              class="chip"
              aria-label={`Ban ${term}`}
              onClick={() => topics.change({ banned: [...banned, term] })}
            >
              {term} ×
            </button>
          </li>
        )}
      </List>
    </>
  );
}

export function TopicList({ session, shown }: Props) {
  const { chosen, choose, nameOf } = session.topics;
  return (
    <ol class="groups">
      {shown.order.map((topic, place) => (
        <Group
          key={topic}
          number={place + 1}
          colour={topic}
          name={nameOf(topic)}
          size={percent(shown.topics[topic].share)}
          terms={shown.topics[topic]}
          onToggle={() => choose(chosen.value === topic ? undefined : topic)}
        >
          {chosen.value === topic && <Details session={session} shown={shown} topic={topic} />}
        </Group>
      ))}
    </ol>
  );
}
