export { pol as stopWords } from "stopword";

export const ownLetters = /[ąćęłńóśźż]/;
