import { isUnspacedAt } from "./characters.js";
import { WORD, hashIn } from "./forms.js";
import type { Keys } from "./keys.js";
import { LEADS, type Scanned, entryOf, formOf, isAttached } from "./scanner.js";
import type { Meter, Steps } from "./steps.js";

/** The least n(a b)² / (n(a) · n(b)): the words must keep each other company. */
const LEAST_STRENGTH = 0.02;
/** A pair must be this many times as frequent as chance would make it. */
const LEAST_LIFT = 2;
const ENTRIES_PER_SLICE = 65_536;
const ENTRY_WORK = 15;

/** How strongly two keys form a phrase, or 0 if they do not. */
export type Strength = (first: number, second: number) => number;

export interface Phrase {
  first: number;
  second: number;
  strength: number;
}

export const phraseKey = (first: string, second: string) => `${first} ${second}`;

/** Finds the pairs of keys that are neighbours at least `leastCount` times, and not by chance. */
export function* findPhrases(
  { entries }: Scanned,
  keys: Keys,
  leastCount: number,
  meter: Meter,
): Steps<Phrase[]> {
  const keyAt = (index: number) => keys.ofForm[formOf(entries[index])];
  const size = keys.names.length;

  const counts = new Int32Array(size);
  let total = 0;
  yield* eachIndex(entries.length, meter, (index) => {
    if (keyAt(index) < 0) return;
    counts[keyAt(index)]++;
    total++;
  });

  // A counting sort by first key, so that the pairs need no hash table.
  const starts = new Int32Array(size);
  for (let key = 1; key < size; key++) starts[key] = starts[key - 1] + counts[key - 1];
  const ends = starts.slice();
  const followers = new Int32Array(total);
  yield* eachIndex(entries.length, meter, (index) => {
    if (!isAttached(entries[index]) || index === 0) return;
    if (keyAt(index - 1) >= 0 && keyAt(index) >= 0)
      followers[ends[keyAt(index - 1)]++] = keyAt(index);
  });

  const phrases: Phrase[] = [];
  const together = new Int32Array(size);
  for (let first = 0; first < size; first++) {
    if (ends[first] - starts[first] < leastCount) continue;
    const own = followers.subarray(starts[first], ends[first]);
    for (const second of own) together[second]++;
    for (const second of own) {
      const count = together[second];
      together[second] = 0;
      const product = counts[first] * counts[second];
      const strength = (count * count) / product;
      const isPhrase = strength >= LEAST_STRENGTH && count * total >= LEAST_LIFT * product;
      if (isPhrase && count >= leastCount && first !== second) {
        phrases.push({ first, second, strength });
      }
    }
    if (meter.spend(own.length * ENTRY_WORK)) yield;
  }
  return phrases;
}

/**
 * Rewrites the first entry of each phrase as a new form, and the second as a form that is dropped.
 * Of two phrases that overlap, the stronger wins.
 */
export function* joinPhrases(
  { forms, entries }: Scanned,
  keys: Keys,
  strengthOf: Strength,
  meter: Meter,
): Steps {
  const strengthAt = (index: number) => {
    if (index + 1 >= entries.length || !isAttached(entries[index + 1])) return 0;
    const first = keys.ofForm[formOf(entries[index])];
    const second = keys.ofForm[formOf(entries[index + 1])];
    return first < 0 || second < 0 ? 0 : strengthOf(first, second);
  };

  const absorbed = forms.spellings.push("") - 1;
  const [kinds, hashes, uses] = [forms.kinds, forms.hashes, forms.uses].map((list) => [...list, 0]);
  hashes[absorbed] = 1;
  keys.addForm(undefined);
  const formOfPair = new Map<number, number>();
  yield* eachIndex(entries.length, meter, (index) => {
    const strength = strengthAt(index);
    if (strength === 0 || strengthAt(index + 1) > strength) return;
    const pair = [formOf(entries[index]), formOf(entries[index + 1])];
    const code = pair[0] * absorbed + pair[1];
    let form = formOfPair.get(code);
    if (form === undefined) {
      const [first, second] = pair.map((part) => forms.spellings[part]);
      const isUnspaced = isUnspacedAt(first, 0) && isUnspacedAt(second, 0);
      form = forms.spellings.push(first + (isUnspaced ? "" : " ") + second) - 1;
      kinds.push(WORD);
      hashes.push(hashes[pair[0]] && hashIn(~hashes[pair[0]], hashes[pair[1]]) | 1);
      uses.push(0);
      formOfPair.set(code, form);
      const [firstKey, secondKey] = pair.map((part) => keys.names[keys.ofForm[part]]);
      keys.addForm(phraseKey(firstKey, secondKey));
    }
    uses[form]++;
    for (const part of pair) uses[part]--;
    entries[index] = entryOf(form, entries[index] & LEADS);
    entries[index + 1] = entryOf(absorbed);
  });
  [forms.kinds, forms.hashes, forms.uses] = [kinds, hashes, uses].map((list) =>
    Int32Array.from(list),
  );
}

function* eachIndex(length: number, meter: Meter, visit: (index: number) => void): Steps {
  for (let start = 0; start < length; start += ENTRIES_PER_SLICE) {
    const end = Math.min(length, start + ENTRIES_PER_SLICE);
    for (let index = start; index < end; index++) visit(index);
    if (meter.spend((end - start) * ENTRY_WORK)) yield;
  }
}
