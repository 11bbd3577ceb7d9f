import { expect, it } from "vitest";
import { hasData, readDocuments } from "./data.js";
import { cataloguesOf, relatedPrecision, tagHitRate, trainedWith } from "./related.js";

const withData = it.skipIf(!hasData());

withData.each(["20-newsgroups", "citeulike-t"])(
  "the default finds better neighbours than tf-idf among 200 of %s (needs the data)",
  async (set) => {
    const drawn = cataloguesOf(readDocuments(set), 200);
    const plain = await relatedPrecision(drawn, trainedWith({ method: "tf-idf" }));
    expect(await relatedPrecision(drawn, trainedWith())).toBeGreaterThan(plain);
  },
);

withData(
  "suggestTags is right for most new questions of stack-exchange (needs the data)",
  async () => {
    expect(await tagHitRate(500)).toBeGreaterThan(0.7);
  },
);
