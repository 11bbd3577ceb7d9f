import * as v from "valibot";
import { TEXT_FEATURES } from "../contract/text.js";
import type { Part, StoredPart } from "../format/parts.js";
import { FeatureSpace, tagWeightOption } from "./features.js";
import { Vocabulary } from "./vocabulary.js";

export function saveSpace({ vocabulary, features, tagWeight }: FeatureSpace): Part {
  return { fields: { features, tagWeight, vocabulary: vocabulary.toJSON() } };
}

export async function loadSpace(part: StoredPart): Promise<FeatureSpace> {
  const { features, tagWeight, vocabulary } = part.fields(
    v.object({
      features: v.picklist(TEXT_FEATURES),
      tagWeight: tagWeightOption,
      vocabulary: v.unknown(),
    }),
  );
  return new FeatureSpace(await Vocabulary.load(vocabulary), features, tagWeight);
}
