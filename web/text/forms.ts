import { ShelfwiseError } from "../core/errors.js";
import { fold } from "./characters.js";
import { IntList } from "./int-list.js";

/** Longer words, in UTF-16 code units, are dropped: they are encoded data, not language. */
export const LONGEST_WORD = 64;

const MOST_FORMS = 5_000_000;

/** Each slot holds a hash, the form's index plus one, and its start and length in the pool. */
const SLOT = 4;

/**
 * Numbers the distinct written forms of words. A form met before costs one probe and no string,
 * so that everything costly happens once for each form.
 */
export class Forms {
  /** Each form folded, or as it is for a ready-made token. */
  readonly spellings: string[] = [];
  /** 1 for each form that is a ready-made token. */
  readonly isToken = new IntList();
  /** The scanner writes the word here before it calls `ofWord`. */
  readonly word = new Uint16Array(LONGEST_WORD);

  readonly #tokens = new Map<string, number>();
  #slots = new Int32Array(256 * SLOT);
  #filled = 0;
  #pool = new Uint16Array(1024);
  #pooled = 0;

  ofWord(length: number, hash: number): number {
    const slots = this.#slots;
    const pool = this.#pool;
    const word = this.word;
    const mask = slots.length - 1;
    for (let slot = firstSlot(hash) & mask; ; slot = (slot + SLOT) & mask) {
      if (slots[slot + 1] === 0) return this.#insert(slot, length, hash);
      if (slots[slot] !== hash || slots[slot + 3] !== length) continue;
      const start = slots[slot + 2];
      let same = 0;
      while (same < length && pool[start + same] === word[same]) same++;
      if (same === length) return slots[slot + 1] - 1;
    }
  }

  ofToken(token: string): number {
    let form = this.#tokens.get(token);
    if (form === undefined) this.#tokens.set(token, (form = this.add(token, true)));
    return form;
  }

  add(spelling: string, isToken = false): number {
    if (this.spellings.length === MOST_FORMS)
      throw new ShelfwiseError(
        "too-large",
        "Too many distinct words or tags: the limit is 5,000,000. Use a sample, or split the input.",
      );
    this.isToken.push(Number(isToken));
    return this.spellings.push(spelling) - 1;
  }

  #insert(slot: number, length: number, hash: number): number {
    if (this.#pooled + length > this.#pool.length) {
      const larger = new Uint16Array(this.#pool.length * 2);
      larger.set(this.#pool);
      this.#pool = larger;
    }
    const units = new Array<number>(length);
    for (let i = 0; i < length; i++) units[i] = this.#pool[this.#pooled + i] = this.word[i];
    const form = this.add(fold(String.fromCharCode(...units)));

    const slots = this.#slots;
    slots[slot] = hash;
    slots[slot + 1] = form + 1;
    slots[slot + 2] = this.#pooled;
    slots[slot + 3] = length;
    this.#pooled += length;
    if (++this.#filled * 2 * SLOT > slots.length) this.#grow();
    return form;
  }

  #grow(): void {
    const old = this.#slots;
    const slots = (this.#slots = new Int32Array(old.length * 2));
    const mask = slots.length - 1;
    for (let from = 0; from < old.length; from += SLOT) {
      if (old[from + 1] === 0) continue;
      let to = firstSlot(old[from]) & mask;
      while (slots[to + 1] !== 0) to = (to + SLOT) & mask;
      for (let field = 0; field < SLOT; field++) slots[to + field] = old[from + field];
    }
  }
}

/** One step of FNV-1a. */
export function hashIn(hash: number, unit: number): number {
  return Math.imul(hash ^ unit, 0x01000193);
}

function firstSlot(hash: number): number {
  return (hash ^ (hash >>> 15)) << 2;
}
