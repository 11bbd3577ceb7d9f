import { useState } from "preact/hooks";
import { Dialog } from "../shared/dialog.js";
import { counted } from "../shared/format.js";
import { List } from "../shared/list.js";
import { draft, eraseEverything, eraseLibrary, openStored, session } from "../state/opening.js";
import { listings, readListings } from "../state/storage.js";
import { BUILT_IN } from "./built-in.js";

function Libraries({ close }: { close: () => void }) {
  const open = session.value?.library;
  const leave = (action: () => unknown) => (close(), void action());
  const erase = (key: string, name: string) =>
    confirm(`Erase ${name} from this browser, with its names and picks?`) && void eraseLibrary(key);
  const eraseAll = () =>
    confirm("Erase every library, name and pick from this browser?") && leave(eraseEverything);
  return (
    <Dialog title="Your libraries" onClose={close}>
      <p class="quiet">
        This browser keeps a copy of your files, with your column choices, names and picks.
      </p>
      <List class="entries" items={[{ ...BUILT_IN, items: 0 }, ...listings.value]} first={20}>
        {({ key, name, items }) => (
          <li key={key}>
            <div class="grow">
              {name} {key === open?.key && <span class="tag">open</span>}
              <div class="quiet">{key === BUILT_IN.key ? "Built in" : counted(items, "item")}</div>
            </div>
            {key !== open?.key && (
              <button aria-label={`Open ${name}`} onClick={() => leave(() => openStored(key))}>
                Open
              </button>
            )}
            {key === open?.key && open.source && (
              <button onClick={() => leave(() => (draft.value = open.source))}>Columns</button>
            )}
            {key !== BUILT_IN.key && (
              <button name="erase" aria-label={`Erase ${name}`} onClick={() => erase(key, name)}>
                Erase
              </button>
            )}
          </li>
        )}
      </List>
      <div class="row actions">
        <button onClick={close}>Close</button>
        <button onClick={eraseAll}>Erase everything</button>
      </div>
    </Dialog>
  );
}

export function LibraryList() {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button onClick={() => (setOpen(true), void readListings())}>Libraries</button>
      {isOpen && <Libraries close={() => setOpen(false)} />}
    </>
  );
}
