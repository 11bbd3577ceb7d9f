// Settles the languages that documents are read in.
import type { CheckedDocument } from "../../contract/documents.js";
import { messageOf } from "../../core/errors.js";
import { detectLanguages } from "../../text/detect.js";
import * as english from "../../text/english.js";
import { type Language, loadLanguage, loadLanguages } from "../../text/language.js";
import type { TextSettings } from "../../text/options.js";
import type { Run } from "../../wasm/run.js";
import { scannerOf } from "./scanner.js";

/** Fewer texts than this may not show every language that their author writes in. */
const ENOUGH_TEXTS = 20;

export const textOf = ({ text = "", tokens }: CheckedDocument) => (tokens?.length ? "" : text);

/** Nobody asked for a language that was only found, so the work goes on if it cannot be loaded. */
export async function loadFound(run: Run, code: string): Promise<Language | undefined> {
  try {
    return await loadLanguage(code, run.languages);
  } catch (error) {
    run.warn("language-not-loaded", `Text in "${code}" was read as English. ${messageOf(error)}`);
    return undefined;
  }
}

export async function chooseLanguages(
  run: Run,
  documents: readonly CheckedDocument[],
  { language }: TextSettings,
) {
  if (language !== "auto") {
    return {
      language,
      languages: await loadLanguages(language, run.languages),
      awaitsLanguages: false,
    };
  }
  const texts = documents.map(textOf).filter((text) => text !== "");
  const codes = detectLanguages(scannerOf(run), texts);
  const loaded = await Promise.all(codes.map((code) => loadFound(run, code)));
  const found = new Map<string, Language>(codes.length > 0 ? [] : [["en", english]]);
  loaded.forEach((each, index) => found.set(each ? codes[index] : "en", each ?? english));
  return {
    language: [...found.keys()],
    languages: [...found.values()],
    awaitsLanguages: texts.length < ENOUGH_TEXTS,
  };
}
