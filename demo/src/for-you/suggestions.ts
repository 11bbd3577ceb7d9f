import type { Explanation, Id, Recommender } from "shelfwise";
import type { FileDocument } from "shelfwise/io";
import { termsIn } from "../shared/format.js";
import type { Library } from "../state/library.js";
import type { Catalogue } from "../state/session.js";
import type { Picks } from "./picking.js";

export const COUNT = 10;

export type Kind = "for-you" | "next" | "trending";

export interface Request {
  trained: { model: Recommender };
  picks: Picks;
  pasted: FileDocument[];
  kind: Kind;
  diversity: number;
}

export const queryOf = ({ picks, kind }: Request) => ({
  ...picks,
  ordered: kind === "next" || undefined,
});

/** Names the pick that counts most, and only the words that come from it. */
function reasonOf({ items, words, tags }: Explanation, titleOf: (id: Id) => string) {
  const pick = items[0]?.weight > 0 ? items[0].item : words[0]?.item;
  if (pick === undefined) return undefined;
  const shared = termsIn([...words, ...tags].filter(({ item }) => item === pick).slice(0, 3));
  return `Because you picked “${titleOf(pick)}”${shared && `. Both have: ${shared}`}`;
}

async function ranked(request: Request, count: number, signal: AbortSignal) {
  const { trained, picks, kind, diversity } = request;
  return kind === "trending"
    ? trained.model.trending({ count, exclude: picks.dislikes, signal })
    : trained.model.recommend(queryOf(request), { count, diversity, signal });
}

export async function suggest(
  { hasLog }: Library,
  { titleOf }: Catalogue,
  request: Request,
  signal: AbortSignal,
) {
  const { model } = request.trained;
  const usualReason = hasLog ? "Many readers like it" : "From the library";
  const suggestions = await Promise.all(
    (await ranked(request, COUNT, signal)).map(async ({ item, score, fallback }) => {
      const isPersonal = !fallback && request.kind !== "trending";
      const why =
        isPersonal && (await model.explain(queryOf(request), item, { count: 20, signal }));
      return {
        item,
        title: titleOf(item),
        score,
        reason: (why && reasonOf(why, titleOf)) || usualReason,
      };
    }),
  );
  const hasPasted = request.pasted.length > 0 && model.readsContent;
  const all = hasPasted ? await ranked({ ...request, diversity: 0 }, Infinity, signal) : [];
  /** The whole order, where there is a pasted item to find in it. */
  const order = all.map(({ item }) => item);
  return { suggestions, order };
}
