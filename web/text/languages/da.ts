export { dan as stopWords } from "stopword";
export { stemmer as stem } from "@orama/stemmers/danish";

export const ownLetters = /[åæø]/;
