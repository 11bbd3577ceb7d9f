// The way from documents to bags of terms, for every model that reads them.
export * from "../../text/index.js";
export { findCopies } from "./copies.js";
export { countTerms, encodeText, growVocabulary } from "./encode.js";
export { type LearntText, learnText } from "./learn.js";
export { loadSpace, loadVocabulary, saveSpace } from "./saved.js";
export * from "./terms.js";
export { type Training, trainingRows, withExcerpts } from "./training.js";
