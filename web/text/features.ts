import * as v from "valibot";
import type { TextFeatures } from "../contract/text.js";
import { checkLimit } from "../core/limits.js";
import { whole } from "../core/options.js";
import type { Corpus, Sequences } from "./corpus.js";
import type { Vocabulary } from "./vocabulary.js";

const DEFAULT_TAG_WEIGHT = 1;

/** The schema of `tagWeight`: how many times a tag counts under "tags-as-words". */
export const tagWeightOption = v.optional(whole(1, 100));

/** Lays a vocabulary out as columns for one value of `features`: the words first, then the tags. */
export class FeatureSpace {
  /** Each column's word or tag. */
  readonly names: readonly string[];
  /** The columns before this one are words, and the rest are tags. */
  readonly firstTag: number;
  /** Each tag's column, which under "tags-as-words" may be a word's. Empty for "words". */
  readonly columnOfTag: Int32Array;

  constructor(
    readonly vocabulary: Vocabulary,
    readonly features: TextFeatures,
    readonly tagWeight = DEFAULT_TAG_WEIGHT,
  ) {
    const names = features === "tags" ? [] : [...vocabulary.words];
    this.firstTag = names.length;
    this.columnOfTag = Int32Array.from(features === "words" ? [] : vocabulary.tags, (tag) => {
      const word = features === "tags-as-words" ? vocabulary.wordOf(tag) : undefined;
      return word ?? names.push(tag) - 1;
    });
    this.names = names;
  }

  /** The terms in text order: two channels for "words+tags", each counting from 0, and else one. */
  channels({ words, tags }: Pick<Corpus, "words" | "tags">): Sequences[] {
    switch (this.features) {
      case "words":
        return [words];
      case "tags":
        return [tags];
      case "words+tags":
        return [words, tags];
      case "tags-as-words":
        return [this.#join(words, tags, this.tagWeight)];
      case "tags-as-new-words":
        return [this.#join(words, tags, 1)];
    }
  }

  #join(words: Sequences, tags: Sequences, repeats: number): Sequences {
    const length = words.terms.length + repeats * tags.terms.length;
    checkLimit("tokens", length, "words and repeated tags");
    const offsets = words.offsets.map((offset, index) => offset + repeats * tags.offsets[index]);
    const terms = new Int32Array(length);
    for (let document = 0, next = 0; document + 1 < offsets.length; document++) {
      for (let i = words.offsets[document]; i < words.offsets[document + 1]; i++) {
        terms[next++] = words.terms[i];
      }
      for (let i = tags.offsets[document]; i < tags.offsets[document + 1]; i++) {
        terms.fill(this.columnOfTag[tags.terms[i]], next, (next += repeats));
      }
    }
    return { size: this.names.length, offsets, terms };
  }
}
