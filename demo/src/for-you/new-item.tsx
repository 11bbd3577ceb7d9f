import { useState } from "preact/hooks";
import { DocumentButton } from "../shared/documents.js";
import { numeral } from "../shared/format.js";
import { List } from "../shared/list.js";
import type { Session } from "../state/session.js";

export function NewItem({ session: { catalogue, picking, recommending } }: { session: Session }) {
  const [text, setText] = useState("");
  const isUnread = recommending.trained.value?.model.readsContent === false;
  const order = recommending.list.value?.order ?? [];
  const canAdd = !isUnread && text.trim() !== "";
  return (
    <section class="card" aria-labelledby="new-item">
      <h2 id="new-item">
        Add an item <span class="quiet">that nobody has read</span>
      </h2>
      <textarea
        aria-labelledby="new-item"
        rows={2}
        maxLength={100_000}
        placeholder="Paste a title or an abstract"
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <div class="row">
        <button
          aria-disabled={!canAdd}
          onClick={() => canAdd && (picking.paste(text.trim()), setText(""))}
        >
          Add it
        </button>
        {isUnread && (
          <span class="quiet grow">This model reads no text. Choose a method that does.</span>
        )}
      </div>
      <List id="pasted" class="entries" items={catalogue.pasted.value.toReversed()}>
        {({ id, title }) => (
          <li key={id}>
            <div class="grow">
              <DocumentButton catalogue={catalogue} id={id} />
              {order.includes(id) && (
                <p class="quiet">
                  Number {numeral(order.indexOf(id) + 1)} of {numeral(order.length)} by score
                </p>
              )}
            </div>
            <button name="pick" aria-label={`Pick ${title}`} onClick={() => picking.pick(id)}>
              Pick
            </button>
            <button
              name="delete"
              aria-label={`Delete ${title}`}
              onClick={() => picking.unpaste(id)}
            >
              ×
            </button>
          </li>
        )}
      </List>
    </section>
  );
}
