export { type Corpus, type Sequences, countEmpty } from "./corpus.js";
export type { CountMatrix } from "./counts.js";
export { FeatureSpace, tagWeightOption } from "./features.js";
export { type TextSettings, textOptions } from "./options.js";
export { type PreparedText, prepareText } from "./prepare.js";
export { loadSpace, saveSpace } from "./saved-space.js";
export type { SavedVocabulary } from "./saved.js";
export type { TextRun } from "./steps.js";
export { type LocatedWord, Vocabulary } from "./vocabulary.js";
