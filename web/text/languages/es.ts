import { stopwords } from "@orama/stopwords/spanish";

export { stemmer as stem } from "@orama/stemmers/spanish";

/** The list holds some nouns that name a subject, such as "empleo" and "trabajo". */
const SUBJECTS = /^(?:acuerdo|cuenta|emple.*|estados?|pa[iì]s|poder|tiempo|trabaj.*|valor|verdad)$/;

export const stopWords = stopwords.filter((word) => !SUBJECTS.test(word));

export const ownLetters = /ñ/;
