// Simulated catalogues whose subjects share some words, as real ones do.
import { seededRandom } from "./planted.js";

const SYLLABLES = "ba ko mi ru za lo vi nu ga pe to fu".split(" ");

/** The nth of many made-up words, none of which a stemmer changes. */
export const madeUpWord = (n: number) =>
  `${[1, 12, 144, 1728].map((place) => SYLLABLES[Math.floor(n / place) % 12]).join("")}k`;

/** Posts p0, p1 …, of which post n is on subject n % `subjects`. Half its words are of any subject. */
export function simulatedPosts(count: number, subjects = 6, seed = 1) {
  const random = seededRandom(seed);
  const word = (subject: number) =>
    madeUpWord(
      random() < 0.5
        ? 3000 + 150 * subject + Math.floor(150 * random() ** 2)
        : Math.floor(3000 * random() ** 3),
    );
  return Array.from({ length: count }, (_, n) => ({
    id: `p${n}`,
    text: Array.from({ length: 40 }, () => word(n % subjects)).join(" "),
    label: n % subjects,
  }));
}

export const idsOf = <Id>(list: { item: Id }[]) => list.map(({ item }) => item);
