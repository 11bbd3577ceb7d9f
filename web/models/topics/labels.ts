// Labels of topics and clusters, in the documents' own phrases.
import type { WeightedTerm } from "../../core/types.js";
import type { LocatedWord, Vocabulary } from "../../text/index.js";
import type { Run } from "../../wasm/run.js";

const MOST_PARTS = 3;
/** A further part needs this share of the first one's weight. */
const LEAST_WEIGHT = 0.3;
const MOST_WORDS = 3;
/** A neighbour joins a phrase if it is there this share of the time. */
const LEAST_COMPANY = 0.5;
/** What may stand between two words of a phrase: "mod_rewrite", "Bank of England". */
const JOINT = /^(?:[ \-_./]?| \p{L}{1,3} )$/u;
const CHARACTERS_READ = 1200;
/** Texts of up to this many words may be mere names, such as films'. */
const NAME_WORDS = 6;
/** Names tell nothing of a subject if fewer than this share of them have its best word. */
const LEAST_WORD_SHARE = 0.3;
const LEAST_TAG_SHARE = 0.5;

export interface Subject {
  /** The best first. */
  terms: WeightedTerm[];
  /** They make the label in place of `terms`, where the texts are names that share no word. */
  tags: WeightedTerm[];
  /** Some of its documents. */
  texts: string[];
  /** The label to use where there are no terms. */
  fallback: string;
  /** A label that it has already, and keeps. */
  label?: string;
}

/** The words `first` to `last` of a text. */
interface Span {
  text: string;
  words: LocatedWord[];
  first: number;
  last: number;
}

/** How many texts of each subject are worth reading. */
export const textsForEach = (subjects: number) =>
  Math.min(Math.max(Math.round(2000 / subjects), 8), 40);

/** The largest of the groups that `keyOf` makes. An item with no key is in none. */
function commonest<Item>(items: Item[], keyOf: (item: Item) => string | undefined): Item[] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key !== undefined && !groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()].reduce((a, b) => (b.length > a.length ? b : a), []);
}

function widened(spans: Span[], side: -1 | 1, isBarred: (word: number) => boolean): Span[] {
  return commonest(spans, ({ text, words, first, last }) => {
    const left = side < 0 ? first - 1 : last;
    const [a, b] = [words[left], words[left + 1]];
    if (!a || !b) return undefined;
    const { word } = side < 0 ? a : b;
    const joint = text.slice(a.end, b.start);
    const repeats = words.slice(first, last + 1).some((each) => each.word === word);
    if (repeats || isBarred(word) || !JOINT.test(joint)) return undefined;
    return `${word} ${joint.length > 1 ? joint.toLowerCase() : ""}`;
  }).map((span) =>
    side < 0 ? { ...span, first: span.first - 1 } : { ...span, last: span.last + 1 },
  );
}

/** The phrase that a word usually stands in, as it is most often written, and that phrase's words. */
function phraseOf(
  word: number,
  read: Pick<Span, "text" | "words">[],
  isBarred: (word: number) => boolean,
) {
  let spans = read.flatMap(({ text, words }) =>
    words.flatMap((each, at) => (each.word === word ? { text, words, first: at, last: at } : [])),
  );
  if (spans.length === 0) return undefined;
  for (let length = 1; length < MOST_WORDS; length++) {
    const [left, right] = [widened(spans, -1, isBarred), widened(spans, 1, isBarred)];
    const longer = left.length > right.length ? left : right;
    const texts = new Set(longer.map(({ text }) => text)).size;
    if (
      longer.length < LEAST_COMPANY * spans.length ||
      texts < (longer.length === spans.length ? 2 : 3)
    )
      break;
    spans = longer;
  }
  const written = ({ text, words, first, last }: Span) =>
    text.slice(words[first].start, words[last].end);
  const [usual] = commonest(spans, written);
  const words = usual.words.slice(usual.first, usual.last + 1).map((each) => each.word);
  return { phrase: written(usual).replace(/\s+/g, " "), words };
}

/** Whether two terms have one root that stemming missed, as "Iraq" and "Iraqi" do. */
function areKin(a: string, b: string): boolean {
  const root = Math.max(Math.min(a.length, b.length) - 2, 4);
  return Math.min(a.length, b.length) >= root && a.slice(0, root) === b.slice(0, root);
}

/** `tags`, if most of these documents have one of the best few, and else none. */
export function tellingTags(
  tags: WeightedTerm[],
  sample: { tags?: readonly string[] }[],
): WeightedTerm[] {
  const best = tags.slice(0, MOST_PARTS).map(({ term }) => term.toLowerCase());
  const tagged = sample.filter((each) =>
    each.tags?.some((tag) => best.includes(tag.toLowerCase())),
  );
  return tagged.length >= Math.max(LEAST_TAG_SHARE * sample.length, 1) ? tags : [];
}

function areMereNames(read: Pick<Span, "text" | "words">[], bestWord?: number): boolean {
  const words = read.reduce((sum, each) => sum + each.words.length, 0);
  const sharing = read.filter((each) => each.words.some(({ word }) => word === bestWord));
  return (
    words <= NAME_WORDS * read.length &&
    sharing.length < LEAST_WORD_SHARE * read.length &&
    read.some(({ text }) => text !== "")
  );
}

/** A different label for each subject, and none of the `others`. No phrase takes in a `barred` word. */
export async function labelsOf(
  run: Run,
  vocabulary: Vocabulary,
  subjects: Subject[],
  { barred = [], others = [] }: { barred?: number[]; others?: string[] } = {},
): Promise<string[]> {
  const texts = subjects.map(({ texts, label }) =>
    label === undefined ? [...new Set(texts.map((text) => text.slice(0, CHARACTERS_READ)))] : [],
  );
  const located = await vocabulary.locateAll(texts.flat(), run);
  const known = [...others, ...subjects.flatMap(({ label }) => label ?? [])];
  const taken = new Set(known.map((label) => label.toLowerCase()));
  let next = 0;

  return subjects.map(({ terms: own, tags, fallback, label: kept }, index) => {
    if (kept !== undefined) return kept;
    const spans = texts[index].map((text) => ({ text, words: located[next++] }));
    const byTags = tags.length > 0 && areMereNames(spans, vocabulary.wordOf(own[0].term));
    const [terms, read] = byTags ? [tags, []] : [own, spans];
    const used = new Set(barred);
    const parts: string[] = [];
    const shown: string[] = [];
    const isFree = (label: string) => label !== "" && !taken.has(label.toLowerCase());
    for (const { term, weight } of terms) {
      const isEnough = parts.length >= MOST_PARTS || weight < LEAST_WEIGHT * terms[0].weight;
      if (isEnough && isFree(parts.join(", "))) break;
      const word = vocabulary.wordOf(term) ?? -1;
      const pieces = term.split(" ").map((piece) => vocabulary.wordOf(piece) ?? -1);
      if ([word, ...pieces].some((each) => each >= 0 && used.has(each))) continue;
      if (shown.some((other) => areKin(other, term))) continue;
      shown.push(term);
      const { phrase = term, words = [word] } =
        phraseOf(word, read, (each) => used.has(each)) ?? {};
      for (const each of [...words, ...pieces]) used.add(each);
      parts.push(phrase);
    }
    const plain = parts.join(", ") || fallback;
    let label = plain;
    for (let repeat = 2; !isFree(label); repeat++) label = `${plain} (${repeat})`;
    taken.add(label.toLowerCase());
    return label;
  });
}

/** Whether an earlier label still names one of these terms, and holds no word that is dropped now. */
export function stillFits(label: string, terms: WeightedTerm[], vocabulary: Vocabulary): boolean {
  const isKnown = (part: string) =>
    vocabulary.tagOf(part) !== undefined ||
    vocabulary.wordOf(part) !== undefined ||
    vocabulary
      .wordsOfQuery(part)
      .every(
        ({ word, spelling }, at, { length }) =>
          word !== undefined || (at > 0 && at < length - 1 && JOINT.test(` ${spelling} `)),
      );
  const namesOne = terms.some(({ term }) => label.toLowerCase().includes(term.toLowerCase()));
  return namesOne && label.split(", ").every(isKnown);
}
