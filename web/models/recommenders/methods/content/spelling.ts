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

interface TagWords {
  stems: string[][];
  /** The tags that have each stem. */
  byStem: Map<string, number[]>;
}

const tagWords = new WeakMap<Vocabulary, TagWords>();

function tagWordsOf(vocabulary: Vocabulary): TagWords {
  const known = tagWords.get(vocabulary);
  if (known) return known;
  const stems = vocabulary.tags.map((tag) => stemsOf(vocabulary, tag));
  const byStem = new Map<string, number[]>();
  stems.forEach((own, tag) => {
    for (const stem of own) if (!byStem.get(stem)?.push(tag)) byStem.set(stem, [tag]);
  });
  tagWords.set(vocabulary, { stems, byStem });
  return { stems, byStem };
}

/** The words of `among` that have the same stem as `word`. Titles and tokens keep each form apart. */
function formsOf(vocabulary: Vocabulary, word: string, among: Vocabulary): number[] {
  const stem = stemOf(vocabulary, word);
  if (stem.length < 3) return [];
  // A stemmer may change the last letter, as in "stori".
  return among.wordsStartingWith(stem.length > 3 ? stem.slice(0, -1) : stem).filter((other) => {
    const form = among.words[other];
    return form.length <= stem.length + LONGEST_ENDING && stemOf(vocabulary, form) === stem;
  });
}

const distinct = (lists: (number | undefined)[], without: number[] = []) =>
  [...new Set(lists)]
    .filter((term): term is number => term !== undefined && !without.includes(term))
    .sort((a, b) => a - b);

export function searchWordsOf(
  { vocabulary, titles }: StoredContent,
  text: string,
  prefix: boolean,
): SearchWord[] {
  const firstTag = vocabulary.words.length;
  const { byStem } = tagWordsOf(vocabulary);
  const columnOf = (tag?: number) => (tag === undefined ? tag : firstTag + tag);
  const typed = titles.wordsOfQuery(text);
  const read = vocabulary.wordsOfQuery(text);
  const hasOthers = typed.some(({ isStopWord }) => !isStopWord);

  return typed.map(({ spelling, word, isStopWord }, at) => {
    const plain = fold(spelling);
    const own = read.filter((each) => fold(each.spelling).split(" ").includes(plain));
    const tags = [vocabulary.tagOf(text), vocabulary.tagOf(plain), ...(byStem.get(stemOf(vocabulary, plain)) ?? [])];
    const terms = distinct([
      ...own.map((each) => each.word),
      ...formsOf(vocabulary, plain, vocabulary),
      ...tags.map(columnOf),
    ]);
    const titleWords = distinct([word, ...formsOf(vocabulary, plain, titles)]);
    const isOpen = prefix && at === typed.length - 1 && text.trimEnd() === text;
    const longerTerms = isOpen
      ? [
          ...vocabulary.wordsStartingWith(plain),
          ...(plain.length > 3 ? ENDINGS.map((ending) => vocabulary.wordOf(plain + ending)) : []),
          ...[...byStem].flatMap(([stem, tags]) => (stem.startsWith(plain) ? tags.map(columnOf) : [])),
        ]
      : [];
    // A stop word that is a term too is a name, such as "US".
    const isOptional = isStopWord && hasOthers && terms.length === 0;
    return {
      terms: Int32Array.from(terms),
      longerTerms: Int32Array.from(distinct(longerTerms, terms)),
      titleWords: Int32Array.from(titleWords),
      longerTitleWords: Int32Array.from(distinct(isOpen ? titles.wordsStartingWith(plain) : [], titleWords)),
      spelling: word ?? -1,
      isOptional,
    };
  });
}

/** The tags whose words are all among a document's `terms`, or in its `text`. */
export function namedTagsOf(vocabulary: Vocabulary, terms: Int32Array, text: string): NamedTag[] {
  const { words, lexicon } = vocabulary;
  const { stems, byStem } = tagWordsOf(vocabulary);
  const spelt = Array.from(terms, (term) => words[term] ?? "").join(" ");
  const own = new Set(stemsOf(vocabulary, `${spelt} ${text}`));
  return distinct([...own].flatMap((stem) => byStem.get(stem) ?? []))
    .filter((tag) => stems[tag].every((stem) => own.has(stem)))
    .map((tag) => ({
      tag: words.length + tag,
      words: Int32Array.from(stems[tag].flatMap((stem) => lexicon.keys.get(stem) ?? [])),
    }));
}
