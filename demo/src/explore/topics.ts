// The settings and names of the topics, and the model and map that follow from them.
import { computed, signal } from "@preact/signals";
import { maxIndex } from "d3";
import {
  type Topic,
  type TopicModel,
  type TopicOptions,
  type TopicProgress,
  trainTopics,
} from "shelfwise";
import type { Terms } from "../shared/group.js";
import { type Library, textOptions } from "../state/library.js";
import type { Deriving } from "../state/result.js";
import type { Scope } from "../state/scope.js";
import { type Pointer, type Subject, byTopic, subjectOf } from "./names.js";

export interface Settings {
  /** Absent where the library chooses. */
  topics?: number;
  useTags: boolean;
  banned: string[];
}

export interface CurvePoint {
  sweep: number;
  logLikelihood: number;
}

export interface Exploration {
  settings: Settings;
  /** Trained with no word banned. A ban starts from it, so that the topics stay where they are. */
  first: TopicModel;
  model: TopicModel;
  topics: Topic[];
  subjects: Subject[];
  /** The topics' indices, the largest first. */
  order: number[];
  mixtures: Float32Array[];
  /** Each document's largest topic. */
  groups: number[];
  curve: CurvePoint[];
  /** After the tags were switched: the share of documents that are now among other neighbours. */
  moved?: number;
}

type Live = { topics: Terms[]; curve: CurvePoint[] };

export const LISTING = { count: 12, relevance: 0.5 };

export const firstOptions = (library: Library, { topics, useTags }: Settings): TopicOptions => ({
  method: useTags ? "mm-lda" : "lda",
  topics,
  ...textOptions(library),
});

export const banOptions = (library: Library, { banned }: Settings): TopicOptions => ({
  text: { ...textOptions(library).text, stopWords: banned },
});

/** Pairs each new group with the old one that most of it came from, and counts the rest. */
function shareMoved(before: Exploration, groups: number[], topics: number): number {
  const origins = Array.from({ length: topics }, () => before.topics.map(() => 0));
  groups.forEach((group, document) => origins[group][before.groups[document]]++);
  return 1 - origins.reduce((sum, counts) => sum + Math.max(...counts), 0) / groups.length;
}

async function explore(
  library: Library,
  settings: Settings,
  { signal, onProgress, hold }: Deriving,
  last: Exploration | undefined,
  onLive: (live: Live) => void,
): Promise<Exploration> {
  const isSameCount = last && last.settings.topics === settings.topics;
  const reused = isSameCount && last.settings.useTags === settings.useTags ? last : undefined;
  let curve = reused?.curve ?? [];
  const watch = (progress: TopicProgress) => {
    onProgress(progress);
    if (!progress.topics || !progress.loss) return;
    curve = [...curve, { sweep: progress.done, logLikelihood: -progress.loss }];
    onLive({ topics: progress.topics, curve });
  };
  const train = (options: TopicOptions & { previous?: TopicModel }) =>
    trainTopics(library.documents, { signal, onProgress, ...options });
  const first = hold(
    reused?.first ??
      (await train({ ...firstOptions(library, settings), preview: 6, onProgress: watch })),
  );
  const model =
    settings.banned.length > 0
      ? hold(await train({ ...banOptions(library, settings), previous: first }))
      : first;
  const [topics, mixtures] = await Promise.all([model.topics(LISTING), model.mixtures()]);
  const groups = mixtures.map((mixture) => maxIndex(mixture));
  return {
    settings,
    first,
    model,
    topics,
    subjects: topics.map(subjectOf),
    order: [...topics.keys()].sort((a, b) => topics[b].share - topics[a].share),
    mixtures,
    groups,
    curve,
    moved: isSameCount && !reused ? shareMoved(last, groups, topics.length) : undefined,
  };
}

function layOut(shown: Exploration, signal: AbortSignal) {
  const worker = new Worker(new URL("./layout.worker.ts", import.meta.url), { type: "module" });
  signal.addEventListener("abort", () => worker.terminate());
  worker.postMessage(shown.mixtures);
  return new Promise<{ of: Exploration; positions: Float32Array }>((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<Float32Array>) =>
      resolve({ of: shown, positions: data });
    worker.onerror = () => reject(new Error("Its worker stopped."));
  }).finally(() => worker.terminate());
}

export function topicsOf(scope: Scope) {
  const { library } = scope;
  const settings = scope.kept<Settings>("topics", {
    topics: Math.min(Math.max(Math.round(Math.sqrt(library.documents.length) / 4), 2), 16),
    useTags: library.hasTags,
    banned: [],
  });
  const names = scope.kept<(Pointer & { name: string })[]>("topic-names", []);
  const choice = signal<Pointer[]>([]);
  /** What the running sampler has so far. */
  const live = signal<Live | undefined>(undefined);
  const result = scope.result<Settings, Exploration>({
    label: "Finding topics",
    input: () => (library.hasText ? settings.value : undefined),
    restore: (input) => (settings.value = input),
    work(input, deriving, last) {
      live.value = undefined;
      return explore(library, input, deriving, last, (next) => (live.value = next));
    },
  });
  const subjects = () => result.value?.subjects ?? [];
  const named = computed(() => byTopic(names.value, subjects()));
  const typedName = (topic: number) => named.value.get(topic)?.name ?? "";
  return {
    settings,
    result,
    layout: scope.result({
      label: "Laying out the map",
      isBrief: true,
      input: () => result.value && { shown: result.value },
      work: ({ shown }, { signal }) => layOut(shown, signal),
    }),
    live: computed(() => (result.status.value === "running" ? live.value : undefined)),
    change: (part: Partial<Settings>) => (settings.value = { ...settings.value, ...part }),
    chosen: computed((): number | undefined => [...byTopic(choice.value, subjects()).keys()][0]),
    choose: (topic?: number) =>
      (choice.value = topic === undefined ? [] : [{ subject: subjects()[topic], topic }]),
    typedName,
    nameOf: (topic: number) => typedName(topic).trim() || (result.value?.topics[topic].label ?? ""),
    rename(topic: number, name: string) {
      const others = names.value.filter((entry) => entry !== named.value.get(topic));
      names.value = name ? [...others, { subject: subjects()[topic], topic, name }] : others;
    },
    /** The names that no topic on show is like. They come back with the settings that they were given under. */
    spareNames: computed(() => {
      const placed = new Set(named.value.values());
      return names.value.filter((entry) => !placed.has(entry)).map(({ name }) => name);
    }),
  };
}

export type Topics = ReturnType<typeof topicsOf>;
