export { vie as stopWords } from "stopword";

/** Each tone makes another word: ma, má, mà, mã. */
export const ownLetters = /[à-ãè-êìíò-õùúýăđĩũơư\u1ea0-\u1ef9]/;
