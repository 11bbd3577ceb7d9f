import { phraseKey } from "./phrases.js";
import type { SavedVocabulary } from "./saved.js";

/** For each word and tag, anything but 0 or `false` if some document still has it. */
export type Used = Record<"words" | "tags", ArrayLike<number | boolean>>;

/** The old indices in their new order, and each one's new index or −1. */
function arrange(names: readonly string[], used: Used["words"], fixed: number) {
  const indices = [...names.keys()];
  const rest = indices.filter((index) => index >= fixed && used[index]);
  const order = [
    ...indices.slice(0, fixed),
    ...rest.sort((a, b) => (names[a] < names[b] ? -1 : 1)),
  ];
  const newIndex = new Int32Array(names.length).fill(-1);
  order.forEach((old, index) => (newIndex[old] = index));
  return {
    newIndex,
    isSame: names.every((name, index) => newIndex[index] === index && (used[index] || name === "")),
    pick: (list: readonly string[]) => order.map((old) => (used[old] ? list[old] : "")),
  };
}

/** Removes every trace of the unused words and tags. It returns `saved` itself if nothing changes. */
export function keepUsed(saved: SavedVocabulary, used: Used, fixed: Record<keyof Used, number>) {
  const words = arrange(saved.keys, used.words, fixed.words);
  const tags = arrange(saved.tags, used.tags, fixed.tags);
  const indices = { newWord: words.newIndex, newTag: tags.newIndex };
  if (words.isSame && tags.isSame) return { saved, ...indices };

  const keys = words.pick(saved.keys);
  const { exceptions, names } = saved;
  const kept = new Set(saved.phrases.length + exceptions.length + names.length > 0 ? keys : []);
  const phrases = saved.phrases.filter(([first, second]) => kept.has(phraseKey(first, second)));
  for (const [first, second] of phrases) kept.add(first).add(second);
  const pruned: SavedVocabulary = {
    ...saved,
    keys,
    words: words.pick(saved.words),
    tags: tags.pick(saved.tags),
    phrases,
    exceptions: exceptions.filter(([, key]) => kept.has(key)),
    names: names.filter((name) => kept.has(name)),
    passages: keys.some(Boolean) ? saved.passages : [],
  };
  return { saved: pruned, ...indices };
}
