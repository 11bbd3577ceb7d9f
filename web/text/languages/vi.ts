export { vie as stopWords } from "stopword";

/** Each tone makes another word: ma, má, mà, mã. */
export const ownLetters = /[àáâãèéêìíòóôõùúýăđĩũơư\u1ea0-\u1ef9]/;
