export { hun as stopWords } from "stopword";
export { stemmer as stem } from "@orama/stemmers/hungarian";

export const ownLetters = /[áéíóöőúüű]/;
