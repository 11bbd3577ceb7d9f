import type { Id } from "shelfwise";
import { openDocument } from "../state/route.js";
import type { Catalogue } from "../state/session.js";
import { List } from "./list.js";

export function DocumentButton({ catalogue, id }: { catalogue: Catalogue; id: Id }) {
  return (
    <button class="document" name="document" onClick={() => openDocument(id)}>
      {catalogue.titleOf(id)}
    </button>
  );
}

export function DocumentList(props: { catalogue: Catalogue; ids: Id[]; first?: number }) {
  return (
    <List class="documents" items={props.ids} first={props.first ?? 6}>
      {(id) => (
        <li key={id}>
          <DocumentButton catalogue={props.catalogue} id={id} />
        </li>
      )}
    </List>
  );
}
