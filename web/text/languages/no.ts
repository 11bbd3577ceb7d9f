export { nob as stopWords } from "stopword";
export { stemmer as stem } from "@orama/stemmers/norwegian";

export const ownLetters = /[åæø]/;
