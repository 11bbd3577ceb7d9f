// Reads text as the worker does, but in this thread, so that tests can see the terms.
import { readFileSync } from "node:fs";
import { parseOptions } from "../../web/core/options.js";
import { learnText, loadVocabulary, textOptions } from "../../web/models/text/index.js";
import { loadWasm } from "../../web/wasm/load.js";
import { Run } from "../../web/wasm/run.js";

const inDist = (name) => new URL(`../../dist/${name}`, import.meta.url);
const { default: single } = await import(inDist("shelfwise-single.js").href);
const yieldToEvents = async () => {};
const compile = () => WebAssembly.compile(readFileSync(inDist("shelfwise-single.wasm")));
const wasm = await loadWasm({ single, threads: "", cores: 1, compile, yieldToEvents }, {}, String);

export const newRun = (host = {}) =>
  new Run({ wasm, yieldToEvents, freeBytes: () => Infinity, ...host }, 1, 1);

export const asDocuments = (documents) =>
  documents.map((text) => (typeof text === "string" ? { text } : text));

export function prepare(documents, options = {}, run = newRun()) {
  return learnText(run, asDocuments(documents), parseOptions(textOptions, options, "text"));
}

export function spell({ offsets, terms }, names) {
  return Array.from(offsets.subarray(1), (end, document) =>
    Array.from(terms.subarray(offsets[document], end), (term) => names[term]),
  );
}

export async function wordsOf(documents, options = {}) {
  const { corpus, vocabulary } = await prepare(documents, options);
  return spell(corpus.words, vocabulary.words);
}

export const reload = (vocabulary) =>
  loadVocabulary(newRun(), JSON.parse(JSON.stringify(vocabulary)));
