import { signal } from "@preact/signals";
import {
  type ComparisonDesign,
  type Verdict,
  compareClusterings,
  compareRecommenders,
} from "shelfwise/evaluate";
import { dataOf, methodOptions } from "../for-you/methods.js";
import { literal, program } from "../shared/code.js";
import { counted, listed, numeral } from "../shared/format.js";
import type { Running } from "../state/job.js";
import { type Library, sampleOf, sampleStep, textOptions } from "../state/library.js";
import type { Scope } from "../state/scope.js";

const MOST_DOCUMENTS = 1500;
const LONGEST_TEXT = 2000;
const MOST_CLUSTERS = 40;
/** With fewer runs, even a wide lead is put down to chance. */
const REPEATS = 5;
const MOST_CASES = 10_000;
const CUTOFF = 20;

export interface Entry {
  name: string;
  score: number;
  error?: number;
  isBaseline?: boolean;
  /** The table's other columns. */
  details: Record<string, string>;
}

export interface Outcome {
  entries: Entry[];
  verdict: Verdict;
  /** What was compared on, and what was left out. */
  design: string[];
  code: string;
}

interface Contest {
  title: string;
  needs: { documents?: boolean; interactions?: boolean };
  /** How it is scored, or why it cannot be. */
  about: string;
  run?(running: Running): Promise<Outcome>;
}

const skippedIn = (skipped: { name: string }[]) =>
  skipped.length > 0
    ? [`Could not run on this data: ${listed(skipped.map(({ name }) => name))}.`]
    : [];

async function runClusterings(
  library: Library,
  hasLabels: boolean,
  running: Running,
): Promise<Outcome> {
  // Without known classes, each document's first tag stands in for one, and is hidden from the methods.
  const all = library.documents
    .map(({ label, text, tokens, tags = [] }) => ({
      label: hasLabels ? label : tags[0],
      text,
      tokens,
      tags,
    }))
    .flatMap(({ label, ...rest }) => (label === undefined ? [] : { label, ...rest }));
  const sample = sampleOf(all, MOST_DOCUMENTS);
  const labelled = sample.map(({ label, text, tokens, tags }) => ({
    label,
    text: text?.slice(0, LONGEST_TEXT),
    tokens,
    tags: tags.filter((tag) => tag !== label),
  }));
  const hasTags = labelled.some(({ tags }) => tags.length > 0);
  const options = {
    features: hasTags ? (["words", "words+tags"] as const) : (["words"] as const),
    clusters: Math.min(new Set(labelled.map(({ label }) => label)).size, MOST_CLUSTERS),
    repeats: REPEATS,
    ...textOptions(library),
  };
  const { results, verdict, skipped } = await compareClusterings(labelled, {
    ...options,
    ...running,
  });
  const size = counted(all.length, "labelled document");
  const isCut = sample.some(({ text = "" }) => text.length > LONGEST_TEXT);
  return {
    verdict,
    entries: results.map(({ name, f1, nmi, seconds }) => ({
      name,
      score: f1,
      details: { NMI: nmi.toFixed(3), Seconds: seconds.toFixed(2) },
    })),
    design: [
      `The mean of ${REPEATS} runs on ${sample.length < all.length ? `a sample of ${numeral(sample.length)} of the` : "all"} ${size}.`,
      ...(isCut ? [`Each text was cut to ${numeral(LONGEST_TEXT)} characters.`] : []),
      ...skippedIn(skipped),
    ],
    code: program(
      "const labelled = documents",
      !hasLabels && "  .map((document) => ({ ...document, label: document.tags?.[0] }))",
      "  .filter(({ label }) => label !== undefined)",
      sample.length < all.length &&
        `  .filter((_, index) => index % ${sampleStep(all.length, MOST_DOCUMENTS)} === 0)`,
      "  .map(({ label, text, tokens, tags = [] }) => ({",
      `    label, text: text?.slice(0, ${LONGEST_TEXT}), tokens, tags: tags.filter((tag) => tag !== label),`,
      "  }));",
      `const clusterings = await compareClusterings(labelled, ${literal(options)});`,
      "for (const { name, f1 } of clusterings.results) console.log(name, f1.toFixed(3));",
    ),
  };
}

function designOf({ split, cases, testedUsers, users }: ComparisonDesign): string {
  const tested = `${numeral(testedUsers)} of the ${counted(users, "reader")}`;
  if (split !== "replay") return `Each method ranked for ${tested}, whom it had not seen.`;
  const events = `${cases === MOST_CASES ? "a sample of " : ""}${counted(cases, "later event")}`;
  return `Each method learnt from the earlier part of the log, and foretold ${events}, by ${tested}.`;
}

async function runRecommenders(
  library: Library,
  { signal, onProgress }: Running,
): Promise<Outcome> {
  const names = [
    "auto",
    "ease",
    "wmf",
    "mult-vae",
    ...(library.hasText ? (["tf-idf"] as const) : []),
  ] as const;
  const times = library.interactions.map(({ time }) => time?.valueOf());
  const isTimed = times.some((time) => time !== times[0]) && !times.includes(undefined);
  const options = {
    methods: names.map((method) => methodOptions(library, method)),
    cutoffs: [CUTOFF],
    ...(isTimed ? { maxCases: MOST_CASES } : { split: "users" as const }),
  };
  const { data, code } = dataOf(library);
  const { results, verdict, design, skipped } = await compareRecommenders(data, {
    ...options,
    signal,
    onProgress,
  });
  return {
    verdict,
    entries: results.map(({ name, score, recall, trainingSeconds }) => ({
      name,
      score: score.mean,
      error: 2 * score.standardError,
      isBaseline: name === "popularity" || name === "trending",
      details: {
        [`Recall@${CUTOFF}`]: recall[CUTOFF].mean.toFixed(3),
        Seconds: trainingSeconds.toFixed(2),
      },
    })),
    design: [designOf(design), "Lines show two standard errors.", ...skippedIn(skipped)],
    code: program(
      `const recommenders = await compareRecommenders(${code}, ${literal(options)});`,
      "for (const { name, score } of recommenders.results) console.log(name, score.mean.toFixed(3));",
    ),
  };
}

function clusterings(library: Library): Contest {
  const hasLabels = library.documents.some(({ label }) => label !== undefined);
  const contest = { title: "Clusterings", needs: { documents: true } };
  if (!library.hasText || (!hasLabels && !library.hasTags))
    return {
      ...contest,
      about: "This needs documents with tags, or with a column of known classes.",
    };
  return {
    ...contest,
    about: hasLabels
      ? "How well does each method recover the documents' known classes, with and without tags? A tag that implies the class, as a decade does an era, makes it easy."
      : "There are no known classes, so each document's first tag is hidden, and the methods try to recover it.",
    run: (running) => runClusterings(library, hasLabels, running),
  };
}

function recommenders(library: Library): Contest {
  const contest = { title: "Recommenders", needs: dataOf(library).needs };
  if (!library.hasLog)
    return {
      ...contest,
      about: "This needs a log of several readers' likes, such as MovieLens' ratings.",
    };
  return {
    ...contest,
    about:
      "Part of the log is held back. How high does each method rank what those readers went on to like?",
    run: (running) => runRecommenders(library, running),
  };
}

export function contestsOf(scope: Scope) {
  return [clusterings(scope.library), recommenders(scope.library)].map(({ run, ...contest }) => {
    const isAsked = signal(false);
    const result = scope.result({
      label: `Comparing ${contest.title.toLowerCase()}`,
      isOptional: true,
      input: () => (isAsked.value && run ? { run } : undefined),
      work: ({ run }, { signal, onProgress }) => run({ signal, onProgress }),
    });
    const ask = () => (isAsked.value ? result.retry() : (isAsked.value = true));
    return { ...contest, result, ask: run && ask };
  });
}
