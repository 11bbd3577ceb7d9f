// The visitor's picks and dislikes, kept in a profile, and the search that finds more.
import { computed, signal } from "@preact/signals";
import type { Id } from "shelfwise";
import { type Profile, openProfile } from "shelfwise/profile";
import type { Library } from "../state/library.js";
import type { Scope } from "../state/scope.js";
import type { Catalogue } from "../state/session.js";
import { earlierProfileName, profileName, profileNames } from "../state/storage.js";

const MOST_MATCHES = 200;
const TITLE_LENGTH = 100;

export interface Picks {
  /** Oldest first. */
  history: Id[];
  dislikes: Id[];
}

async function picksIn(profile: Profile): Promise<Picks> {
  const { history, dislikes } = await profile.read();
  return { history: history.map(({ item }) => item), dislikes };
}

/** Moves over what was kept under the library's label, as far as it is of this library's items. */
async function takeEarlierPicks({ name, indexOf }: Library, profile: Profile): Promise<void> {
  if (!(await profileNames()).includes(earlierProfileName(name))) return;
  const earlier = await openProfile(earlierProfileName(name));
  const picks = await picksIn(earlier);
  const [history, dislikes] = [picks.history, picks.dislikes].map((ids) =>
    ids.filter((id) => indexOf.has(String(id))),
  );
  await profile.add(history);
  await profile.dislike(dislikes);
  await earlier.remove([...history, ...dislikes]);
}

export function pickingOf(scope: Scope, catalogue: Catalogue) {
  const { pasted } = catalogue;
  const changes = signal(0);
  const profile = scope.once(async () => {
    const opened = await openProfile(profileName(scope.library.key));
    await takeEarlierPicks(scope.library, opened);
    scope.onClose(opened.subscribe(() => changes.value++));
    return opened;
  });
  const stored = scope.result({
    label: "Reading your picks",
    isBrief: true,
    input: () => ({ changes: changes.value }),
    work: async () => picksIn(await profile()),
  });
  const query = signal("");
  const matches = scope.result({
    label: "Searching for an item",
    isBrief: true,
    input: () => (query.value.trim() ? { query: query.value } : undefined),
    async work({ query }, { signal }) {
      const index = await catalogue.index();
      const found = await index.search(query, { prefix: true, count: MOST_MATCHES, signal });
      return found.map(({ item }) => item);
    },
  });
  const saving = scope.job({ label: "Keeping your picks", isBrief: true });
  const change = (action: (profile: Profile) => Promise<void>) =>
    void saving.run(async () => (await action(await profile()), changes.value++));
  const remove = (ids: Id | Id[]) => change((profile) => profile.remove(ids));
  return {
    query,
    matches,
    jobs: [stored, matches, saving],
    picks: computed((): Picks => stored.value ?? { history: [], dislikes: [] }),
    pick: (ids: Id | Id[]) => change((profile) => profile.add(ids)),
    dislike: (id: Id) => change((profile) => profile.dislike(id)),
    remove,
    clear: () => change((profile) => profile.erase()),
    paste(text: string) {
      // No later item may have this id, or it would inherit this one's pick.
      const id = `pasted-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
      const title = text.length > TITLE_LENGTH ? `${text.slice(0, TITLE_LENGTH)}…` : text;
      pasted.value = [...pasted.value, { id, title, text, fields: { title } }];
    },
    unpaste(id: Id) {
      pasted.value = pasted.value.filter((item) => item.id !== id);
      remove(id);
    },
  };
}

export type Picking = ReturnType<typeof pickingOf>;
