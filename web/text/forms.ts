import { ShelfwiseError } from "../core/errors.js";
import { fold } from "./characters.js";
import { IntList } from "./int-list.js";

/** Longer words, in UTF-16 code units, are dropped: they are encoded data, not language. */
export const LONGEST_WORD = 64;

// The kinds of form. Only a `WORD` is folded.
export const WORD = 0;
/** A ready-made token, or a tag. */
export const TOKEN = 1;
/** A short word whose capitals show a name, so that it is kept even if it spells a stop word. */
export const NAME = 2;
/** A short word that would be a `NAME` if it did not lead its sentence. */
export const LEADING = 3;
/** A name with digits or signs. */
export const SIGNED = 4;
export const EMOJI = 5;

const MOST_FORMS = 5_000_000;

/** Each slot holds a hash, the form's index plus one, its start in the pool, and its length and kind. */
const SLOT = 4;

/**
 * Numbers the distinct written forms of words. A form met before costs one probe and no string,
 * so that everything costly happens once for each form.
 */
export class Forms {
  readonly spellings: string[] = [];
  readonly kinds = new IntList();
  /** Of each form as it is written, and 0 for a token. Shared passages are known by these. */
  readonly hashes = new IntList();
  readonly uses = new IntList();
  /** The scanner writes the word here before it calls `ofWord`. */
  readonly word = new Uint16Array(LONGEST_WORD);

  readonly #tokens = new Map<string, number>();
  #slots = new Int32Array(256 * SLOT);
  #filled = 0;
  #pool = new Uint16Array(1024);
  #pooled = 0;

  ofWord(length: number, hash: number, kind: number): number {
    const slots = this.#slots;
    const pool = this.#pool;
    const word = this.word;
    const mask = slots.length - 1;
    const shape = length | (kind << 8);
    for (let slot = firstSlot(hash) & mask; ; slot = (slot + SLOT) & mask) {
      if (slots[slot + 1] === 0) return this.#insert(slot, length, hash, kind);
      if (slots[slot] !== hash || slots[slot + 3] !== shape) continue;
      const start = slots[slot + 2];
      let same = 0;
      while (same < length && pool[start + same] === word[same]) same++;
      if (same === length) return slots[slot + 1] - 1;
    }
  }

  ofToken(token: string): number {
    let form = this.#tokens.get(token);
    if (form === undefined) this.#tokens.set(token, (form = this.add(token, TOKEN, 0)));
    return form;
  }

  add(spelling: string, kind: number, hash: number): number {
    if (this.spellings.length === MOST_FORMS)
      throw new ShelfwiseError(
        "too-large",
        "Too many distinct words or tags: the limit is 5,000,000. Use a sample, or split the input.",
      );
    this.kinds.push(kind);
    this.hashes.push(kind === TOKEN ? 0 : hash || 1);
    this.uses.push(0);
    return this.spellings.push(spelling) - 1;
  }

  #insert(slot: number, length: number, hash: number, kind: number): number {
    if (this.#pooled + length > this.#pool.length) {
      const larger = new Uint16Array(this.#pool.length * 2);
      larger.set(this.#pool);
      this.#pool = larger;
    }
    const units = new Array<number>(length);
    for (let i = 0; i < length; i++) units[i] = this.#pool[this.#pooled + i] = this.word[i];
    const written = String.fromCharCode(...units);
    const form = this.add(kind === WORD ? fold(written) : written, kind, hash);

    const slots = this.#slots;
    slots[slot] = hash;
    slots[slot + 1] = form + 1;
    slots[slot + 2] = this.#pooled;
    slots[slot + 3] = length | (kind << 8);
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

export function hashOf(text: string, hash = 0): number {
  for (let i = 0; i < text.length; i++) hash = hashIn(hash, text.charCodeAt(i));
  return hash;
}

function firstSlot(hash: number): number {
  return (hash ^ (hash >>> 15)) << 2;
}
