export { slk as stopWords } from "stopword";

export const ownLetters = /[äčôšž]/;
