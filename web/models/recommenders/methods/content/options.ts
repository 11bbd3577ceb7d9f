import * as v from "valibot";
import type { CheckedDocument } from "../../../../contract/documents.js";
import { clamp } from "../../../../core/numbers.js";
import { oneOf, whole } from "../../../../core/options.js";
import { textOptions } from "../../../../text/index.js";
import { samplerOptions } from "../../../topics/methods.js";
import { MOST_FACTORS } from "../wmf.js";
import { CONTENT_FEATURES, LONGEST_TEXT } from "./shelf.js";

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

export const usualTopics = (items: number, most: number) =>
  clamp(Math.round((most / 130) * Math.sqrt(items)), Math.min(items, 3), most);

/** About the peak of reading a catalogue, before its terms have been counted. */
export function shelfBytes(documents: CheckedDocument[], topics = 0, keepsTexts = false): number {
  let bytes = 0;
  for (const { text = "", tokens = [], tags = [], vector } of documents) {
    const terms = text.length / 10 + tokens.length + tags.length;
    const points = keepsTexts ? Math.min(text.length + 8 * tokens.length, LONGEST_TEXT) : 0;
    bytes +=
      (topics > 0 ? 64 : 32) * terms + 8 * points + 12 * (vector?.length ?? 0) + 16 * topics + 64;
  }
  return bytes;
}
