import { tint } from "../shared/colours.js";
import { Dialog } from "../shared/dialog.js";
import { DocumentList } from "../shared/documents.js";
import { percent } from "../shared/format.js";
import { JobStatus } from "../shared/status.js";
import { textOf } from "../state/library.js";
import { closeDocument } from "../state/route.js";
import type { Session } from "../state/session.js";

const LONGEST_TEXT = 50_000;
const LEAST_SHARE = 0.08;

/** The open document, with each word in the colour of its topic. */
export function Reader({ session: { library, catalogue, topics, reading } }: { session: Session }) {
  const document = reading.open.value;
  if (!document) return null;
  const { marks, similar } = reading;
  const isMarked = marks.value?.document === document && marks.value.shown === topics.result.value;
  const { words = [], mixture = [] } = (isMarked && marks.value) || {};
  const neighbours = similar.value?.document === document ? similar.value.ids : [];
  const text = textOf(document);
  const main = Array.from(mixture, (share, topic) => ({ topic, share }))
    .filter(({ share }) => share > LEAST_SHARE)
    .sort((a, b) => b.share - a.share);
  return (
    <Dialog title={catalogue.titleOf(document.id)} subject={document} onClose={closeDocument}>
      <div class="row tight">
        {main.map(({ topic, share }) => (
          <mark key={topic} style={tint(topic)}>
            {topics.nameOf(topic)} {percent(share)}
          </mark>
        ))}
        {[...new Set(document.tags)].slice(0, 12).map((tag) => (
          <span key={tag} class="tag">
            {tag}
          </span>
        ))}
      </div>
      <p class="prose" lang={library.languages[0]}>
        {words.map(({ start, end, topic }, at) => [
          text.slice(words[at - 1]?.end ?? 0, start),
          <mark key={start} style={tint(topic)} title={topics.nameOf(topic)}>
            {text.slice(start, end)}
          </mark>,
        ])}
        {text.slice(words.at(-1)?.end ?? 0, LONGEST_TEXT)}
        {text.length > LONGEST_TEXT && "…"}
      </p>
      {neighbours.length > 0 && (
        <section aria-label="Similar">
          <h3>Similar</h3>
          <DocumentList catalogue={catalogue} ids={neighbours} />
        </section>
      )}
      <div class="row actions">
        <JobStatus job={marks} />
        <JobStatus job={similar} />
        <button onClick={closeDocument}>Close</button>
      </div>
    </Dialog>
  );
}
