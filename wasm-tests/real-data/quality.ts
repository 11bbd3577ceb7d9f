// The measurements that both the benchmarks and the real-data tests make.
import { type ClusterOptions, type Recommender, type RecommenderOptions } from "shelfwise";
import { clusterDocuments, trainRecommender } from "shelfwise";
import { type TestCase, clusterF1, evaluateRecommender, nmi } from "shelfwise/evaluate";
import { type DataDocument, readDocuments, readJsonLines, readTable } from "./data.js";

const LANGUAGES: Record<string, string> = { livedoor: "ja", "spanish-news": "es" };

export const textOf = (set: string) => ({ language: LANGUAGES[set] ?? "en" });

export const labelsOf = (documents: DataDocument[]) => documents.map(({ label }) => label);

/** With the true number of clusters, unless the options give another. */
export async function scoreClustering(documents: DataDocument[], options: ClusterOptions) {
  const labels = labelsOf(documents);
  const { assignments } = await clusterDocuments(documents, {
    clusters: new Set(labels).size,
    ...options,
  });
  return { nmi: nmi(labels, assignments), f1: clusterF1(labels, assignments) };
}

export async function ndcgAt100(model: Recommender, cases: TestCase[]): Promise<number> {
  return (await evaluateRecommender(model, cases, { cutoffs: [100] })).ndcg[100].mean;
}

export type Protocol = "in-matrix" | "out-of-matrix";

/** A CiteULike set, with its published folds. */
export function readCiteULike(set: string) {
  const items = readDocuments(set).map((item) => ({ ...item, id: String(item.id) }));
  const pairs = readTable<"user" | "item" | "fold">(set, "interactions");
  return (protocol: Protocol, fold: number) => {
    const unread = items.filter((item) => item.fold === fold).map(({ id }) => id);
    const isUnread = new Set(unread);
    const isHeldOut = (pair: (typeof pairs)[number]) =>
      protocol === "in-matrix" ? Number(pair.fold) === fold : isUnread.has(pair.item);
    const interactions = pairs.filter((pair) => !isHeldOut(pair));
    const targets = new Map(interactions.map(({ user }) => [user, [] as string[]]));
    for (const { user, item } of pairs.filter(isHeldOut)) targets.get(user)?.push(item);
    const cases = Array.from(targets, ([user, targets]) => ({ user, targets })).filter(
      (each) => each.targets.length > 0,
    );
    const among = protocol === "in-matrix" ? undefined : unread;
    return {
      data: { interactions, items },
      cases,
      train: (options: RecommenderOptions) => trainRecommender({ interactions, items }, options),
      async recall(model: Recommender, cutoffs: number[]) {
        const { recallOfAll } = await evaluateRecommender(model, cases, { cutoffs, among });
        return cutoffs.map((cutoff) => recallOfAll[cutoff].mean);
      },
    };
  };
}

/** The published trials for each number of subjects. */
export function readTrials(set: string): Map<number, TestCase[]> {
  type Trial = { subjects: number } & Record<"history" | "candidates" | "relevant", string[]>;
  const trials = readJsonLines<Trial>(set, "trials");
  return new Map(
    [1, 3, 5].map((count) => [
      count,
      trials
        .filter(({ subjects }) => subjects === count)
        .map(({ history, candidates, relevant }) => ({
          history,
          among: candidates,
          targets: relevant,
        })),
    ]),
  );
}
