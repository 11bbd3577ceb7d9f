// A name belongs to a subject and not to an index, so that it finds its topic again after retraining.
import { sum } from "d3";
import type { Terms } from "../shared/group.js";

const LEAST_LIKENESS = 0.2;
const TIE = 1e-6;

/** A topic's terms with their weights, at unit length. */
export type Subject = Map<string, number>;

/** A topic as it was when the visitor named or chose it. */
export interface Pointer {
  subject: Subject;
  /** Decides only between topics that are alike. */
  topic: number;
}

const likenessOf = (a: Subject, b: Subject) =>
  a.size + b.size === 0 ? 1 : sum(a, ([term, weight]) => weight * (b.get(term) ?? 0));

export function subjectOf({ words, tags }: Terms): Subject {
  const terms = words.length > 0 ? words : tags;
  const length = Math.hypot(...terms.map(({ weight }) => weight));
  return new Map(terms.map(({ term, weight }) => [term, weight / length]));
}

/** Gives each entry the free topic that is most like its subject, the closest pairs first. */
export function byTopic<Entry extends Pointer>(entries: Entry[], subjects: Subject[]) {
  const pairs = entries.flatMap((entry) =>
    subjects.map((subject, topic) => ({
      entry,
      topic,
      cosine: likenessOf(subject, entry.subject) + (entry.topic === topic ? TIE : 0),
    })),
  );
  const placed = new Map<number, Entry>();
  for (const { entry, topic, cosine } of pairs.sort((a, b) => b.cosine - a.cosine)) {
    const isFree = !placed.has(topic) && ![...placed.values()].includes(entry);
    if (isFree && cosine >= LEAST_LIKENESS) placed.set(topic, entry);
  }
  return placed;
}
