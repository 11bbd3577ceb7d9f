// What the default finds, on simulated notes.
import { clusterDocuments, configure, engineInfo, trainClusters } from "shelfwise";
import { nmi } from "shelfwise/evaluate";
import { describe, expect, it } from "vitest";
import { embedded, notes, wordOf } from "./support/subjects.js";

const scoreOf = async (documents, options) =>
  nmi(
    documents.map(({ label }) => label),
    (await clusterDocuments(documents, options)).assignments,
  );
const sizesOf = ({ clusters }) => clusters.map(({ documents }) => documents.length);

describe("the number", () => {
  it("goes past 40 where there are many tight groups, and stays within a given most", async () => {
    const sizes = Array.from({ length: 70 }, (_, story) => 5 + (story % 5) * 5);
    const headlines = notes(sizes, { length: 6, words: 8, common: 0.15 });
    const { clusters, assignments, report } = await clusterDocuments(headlines);
    expect(clusters.length).toBeGreaterThan(62);
    expect(
      nmi(
        headlines.map(({ label }) => label),
        assignments,
      ),
    ).toBeGreaterThan(0.97);
    expect((await clusterDocuments(headlines, report.options)).assignments).toEqual(assignments);
    expect((await clusterDocuments(headlines, { clusters: { max: 50 } })).clusters).toHaveLength(
      50,
    );
  });

  it.each([{ clusters: 5 }, {}])(
    "keeps one big subject whole beside small ones: %j",
    async (options) => {
      const sizes = [280, 40, 30, 15, 10];
      expect(sizesOf(await clusterDocuments(notes(sizes), options))).toEqual(sizes);
    },
  );

  it("does so for vectors too", async () => {
    const vectors = embedded(notes([280, 40, 30, 15, 10]), 2);
    expect(await scoreOf(vectors, { clusters: 5, features: "vectors" })).toBeGreaterThan(0.95);
  });

  it("copes with texts that share no word", async () => {
    const { assignments, outliers } = await clusterDocuments(
      notes(Array(20).fill(1), { common: 0 }),
    );
    expect([assignments.length, outliers.length]).toEqual([20, 20]);
  });

  it("invents few groups among thirty unrelated texts", async () => {
    for (const seed of [1, 2, 3]) {
      const { clusters } = await clusterDocuments(
        notes([30], { length: 20, words: 1500, common: 0, seed }),
      );
      expect(clusters.length).toBeLessThan(4);
    }
  });

  it("makes few groups and some outliers of thirty results", async () => {
    const results = notes([14, 9, 1, 1, 1, 1, 1, 1, 1], { length: 8, words: 12, common: 0.1 });
    const { clusters, outliers } = await clusterDocuments(results);
    expect(clusters).toHaveLength(2);
    expect(outliers).toEqual(results.filter(({ label }) => label > 2).map(({ id }) => id));
  });
});

describe("outliers", () => {
  const members = notes([60, 60, 60, 60]);
  const strays = notes(Array(8).fill(1), { first: 20, common: 0.4 });

  it("are the strays, which keep their nearest cluster", async () => {
    const { outliers, assignments } = await clusterDocuments([...members, ...strays]);
    expect(outliers).toEqual(expect.arrayContaining(strays.map(({ id }) => id)));
    expect(outliers.length).toBeLessThan(8 + 0.05 * members.length);
    expect(Math.min(...assignments.slice(-8))).toBeGreaterThanOrEqual(0);
  });

  it("are told by assign, whose score counts the words that it does not know", async () => {
    using model = await trainClusters(members);
    const word = wordOf(1, 0);
    const [known, stray, foreign, empty] = await model.assign([
      word,
      `My dog is sick, limps badly and needs a vet, a leash, a kennel and ${wordOf(0, 30)}`,
      "kitten sofa",
      "",
    ]);
    expect([known, stray, foreign, empty].map(({ outlier }) => outlier)).toEqual([
      false,
      true,
      true,
      false,
    ]);
    expect((await model.assign([`${word} kitten sofa`]))[0].score).toBeLessThan(known.score / 2);
    const fresh = await model.assign(notes([50, 50, 50, 50], { seed: 2 }));
    expect(fresh.filter(({ outlier }) => outlier).length).toBeLessThan(10);
  });
});

describe("labels", () => {
  const names = ["Visual Studio", "Bank of England", "mod_rewrite"];
  const titles = notes([40, 40, 40], { length: 3, words: 200, common: 0.7 }).map((note) => ({
    ...note,
    text: note.text.replace(" ", `, ${names[note.label - 1]}: `),
  }));

  it("are phrases as the documents write them, beside the most typical document", async () => {
    const { clusters } = await clusterDocuments(titles, { clusters: 3 });
    expect(clusters.map(({ label }) => label).sort()).toEqual(names.toSorted());
    for (const { typical, documents } of clusters) expect(typical).toBe(documents[0]);
  });

  it("differ where clusters share their best phrase, and leave the query out", async () => {
    const { clusters } = await clusterDocuments(titles, { clusters: 9, query: "visual" });
    expect(new Set(clusters.map(({ label }) => label.toLowerCase())).size).toBe(9);
    expect(clusters.filter(({ label }) => /visual/i.test(label))).toEqual([]);
  });
});

describe("seeds", () => {
  const documents = notes([50, 40, 30]);

  it.each(["auto", "agglomerative", "lda"])("give list i the id i under %s", async (method) => {
    const seeds = [[wordOf(3, 0), "zebra"], [wordOf(1, 0)]];
    const { assignments, report } = await clusterDocuments(documents, { method, seeds });
    expect([...assignments.slice(0, 3)]).toEqual([1, 2, 0]);
    expect(report).toMatchObject({ unknownSeeds: ["zebra"], warnings: [] });
  });

  it("start a cluster that would not be found, and warn where they cannot", async () => {
    const rare = notes([5], { first: 9, words: 3, common: 0.7 });
    const seeds = [[wordOf(9, 0), wordOf(9, 1), wordOf(9, 2)], ["zebra"]];
    const { assignments, report } = await clusterDocuments([...documents, ...rare], {
      seeds,
      clusters: 4,
    });
    expect([...assignments.keys()].filter((index) => assignments[index] === 0)).toEqual([
      120, 121, 122, 123, 124,
    ]);
    expect(report.warnings).toMatchObject([
      { code: "weak-seeds", message: expect.stringContaining("zebra") },
    ]);
    await expect(clusterDocuments(documents, { seeds, clusters: 1 })).rejects.toThrow(
      'Raise "clusters"',
    );
  });
});

describe("vectors", () => {
  const vague = notes([80, 80, 80, 80], { length: 5, common: 0.6 });

  it.each([0, 0.9, 3])(
    "and text together are as good as the better alone, at strength %f",
    async (strength) => {
      const documents = embedded(vague, strength);
      const [both, text, vectors] = await Promise.all(
        [undefined, "words", "vectors"].map((features) =>
          scoreOf(documents, { clusters: 4, features }),
        ),
      );
      expect(both).toBeGreaterThan(Math.max(text, vectors) - 0.02);
    },
  );

  it("lose their shared mean, so that a score tells a member from a stray", async () => {
    using model = await trainClusters(embedded(vague, 3), { features: "vectors" });
    const [member, stray] = await model.assign(embedded([{ label: 1 }, { label: 20 }], 3, 2));
    expect(model.clusters).toHaveLength(4);
    expect(member.score).toBeGreaterThan(stray.score + 0.5);
    expect([member.outlier, stray.outlier]).toEqual([false, true]);
  });

  it.each(["auto", "k-means", "agglomerative"])(
    "are not lost to one text among them, under %s",
    async (method) => {
      const vectors = embedded(vague, 3).map(({ text, ...rest }) => rest);
      const { assignments } = await clusterDocuments([...vectors, "a note"], {
        method,
        clusters: 4,
      });
      expect(
        nmi(
          vectors.map(({ label }) => label),
          assignments.slice(0, -1),
        ),
      ).toBeGreaterThan(0.98);
    },
  );

  it("do not take over where one document has one", async () => {
    const [first, ...rest] = notes([40, 40, 40]);
    expect(await scoreOf([...embedded([first], 3), ...rest])).toBeCloseTo(1);
  });
});

describe("memory", () => {
  const documents = notes(Array(12).fill(80), { length: 60, words: 600 });

  it.each([{}, { method: "k-means", clusters: 12 }])(
    "peaks within the estimate: %j",
    async (options) => {
      configure({});
      await clusterDocuments(documents, { ...options, restarts: 1 });
      const { peak, estimated } = (await engineInfo()).memory;
      expect(peak).toBeLessThan(estimated + 2 ** 20);
    },
  );

  it("is refused for the method before the number is searched for", async () => {
    configure({ memoryLimit: 2 ** 25 });
    const phases = new Set();
    const vectors = embedded(notes([2500, 2500], { length: 1 }), 2);
    const options = {
      method: "agglomerative",
      linkage: "average",
      onProgress: ({ phase }) => phases.add(phase),
    };
    await expect(clusterDocuments(vectors, options)).rejects.toMatchObject({
      code: "out-of-memory",
    });
    expect([...phases].filter((phase) => phase !== "text")).toEqual([]);
    configure();
  });
});
