export { slv as stopWords } from "stopword";

export const ownLetters = /[čšž]/;
