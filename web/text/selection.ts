// Which keys become terms, and how each is shown.
import { endsInHangul } from "./characters.js";
import { isAscii } from "./accents.js";
import { SIGNED } from "./forms.js";
import type { Keys } from "./keys.js";
import type { TextSettings } from "./options.js";
import { type Scanned, formOf } from "./scanner.js";
import type { Meter, Steps } from "./steps.js";

/** The share of documents that the default cut-off may leave with no term. */
const MOST_EMPTIED = 0.05;

/** Scanned words or tags with their keys, and for each key its documents or its uses. */
export interface Counted {
  scanned: Scanned;
  keys: Keys;
  frequencies: Int32Array;
}

/** The terms that are kept. They are in the order of their keys, which tells nothing of the documents. */
export interface Selection {
  keys: string[];
  /** The most frequent form of each. */
  spellings: string[];
  /** The term of each form, or −1. A key that was not kept has a number after the last term. */
  termOfForm: Int32Array;
}

/** The highest cut-off, up to `wanted`, that empties few of the documents that have terms. */
export function* gentleCutOff(
  { scanned: { offsets, entries }, keys, frequencies }: Counted,
  wanted: number,
  meter: Meter,
): Steps<number> {
  /** Documents by the frequency of their most frequent key, up to `wanted`. */
  const documents = new Int32Array(wanted + 1);
  for (let document = 0; document + 1 < offsets.length; document++) {
    let best = 0;
    let i = offsets[document];
    for (; i < offsets[document + 1] && best < wanted; i++) {
      const key = keys.ofForm[formOf(entries[i])];
      if (key >= 0) best = Math.max(best, frequencies[key]);
    }
    documents[Math.min(best, wanted)]++;
    if (meter.spend(i - offsets[document] + 1)) yield;
  }
  let allowed = MOST_EMPTIED * (offsets.length - 1 - documents[0]);
  let cutOff = 1;
  while (cutOff < wanted && (allowed -= documents[cutOff]) >= 0) cutOff++;
  return cutOff;
}

/** Each key's uses times log(documents / documents that have it), as in Wang and Blei (2011). */
function tfIdfOf({ scanned: { forms, offsets }, keys, frequencies }: Counted): Float64Array {
  const uses = new Float64Array(frequencies.length);
  keys.ofForm.forEach((key, form) => key >= 0 && (uses[key] += forms.uses[form]));
  // Rounded, as engines differ in the last bit of a logarithm.
  return uses.map((sum, key) =>
    Math.fround(sum * Math.log((offsets.length - 1) / frequencies[key])),
  );
}

/** Keeps the best `most` of the keys that have a frequency of `least`. */
export function select(
  counted: Counted,
  least: number,
  most: number,
  by?: TextSettings["wordsBy"],
): Selection {
  const { scanned, keys, frequencies } = counted;
  const scores = by === "tf-idf" ? tfIdfOf(counted) : new Float64Array(frequencies);
  const eligible = scores.filter((_, key) => frequencies[key] >= least);
  const isCut = eligible.length > most;
  const lowest = isCut ? eligible.sort()[eligible.length - most] : -1;
  let tied = isCut ? eligible.lastIndexOf(lowest) - (eligible.length - most) + 1 : 0;

  const kept: string[] = [];
  const termOfKey = new Int32Array(frequencies.length).fill(-1);
  const isCandidate = (_: string, key: number) =>
    frequencies[key] >= least && scores[key] >= lowest;
  for (const name of keys.names.filter(isCandidate).sort()) {
    const key = keys.indexOf(name);
    if (scores[key] > lowest || tied-- > 0) termOfKey[key] = kept.push(name) - 1;
  }
  const termOfForm = new Int32Array(keys.ofForm);
  for (let form = 0; form < termOfForm.length; form++) {
    const key = termOfForm[form];
    if (key >= 0) termOfForm[form] = termOfKey[key] < 0 ? kept.length + key : termOfKey[key];
  }
  return { keys: kept, spellings: usualSpellings(scanned, termOfForm, kept.length), termOfForm };
}

function usualSpellings({ forms }: Scanned, termOfForm: Int32Array, terms: number): string[] {
  const usual = new Array<string>(terms).fill("");
  const most = new Int32Array(terms).fill(-1);
  /** "École" and "école", or "GPT-4" and "gpt-4", are two forms with one spelling. */
  const sums = new Map<string, number>();
  for (let form = 0; form < termOfForm.length; form++) {
    const term = termOfForm[form];
    if (term < 0 || term >= terms) continue;
    const spelling = forms.spellings[form];
    let uses = forms.uses[form];
    if (forms.kinds[form] === SIGNED || !isAscii(spelling)) {
      sums.set(spelling, (uses += sums.get(spelling) ?? 0));
      // A Korean noun is seldom written without a particle, and is best shown so.
      if (endsInHangul(spelling)) uses = 0;
    }
    if (uses < most[term]) continue;
    if (uses === most[term] && !isPlainer(spelling, usual[term])) continue;
    most[term] = uses;
    usual[term] = spelling;
  }
  return usual;
}

/** Of equally frequent forms the shortest is nearest to the dictionary's, and then one with its accents. */
function isPlainer(a: string, b: string): boolean {
  if (a.length !== b.length) return a.length < b.length;
  return isAscii(a) === isAscii(b) ? a < b : isAscii(b);
}
