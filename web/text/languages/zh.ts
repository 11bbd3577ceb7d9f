import { stopwords } from "@orama/stopwords/mandarin";
import { zho } from "stopword";

export const stopWords = zho;

const OTHERS = `
  没有 非常 应该 可能 需要 觉得 认为 知道 现在 一直 一定 一起 一下 一点 之后 之前 以后 以前 正在 能够 进行 其实 比较 特别
  很多 太 没 场 次 种 位 件 条 里 外 前 想 真的 今天 目前 这种 那种 越来越 一次 不同
  我們 你們 他們 她們 它們 這 這個 這些 這樣 這裡 這種 那個 那樣 那裡 什麼 怎麼 為什麼 為 為了 因為 沒 沒有 個 一個 們 與 於 對
  對於 關於 由於 從 會 將 還 還是 還有 說 來 過 後 時 時候 嗎 讓 給 並 並且 雖然 然後 已經 應該 現在 覺得 認為 進行 通過 當 卻 裡 著`;

const FUNCTION_WORDS = new Set([...stopwords, ...zho, ...OTHERS.trim().split(/\s+/)]);

/** Intl.Segmenter joins these to a neighbour, as in "也是", "我的" and "得很". */
const JOINED = /^[我你他她它也都就还還不很这這那是在有得又才]|[的了是在着著过過们們很有]$/g;

export function isFunctionWord(word: string): boolean {
  if (FUNCTION_WORDS.has(word)) return true;
  const rest = word.replace(JOINED, "");
  // "太太" and "大会" are nouns, so the rest is not taken apart further.
  return rest !== word && (rest === "" || FUNCTION_WORDS.has(rest)) && !NOUNS.test(word);
}

const NOUNS = /^(?:得分|在场)$/;
