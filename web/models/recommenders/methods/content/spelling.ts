// From what a person types to the index's words and tags.
import { fold } from "../../../../text/characters.js";
import type { NamedTag, SearchWord } from "../../../../wasm/bindings.js";
import type { Vocabulary } from "../../../text/index.js";
import type { StoredContent } from "./content-index.js";

/** A form of a word is at most this much longer than its stem. */
const LONGEST_ENDING = 8;
/** A term is filed under one form, so "runni" is completed to find "run". */
const ENDINGS = ["g", "ng", "ing", "d", "ed", "s", "es", "n", "on", "ion"];
const SEPARATORS = /[^\p{L}\p{M}\p{N}+#]+/u;

const stemOf = ({ lexicon, analyzer }: Vocabulary, word: string) =>
  lexicon.keyOfWord(fold(word)) ?? analyzer.unaccented(fold(word));

function stemsOf(vocabulary: Vocabulary, text: string): string[] {
  return [...new Set(fold(text).split(SEPARATORS))]
    .filter((word) => word && !vocabulary.analyzer.isStopWord(word))
    .map((word) => stemOf(vocabulary, word));
}

/** The words within tags, and within terms such as "time-series" and "Node.js". */
interface Parts {
  /** Each tag's stems. */
  stems: string[][];
  /** The columns that have each stem. */
  byStem: Map<string, number[]>;
}

const knownParts = new WeakMap<Vocabulary, Parts>();

function partsOf(vocabulary: Vocabulary): Parts {
  const known = knownParts.get(vocabulary);
  if (known) return known;
  const { words, tags } = vocabulary;
  const stems = tags.map((tag) => stemsOf(vocabulary, tag));
  const byStem = new Map<string, number[]>();
  const add = (own: string[], column: number) => {
    for (const stem of own) if (!byStem.get(stem)?.push(column)) byStem.set(stem, [column]);
  };
  words.forEach((word, column) => SEPARATORS.test(word) && add(stemsOf(vocabulary, word), column));
  stems.forEach((own, tag) => add(own, words.length + tag));
  knownParts.set(vocabulary, { stems, byStem });
  return { stems, byStem };
}

/** The words of `among` that have the same stem as `word`. Titles and tokens keep each form apart. */
function formsOf(vocabulary: Vocabulary, word: string, among: Vocabulary): number[] {
  const stem = stemOf(vocabulary, word);
  if (stem.length < 3) return [];
  // A stemmer may change the last letter, as in "stori".
  return among
    .wordsStartingWith(stem.length > 3 && /[iey]$/.test(stem) ? stem.slice(0, -1) : stem)
    .filter((other) => {
      const form = among.words[other];
      return form.length <= stem.length + LONGEST_ENDING && stemOf(vocabulary, form) === stem;
    });
}

const distinct = (lists: (number | undefined)[], without: number[] = []) =>
  [...new Set(lists)]
    .filter((term): term is number => term !== undefined && !without.includes(term))
    .sort((a, b) => a - b);

function completionsOf(vocabulary: Vocabulary, start: string): (number | undefined)[] {
  const found: (number | undefined)[] = vocabulary.wordsStartingWith(start);
  for (const ending of start.length > 3 ? ENDINGS : [])
    found.push(vocabulary.wordOf(start + ending));
  partsOf(vocabulary).byStem.forEach((columns, stem) => {
    if (stem.startsWith(start)) for (const column of columns) found.push(column);
  });
  return found;
}

export function searchWordsOf(
  { vocabulary, titles }: StoredContent,
  text: string,
  prefix: boolean,
): SearchWord[] {
  const { byStem } = partsOf(vocabulary);
  const tagOf = (spelling: string) => {
    const tag = vocabulary.tagOf(spelling);
    return tag === undefined ? tag : vocabulary.words.length + tag;
  };
  const typed = titles.wordsOfQuery(text);
  const hasOthers = typed.some(({ isStopWord }) => !isStopWord);
  const plains = typed.map(({ spelling }) => fold(spelling));
  // "map reduce" finds MapReduce.
  const joined = plains.map((plain, at) =>
    at > 0 ? vocabulary.lexicon.words.get(plains[at - 1] + plain) : undefined,
  );

  return typed.map(({ spelling, word, isStopWord }, at) => {
    const plain = plains[at];
    const terms = distinct([
      vocabulary.wordOf(spelling),
      joined[at],
      joined[at + 1],
      tagOf(text),
      tagOf(plain),
      ...(byStem.get(stemOf(vocabulary, plain)) ?? []),
    ]);
    const titleWords = distinct([word, ...formsOf(vocabulary, plain, titles)]);
    const isOpen = prefix && at === typed.length - 1 && text.trimEnd() === text;
    const nearTerms = [
      ...formsOf(vocabulary, plain, vocabulary),
      ...(isOpen ? completionsOf(vocabulary, plain) : []),
    ];
    return {
      terms: Int32Array.from(terms),
      nearTerms: Int32Array.from(distinct(nearTerms, terms)),
      titleWords: Int32Array.from(titleWords),
      longerTitleWords: Int32Array.from(
        distinct(isOpen ? titles.wordsStartingWith(plain) : [], titleWords),
      ),
      spelling: word ?? -1,
      // A stop word that is a term too is a name, such as "US".
      isOptional: isStopWord && hasOthers && terms.length === 0,
    };
  });
}

/** The tags whose words are all among a document's `terms`, or in its `text`. */
export function namedTagsOf(vocabulary: Vocabulary, terms: Int32Array, text: string): NamedTag[] {
  const { words, lexicon } = vocabulary;
  const { stems, byStem } = partsOf(vocabulary);
  const spelt = Array.from(terms, (term) => words[term] ?? "").join(" ");
  const own = new Set(stemsOf(vocabulary, `${spelt} ${text}`));
  return distinct([...own].flatMap((stem) => byStem.get(stem) ?? []))
    .map((column) => column - words.length)
    .filter((tag) => stems[tag]?.every((stem) => own.has(stem)))
    .map((tag) => ({
      tag: words.length + tag,
      words: Int32Array.from(stems[tag].flatMap((stem) => lexicon.keys.get(stem) ?? [])),
    }));
}
