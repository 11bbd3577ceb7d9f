import { type Recommender, loadModel } from "shelfwise";
import { termsIn } from "../shared/format.js";
import { type Library, sampleOf } from "../state/library.js";
import { showView } from "../state/route.js";
import type { Session } from "../state/session.js";

const SAMPLE = 9;
const LEAST_LIKENESS = 0.5;

const isMostly = (checks: boolean[]) => 2 * checks.filter(Boolean).length > checks.length;

/** Ids such as 1, 2 and 3 are in every library, so the items' titles or words must agree too. */
async function belongsTo({ items, indexOf, hasText }: Library, model: Recommender) {
  const ids = await model.items();
  const known = ids.flatMap((id) => items[indexOf.get(String(id)) ?? -1] ?? []);
  if (2 * known.length <= ids.length) return false;
  if (!hasText) return true;
  const agreements = sampleOf(known, SAMPLE).map(async ({ id, title, text, tokens, tags }) => {
    const [stored] = await model.trending({ among: [id] });
    if (stored?.fields?.title !== undefined) return stored.fields.title === title;
    if (!model.readsContent || !(text || tokens || tags)) return true;
    const [match] = await model.similar({ text, tokens, tags }, { among: [id] });
    return match?.score > LEAST_LIKENESS;
  });
  return isMostly(await Promise.all(agreements));
}

/** A recommender takes over "For you". Topics and clusters are listed, largest first. */
export function openModel(session: Session, file: File): Promise<void> {
  const { name } = file;
  return session.transfer.run(async ({ signal }) => {
    const model = await loadModel(file, { signal });
    try {
      if (model.kind === "recommender") {
        if (!(await belongsTo(session.library, model))) {
          throw new Error(
            `${name} recommends the items of another library. Open that library first, and then the model.`,
          );
        }
        const saved = { name, bytes: await file.arrayBuffer() };
        signal.throwIfAborted();
        session.recommending.change({ saved });
        return showView("for-you");
      }
      const groups =
        model.kind === "topics"
          ? (await model.topics()).sort((a, b) => b.share - a.share)
          : model.clusters;
      const rows = groups.map(({ label, words, tags }, index) => ({
        Number: index + 1,
        Name: label,
        Words: termsIn(words),
        Tags: termsIn(tags),
      }));
      session.listed.value = { name: `The ${model.kind} of ${name}`, rows };
    } finally {
      model.dispose();
    }
  });
}
