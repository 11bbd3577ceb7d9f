/** Latin, Greek and "ё". In other scripts a mark makes another letter. */
const MARKED = /[\u00df-\u024f\u0386-\u03ce\u1e00-\u1fffё]/g;
/** Letters that Unicode does not take apart. As an object's keys, they would not parse in a page with no charset. */
const SPELT_OUT = new Map(
  ["ßss", "æae", "œoe", "øo", "łl", "đd"].map((entry) => [entry[0], entry.slice(1)]),
);

/** Returns a function from a folded word to its bare letters, which leaves `ownLetters` alone. */
export function accentRemover(ownLetters: readonly RegExp[]): (word: string) => string {
  const known = new Map<string, string>();
  const bareLetter = (letter: string) => {
    let bare = known.get(letter);
    if (bare === undefined) {
      const isOwn = ownLetters.some((letters) => letters.test(letter));
      bare = isOwn ? letter : (SPELT_OUT.get(letter) ?? letter.normalize("NFD")[0]);
      known.set(letter, bare);
    }
    return bare;
  };
  return (word) => (isAscii(word) ? word : word.replace(MARKED, bareLetter));
}

export function isAscii(word: string): boolean {
  for (let i = 0; i < word.length; i++) if (word.charCodeAt(i) > 0x7e) return false;
  return true;
}
