export { stopwords as stopWords } from "@orama/stopwords/finnish";
export { stemmer as stem } from "@orama/stemmers/finnish";

export const ownLetters = /[åäö]/;
