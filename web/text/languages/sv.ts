export { swe as stopWords } from "stopword";
export { stemmer as stem } from "@orama/stemmers/swedish";

export const ownLetters = /[åäö]/;
