// Simulated readers who each had one item that hardly anybody else had.
import { seededRandom } from "./planted.js";

const READERS = 12;
const HISTORY = 8;

/** Who else had such an item: four users with these other items each, or nobody. */
export const SECRET = {
  alone: undefined,
  "one-page visitors": () => [],
  "visitors whose other item is rare": (user: string) => [`only-${user}`],
};

/** Adds the readers, and their rare items with a text that tells nothing. */
export function withSecrets({ documents, interactions }) {
  const random = seededRandom(5);
  const secrets = Object.entries(SECRET).flatMap(([kind, others], k) =>
    Array.from({ length: READERS }, (_, reader) => {
      const history = new Set<string>();
      while (history.size < HISTORY)
        history.add(documents[Math.floor(random() * documents.length)].id);
      return { kind, others, item: `secret-${k}-${reader}`, history: [...history] };
    }),
  );
  const rowsOf = (user: string, items: string[]) => items.map((item) => ({ user, item }));
  const rows = secrets.flatMap(({ item, history, others }) => [
    ...rowsOf(`reader-${item}`, [item, ...history]),
    ...(others ? [0, 1, 2, 3] : []).flatMap((n) =>
      rowsOf(`${n}-${item}`, [item, ...others(`${n}-${item}`)]),
    ),
  ]);
  return {
    secrets,
    ordinary: documents.map(({ id }) => id),
    documents: [...documents, ...secrets.map(({ item }) => ({ id: item, text: "untitled" }))],
    interactions: [...interactions, ...rows],
  };
}

/** The share of the readers' histories that is found by asking about their rare items. */
export async function recovery({ secrets, ordinary }, ask, kind: string): Promise<number> {
  const some = secrets.filter((secret) => secret.kind === kind);
  let found = 0;
  for (const { item, history } of some) {
    const list = await ask([item], { count: HISTORY, among: ordinary });
    found += list.filter((result) => history.includes(result.item)).length;
  }
  return found / HISTORY / some.length;
}
