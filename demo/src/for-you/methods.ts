import type { RecommenderMethod, RecommenderOptions } from "shelfwise";
import { type Library, textOptions } from "../state/library.js";

interface Method {
  method: RecommenderMethod;
  name: string;
  needsLog?: true;
  needsText?: true;
}

const METHODS: Method[] = [
  { method: "auto", name: "Automatic" },
  { method: "mult-vae", name: "Mult-VAE, from likes", needsLog: true },
  { method: "ease", name: "EASE, from likes", needsLog: true },
  { method: "wmf", name: "WMF, from likes", needsLog: true },
  { method: "next-item", name: "Next item, from the order of likes", needsLog: true },
  { method: "mm-ctr", name: "MM-CTR, from likes and text", needsLog: true, needsText: true },
  { method: "tf-idf", name: "tf-idf, from text", needsText: true },
  { method: "topic-clusters", name: "Topic clusters, from text", needsText: true },
  { method: "popularity", name: "Popularity", needsLog: true },
];

export const methodsFor = ({ hasLog, hasText }: Library) =>
  METHODS.filter(({ needsLog, needsText }) => (hasLog || !needsLog) && (hasText || !needsText));

export function methodOptions(library: Library, method: RecommenderMethod): RecommenderOptions {
  const mayRead = method === "auto" || METHODS.find((each) => each.method === method)?.needsText;
  return { method, ...(mayRead && library.hasText && textOptions(library)) } as RecommenderOptions;
}

/** What a recommender is trained on. The keys of `needs` are the names that `code` uses. */
export function dataOf({ documents, interactions, hasLog }: Library) {
  const hasItems = documents.length > 0;
  return {
    data: { ...(hasItems && { items: documents }), ...(hasLog && { interactions }) },
    needs: { documents: hasItems, interactions: hasLog },
    code: `{ ${[hasItems && "items: documents", hasLog && "interactions"].filter(Boolean).join(", ")} }`,
  };
}
