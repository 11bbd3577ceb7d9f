export { lit as stopWords } from "stopword";
export { stemmer as stem } from "@orama/stemmers/lithuanian";

export const ownLetters = /[ąčęėįšųūž]/;
