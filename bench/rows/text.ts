import { type TextOptions, clusterDocuments, trainTopics } from "shelfwise";
import { nmi } from "shelfwise/evaluate";
import { type DataDocument, readDocuments } from "../../wasm-tests/real-data/data.js";
import { labelsOf } from "../../wasm-tests/real-data/quality.js";
import { interleaved, mean, profiled, timed } from "../support/measure.js";
import type { Row, Table } from "../support/row.js";

const SEEDS = [1, 2, 3];
const OFF: TextOptions = {
  stripMarkup: false,
  dropBoilerplate: false,
  mergeCopies: false,
  keepNames: false,
  keepEmoji: false,
  foldAccents: false,
  dropParticles: false,
  capLength: false,
};

const FOOTERS = [
  "Copyright Evening Courier Media Group. Subscribe today for unlimited digital access, breaking alerts and exclusive weekly newsletters from our award winning journalists. Reproduction without written permission is prohibited.",
  "We use cookies to measure traffic and to personalise advertising. Choose accept to continue browsing, or open the settings to review our partners and privacy policy. You may withdraw consent whenever you wish.",
  "Follow Harbour Wire on social media, download the mobile app or send a confidential tip to the editors. Letters may be shortened for publication. Careers, archive, corrections, terms and accessibility.",
];

type Spoil = (documents: DataDocument[]) => DataDocument[];

const rewrite =
  (change: (text: string, index: number) => string): Spoil =>
  (documents) =>
    documents.map((each, index) => ({ ...each, text: change(each.text ?? "", index) }));

/** Appends copies of six documents, every other one with a word changed and a line added. */
const copied =
  (share: number): Spoil =>
  (documents) => [
    ...documents,
    ...Array.from({ length: Math.round((documents.length * share) / (1 - share)) }, (_, i) => {
      const original = documents[(i % 6) * 97];
      const words = (original.text ?? "").split(" ");
      const edited = `${words.with(i % words.length, "reportedly").join(" ")}\nUpdated`;
      return { ...original, id: `copy ${i}`, text: i % 12 < 6 ? original.text : edited };
    }),
  ];

/** What is added is simulated. */
const SPOILS: Record<string, Spoil> = {
  clean: (documents) => documents,
  footers: rewrite((text, i) => `${text}\n\n${FOOTERS[i % 3]}`),
  markup: rewrite((text, i) =>
    i % 2 === 0
      ? `<div class="entry-content"><p style="margin:0"><span>${text.replaceAll(". ", ".</span>&nbsp;</p><p><span>")}</span></p><img src="/uploads/${i}.jpg" alt=""></div>`
      : `${text} https://www.example.com/story/${i}.html?utm_source=feed&utm_medium=social`,
  ),
  "20% copies": copied(0.2),
  "45% copies": copied(0.45),
};

/** The NMI of the first `scored` documents, with the true number of clusters. */
async function score(documents: DataDocument[], text: TextOptions, scored = documents.length) {
  const labels = labelsOf(documents.slice(0, scored));
  const options = { clusters: new Set(labels).size, features: "words", text } as const;
  const scores = [];
  for (const seed of SEEDS) {
    const { assignments } = await clusterDocuments(documents, { ...options, seed });
    scores.push(nmi(labels, assignments.slice(0, scored)));
  }
  return mean(scores);
}

function sampleOf(documents: DataDocument[], size: number): DataDocument[] {
  return Array.from({ length: size }, (_, i) => documents[(i * 7919) % documents.length]);
}

const untidy: Row = {
  name: "text/untidy",
  async run() {
    const groups = ["sci.space", "sci.med", "rec.autos", "rec.sport.hockey", "comp.graphics"];
    const posts = readDocuments("20-newsgroups").filter(({ label }) => groups.includes(label));
    const sets = {
      "ag-news": readDocuments("ag-news"),
      "20-newsgroups, five groups": posts,
      "stack-overflow": readDocuments("stack-overflow"),
    };
    const rows: Table["rows"] = [];
    for (const [set, all] of Object.entries(sets)) {
      const documents = sampleOf(all, 600);
      for (const [steps, text] of Object.entries({ on: {}, off: OFF })) {
        const row: Table["rows"][number] = { set, steps };
        for (const [name, spoil] of Object.entries(SPOILS)) {
          row[name] = await score(spoil(documents), text, documents.length);
        }
        rows.push(row);
      }
    }
    return {
      title: "NMI of 600 real documents with simulated clutter; the mean of three seeds",
      rows,
    };
  },
};

const clean: Row = {
  name: "text/clean",
  async run() {
    const rows: Table["rows"] = [];
    const sets = ["20-newsgroups", "stack-exchange", "livedoor", "spanish-news"];
    for (const set of [...sets, "google-news", "ag-news", "stack-overflow"]) {
      const documents = readDocuments(set);
      rows.push({
        set,
        "steps on": await score(documents, {}),
        "steps off": await score(documents, OFF),
      });
    }
    return { title: "NMI on the sets as they are; the mean of three seeds", rows };
  },
};

/** The least training there is, so that nearly all of the time is the reading. */
async function read(documents: string[], text: TextOptions = {}, threads = 1) {
  using model = await trainTopics(documents, {
    method: "nmf",
    topics: 1,
    iterations: 1,
    text,
    threads,
  });
  return model.report.tokens;
}

const speed: Row = {
  name: "text/speed",
  async run({ rounds }) {
    const posts = readDocuments("20-newsgroups").map(({ text = "" }) => text);
    const { on, off, threaded } = await interleaved(rounds, {
      on: () => timed(() => read(posts)),
      off: () => timed(() => read(posts, { ...OFF, language: "en" })),
      threaded: () => timed(() => read(posts, {}, 2)),
    });
    const rows: Table["rows"] = [
      { work: "20-newsgroups, steps off", seconds: off.seconds },
      { work: "20-newsgroups", seconds: on.seconds },
      { work: "20-newsgroups, two threads", seconds: threaded.seconds },
    ];

    const titles = readDocuments("stack-overflow").map(({ text = "" }) => text);
    const ticket = (_: unknown, i: number) =>
      `<p>${titles[i % titles.length]}. ${titles[Math.floor(i * 7.31) % titles.length]}</p>${FOOTERS[i % 3]}`;
    const all = posts.join("\n");
    const inputs = {
      "20,000 tickets with markup and footers": Array.from({ length: 20_000 }, ticket),
      "200,000 of them": Array.from({ length: 200_000 }, ticket),
      "one document of 2 MB": [all.slice(0, 2e6)],
      "one of 20 MB": [all.slice(0, 2e7)],
    };
    for (const [work, documents] of Object.entries(inputs)) {
      const { seconds, peakMegabytes } = await profiled(() => read(documents));
      rows.push({ work, seconds, "wasm MB": peakMegabytes });
    }
    return { title: "Reading text and fitting one topic, on one thread unless stated", rows };
  },
};

export const rows = [untidy, clean, speed];
