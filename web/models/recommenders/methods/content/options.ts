import * as v from "valibot";
import type { CheckedDocument } from "../../../../contract/documents.js";
import { ShelfwiseError } from "../../../../core/errors.js";
import { clamp } from "../../../../core/numbers.js";
import { oneOf, whole } from "../../../../core/options.js";
import { hasTags, textOptions } from "../../../text/index.js";
import { samplerOptions } from "../../../topics/methods.js";
import type { OptionsFrom } from "../../base/method.js";
import { MOST_FACTORS } from "../wmf.js";
import { CONTENT_FEATURES } from "./reading.js";
import type { TopicSettings } from "./topics.js";

export const textEntries = {
  /** How text becomes terms. */
  text: textOptions,
};

export const featureEntries = {
  /** Reads only this. By default it reads all that the items have. */
  features: v.optional(oneOf(CONTENT_FEATURES)),
};

export const topicEntries = {
  ...textEntries,
  /** Follows the size of the catalogue by default. */
  topics: v.optional(whole(1, MOST_FACTORS)),
  ...samplerOptions,
};

export const usualTopics = (items: number, most = 80) =>
  clamp(Math.round((most / 130) * Math.sqrt(items)), clamp(items, 1, 3), most);

/** Topics over the words and any tags. */
export function topicSettingsOf(
  documents: CheckedDocument[],
  given: OptionsFrom<typeof topicEntries>,
): TopicSettings {
  const { topics = usualTopics(documents.length) } = given;
  return { ...given, topics, features: hasTags(documents) ? "words+tags" : "words" };
}

/** For a method that is nothing without its topics. */
export function requireItems(documents: CheckedDocument[], method: string): void {
  if (documents.length > 0) return;
  throw new ShelfwiseError(
    "invalid-input",
    `"${method}" learns its topics from the items, and there are none. Leave out "method" to start empty.`,
  );
}
