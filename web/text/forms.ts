// The kinds of form, as in cpp/text/characters.h. Only a `WORD` is folded.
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

/** The distinct written forms of some documents' words. Everything costly happens once for each. */
export interface Forms {
  spellings: string[];
  kinds: Int32Array;
  /** Of each form as it is written, and 0 for a token. Shared passages are known by these. */
  hashes: Int32Array;
  uses: Int32Array;
}

/** One step of FNV-1a. */
export function hashIn(hash: number, unit: number): number {
  return Math.imul(hash ^ unit, 0x01000193);
}

export function hashOf(text: string, hash = 0): number {
  for (let i = 0; i < text.length; i++) hash = hashIn(hash, text.charCodeAt(i));
  return hash;
}
