export { hrv as stopWords } from "stopword";

export const ownLetters = /[čćđšž]/;
