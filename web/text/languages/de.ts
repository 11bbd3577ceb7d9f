export { deu as stopWords } from "stopword";
export { stemmer as stem } from "@orama/stemmers/german";

export const ownLetters = /[äöü]/;
