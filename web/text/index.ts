export type { Corpus, Sequences } from "./corpus.js";
export { FeatureSpace, tagWeightOption } from "./features.js";
export { isShortName } from "./names.js";
export { type TextSettings, textOptions } from "./options.js";
export type { SavedVocabulary } from "./saved.js";
export { type LocatedWord, type QueryWord, Vocabulary } from "./vocabulary.js";
