// Simulated notes on any number of subjects, in made-up words that stemming leaves apart.
import { seededRandom } from "./planted.js";

const LETTERS = "bdfgkmnprtvz";

/** The word of this rank in a subject. Subject 0 has the words that every subject uses. */
export function wordOf(subject: number, rank: number): string {
  const spell = (number: number) =>
    [1, 12, 144].map((unit) => LETTERS[Math.floor(number / unit) % 12]).join("o");
  return `${spell(subject)}u${spell(rank)}`;
}

/** `sizes[i]` notes of subject `first + i`, which is their `label`, in turn. Each id is its own. */
export function notes(
  sizes: number[],
  { first = 1, length = 14, words = 30, common = 0.35, seed = 1 } = {},
) {
  const random = seededRandom(seed);
  const draw = (subject: number, ranks: number) =>
    wordOf(subject, Math.floor(ranks * random() ** 2));
  const noteOf = (label: number) =>
    Array.from({ length }, () => (random() < common ? draw(0, 60) : draw(label, words))).join(" ");
  return Array.from({ length: Math.max(...sizes) }, (_, turn) => turn).flatMap((turn) =>
    sizes.flatMap((size, index) => {
      const label = first + index;
      return turn < size ? { id: `${label}-${seed}-${turn}`, text: noteOf(label), label } : [];
    }),
  );
}

/** A vector for each: its label's axis at this strength, noise, and a large mean that all share. */
export function embedded<Note extends { label: number }>(all: Note[], strength: number, seed = 1) {
  const random = seededRandom(seed);
  return all.map((note) => ({
    ...note,
    vector: Array.from(
      { length: 32 },
      (_, axis) => 3 + random() + (axis === note.label ? strength : 0),
    ),
  }));
}
