export { tur as stopWords } from "stopword";
export { stemmer as stem } from "@orama/stemmers/turkish";

export const clitics = /'.*/;

export const ownLetters = /[çğöşü]/;
