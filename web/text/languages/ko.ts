export { kor as stopWords } from "stopword";

/** Endings with what the syllable before must end in: a consonant (C), a vowel (V), or either. */
type Endings = [endings: RegExp, after?: "C" | "V"][];

/** No noun ends like this, so one syllable may be left. */
const SURE: Endings = [
  [/(?:에게서|에게|에서|한테|께서|부터|까지|처럼|마다|보다|입니다|에)$/],
  [/(?:으로서|으로써|으로|이라고|이라는|이었다|이랑|이나|이다|이며|을|은)$/, "C"],
  [/(?:를|는)$/, "V"],
];
/** The plural, and what makes a verb of a noun. Two syllables must be left. */
const SUFFIXES =
  /(?<=..)(?:들[이의도과만]?|[하되](?:다|는|고|며|여|면|기|지|게|였다|었다)|[했됐](?:다|습니다|어요|고|던|지만)|[한된]다|[합됩]니다|해요|해서|였다|이다|이며|예요|라고|라는|로서|로써)$/;
/** Nouns end like this too: 고양이, 결과, 회의. Cutting them as well gives all their forms one key. */
const LIKELY: Endings = [
  [/(?:이|(?<=..)과)$/, "C"],
  [/(?:가|(?<=..)(?:와|랑))$/, "V"],
  [/(?<=..)[의도만로]$/],
];
const DOUBTFUL: Endings = [[/과$/, "C"], [/와$/, "V"], [/[의도만로]$/]];

function cut(word: string, list: Endings): string | undefined {
  for (const [endings, after] of list) {
    const index = word.search(endings);
    if (index < 1) continue;
    const syllable = word.charCodeAt(index - 1) - 0xac00;
    if (!after || syllable < 0 || after === (syllable % 28 === 0 ? "V" : "C")) {
      return word.slice(0, index);
    }
  }
  return undefined;
}

export function withoutParticles(word: string, certainty: "sure" | "likely" | "doubtful"): string {
  if (!/[\uac00-\ud7a3]$/.test(word)) return word;
  if (certainty === "doubtful") return cut(word, DOUBTFUL) ?? word;
  const shorter =
    cut(word, [[SUFFIXES], ...SURE]) ?? (certainty === "likely" ? cut(word, LIKELY) : undefined);
  return shorter === undefined ? word : withoutParticles(shorter, certainty);
}

const FUNCTION_WORD =
  /^(?:[있없않했됐였]|(?:것|수|등|때|때문|[그이저]것|우리|그녀|그들|내|네|제|그|저)[이가의도만과와로]?$|[은는을를한할된될더안못중후전데게건걸또]$|[하되](?:다|고|며|여|면|기|지|게|었다)$|[한된]다$|[합됩입]니다$|(?:이다|위해|위한|대한|대해|통해|같은|이런|그런|가장|매우|너무|정말|아주|많이|많은|모든)$)/;

export const isFunctionWord = (word: string) => FUNCTION_WORD.test(word);
