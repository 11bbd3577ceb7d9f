import * as v from "valibot";
import { TEXT_FEATURES } from "../../contract/text.js";
import type { Part, StoredPart } from "../../format/parts.js";
import { Analyzer } from "../../text/analyzer.js";
import { FeatureSpace, Vocabulary, tagWeightOption } from "../../text/index.js";
import { loadLanguages } from "../../text/language.js";
import { checkSavedVocabulary } from "../../text/saved.js";
import type { Run } from "../../wasm/run.js";
import { scannerOf } from "./scanner.js";

/** Checks what a vocabulary's `toJSON` gave, and loads its languages. */
export async function loadVocabulary(run: Run, json: unknown): Promise<Vocabulary> {
  const saved = checkSavedVocabulary(json);
  const { settings, stopWords, verbatim } = saved;
  const languages = await loadLanguages(settings.language, run.languages);
  return new Vocabulary(
    new Analyzer(settings, languages, stopWords, verbatim),
    saved,
    scannerOf(run),
  );
}

export function saveSpace({ vocabulary, features, tagWeight }: FeatureSpace): Part {
  return { fields: { features, tagWeight, vocabulary: vocabulary.toJSON() } };
}

export async function loadSpace(run: Run, part: StoredPart): Promise<FeatureSpace> {
  const { features, tagWeight, vocabulary } = part.fields(
    v.object({
      features: v.picklist(TEXT_FEATURES),
      tagWeight: tagWeightOption,
      vocabulary: v.unknown(),
    }),
  );
  return new FeatureSpace(await loadVocabulary(run, vocabulary), features, tagWeight);
}
