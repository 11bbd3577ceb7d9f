export { ron as stopWords } from "stopword";
export { stemmer as stem } from "@orama/stemmers/romanian";

export const ownLetters = /[ăâîșşțţ]/;
