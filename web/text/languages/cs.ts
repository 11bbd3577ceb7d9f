export { ces as stopWords } from "stopword";

export const ownLetters = /[čřšž]/;
