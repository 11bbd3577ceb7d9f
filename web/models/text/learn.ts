import type { CheckedDocument } from "../../contract/documents.js";
import type { TextReport } from "../../contract/text.js";
import { Analyzer } from "../../text/analyzer.js";
import type { Corpus, TextSettings, Vocabulary } from "../../text/index.js";
import { codesOf } from "../../text/language.js";
import { keyDocuments, selectVocabulary } from "../../text/prepare.js";
import type { Run } from "../../wasm/run.js";
import { trainingCopyRule } from "./copies.js";
import { reserveFor, scanOf, shinglingOf, toCorpus } from "./encode.js";
import { chooseLanguages } from "./languages.js";
import { meterOf, scannerOf } from "./scanner.js";

export interface LearntText {
  vocabulary: Vocabulary;
  corpus: Corpus;
  /** The first of each document's exact or near copies, which may be the document itself. */
  copyOf: Int32Array;
  report: TextReport;
}

/**
 * Learns the vocabulary of `documents`, and encodes them with it. `rareWords` lifts the default
 * cut-offs. With `ignoresTags`, documents can be copies though their tags differ.
 */
export async function learnText(
  run: Run,
  documents: readonly CheckedDocument[],
  given: TextSettings,
  { rareWords = false, ignoresTags = false } = {},
): Promise<LearntText> {
  reserveFor(run, documents);
  const { language, languages, awaitsLanguages } = await chooseLanguages(run, documents, given);
  const settings = { ...given, language };
  const meter = meterOf(run, documents.length);
  const analyzer = new Analyzer(settings, languages);
  const keyed = await meter.finish(
    keyDocuments(scannerOf(run), documents, settings, analyzer, meter),
  );
  const { scanned, keys } = keyed;

  const scan = scanOf(scanned);
  const frequencies = await run.task("countDocuments", scan, keys.ofForm, keys.names.length);
  const passages = settings.dropBoilerplate
    ? Array.from(await run.task("findPassages", scan, shinglingOf(scanned, settings)))
    : [];
  const findings = { frequencies, rareWords, passages, awaitsLanguages };
  const { vocabulary, counts, ...matched } = await meter.finish(
    selectVocabulary(keyed, findings, meter),
  );

  const rule = settings.mergeCopies ? trainingCopyRule(documents, ignoresTags) : undefined;
  const { corpus, trimmed, copyOf: found } = await toCorpus(run, vocabulary, matched, rule);
  const copyOf = rule ? found : Int32Array.from(documents.keys());
  const report = {
    languages: codesOf(language),
    markup: scanned.markup,
    boilerplate: trimmed,
    copies: copyOf.reduce((copies, first, document) => copies + Number(first !== document), 0),
    longDocuments: 0,
    titles: settings.readTitles ? documents.filter(({ isTitleOnly }) => isTitleOnly).length : 0,
    ...counts,
    accents: keyed.accents,
    particles: keyed.particles,
  };
  return { vocabulary, corpus, copyOf, report };
}
