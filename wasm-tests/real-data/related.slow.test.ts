import { beforeEach, expect, it } from "vitest";
import { needsData } from "../support/real-data.js";
import { readDocuments } from "./data.js";
import { cataloguesOf, relatedPrecision, tagHitRate, trainedWith } from "./related.js";

beforeEach(needsData);

it.each(["20-newsgroups", "citeulike-t"])(
  "the default finds better neighbours than tf-idf among 200 of %s",
  async (set) => {
    const drawn = cataloguesOf(readDocuments(set), 200);
    const plain = await relatedPrecision(drawn, trainedWith({ method: "tf-idf" }));
    expect(await relatedPrecision(drawn, trainedWith())).toBeGreaterThan(plain);
  },
);

it("suggestTags is right for most new questions of stack-exchange", async () => {
  expect(await tagHitRate(500)).toBeGreaterThan(0.7);
});
