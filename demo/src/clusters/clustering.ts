// The number of clusters and the visitor's corrections, and the model that follows from them.
import { signal } from "@preact/signals";
import { mode } from "d3";
import {
  type Cluster,
  type ClusterModel,
  type ClusterOptions,
  type Id,
  type Period,
  loadModel,
  trainClusters,
} from "shelfwise";
import { literal } from "../shared/code.js";
import { type Library, isTerse, textOptions } from "../state/library.js";
import type { Deriving } from "../state/result.js";
import type { Scope } from "../state/scope.js";

const ANCHORS = 15;

interface Settings {
  /** Absent where the library chooses. */
  count?: number;
  useTags: boolean;
}

const isSame = (a: Settings, b?: Settings) => a.count === b?.count && a.useTags === b?.useTags;

/** A cluster is known by its most typical documents, which find it again among other clusters. */
type Anchors = Id[];
/** A name follows its documents to any clusters. A merge holds for the settings that it was made under. */
type Edit = { name: string; of: Anchors } | { merge: [Anchors, Anchors]; under?: Settings };

interface Input {
  settings: Settings;
  edits: Edit[];
}

export interface Clustered {
  settings: Settings;
  /** The model before any edit. */
  bytes: Uint8Array;
  model: ClusterModel;
  /** The edits that applied, as code. */
  calls: string[];
  /** Empty where the documents have no times. */
  periods: Period[];
}

export const clusterOptions = (library: Library, { count, useTags }: Settings): ClusterOptions => ({
  clusters: count,
  features: library.hasTags && !useTags ? "words" : undefined,
  ...textOptions(library),
});

const anchorsOf = ({ documents }: Cluster) => documents.slice(0, ANCHORS);

const holderOf = ({ indexOf }: Library, { assignments }: ClusterModel, anchors: Anchors) =>
  mode(anchors, (id) => assignments[indexOf.get(String(id)) ?? -1] ?? -1);

async function applyEdits(library: Library, model: ClusterModel, { settings, edits }: Input) {
  const calls: string[] = [];
  for (const edit of edits) {
    if ("name" in edit) {
      const id = holderOf(library, model, edit.of);
      if (id < 0 || model.clusters.some(({ label }) => label === edit.name)) continue;
      await model.rename(id, edit.name);
      calls.push(`rename(${id}, ${literal(edit.name)})`);
    } else {
      const ids = edit.merge.map((anchors) => holderOf(library, model, anchors));
      if (!isSame(settings, edit.under) || ids[0] === ids[1] || ids.includes(-1)) continue;
      await model.merge(ids);
      calls.push(`merge(${literal(ids)})`);
    }
  }
  return calls;
}

async function cluster(
  library: Library,
  input: Input,
  { signal, onProgress, hold }: Deriving,
  last?: Clustered,
): Promise<Clustered> {
  const { settings } = input;
  const reused = isSame(settings, last?.settings) ? last?.bytes : undefined;
  const model = hold(
    reused
      ? await loadModel(reused, { kind: "clusters", signal })
      : await trainClusters(library.documents, {
          ...clusterOptions(library, settings),
          signal,
          onProgress,
        }),
  );
  const bytes = reused ?? (await model.save());
  const calls = await applyEdits(library, model, input);
  const times = new Set(library.documents.flatMap(({ time }) => time?.valueOf() ?? []));
  const periods = times.size > 1 ? await model.overTime({ signal }) : [];
  return { settings, bytes, model, calls, periods };
}

export function clusteringOf(scope: Scope) {
  const { library } = scope;
  const settings = scope.kept<Settings>("clusters", {
    useTags:
      library.hasTags && 2 * library.documents.filter(isTerse).length > library.documents.length,
  });
  const edits = scope.kept<Edit[]>("cluster-edits", []);
  const choice = signal<Anchors | undefined>(undefined);
  const result = scope.result<Input, Clustered>({
    label: "Finding clusters",
    input: () => (library.hasText ? { settings: settings.value, edits: edits.value } : undefined),
    restore: (input) => (settings.value = input.settings),
    work: (input, deriving, last) => cluster(library, input, deriving, last),
  });
  const edit = (next: Edit) => (edits.value = [...edits.value, next]);
  return {
    settings,
    change: (part: Partial<Settings>) => (settings.value = { ...settings.value, ...part }),
    edits,
    result,
    chosen: () =>
      choice.value && result.value && holderOf(library, result.value.model, choice.value),
    choose: (cluster?: Cluster) => (choice.value = cluster && anchorsOf(cluster)),
    rename: (cluster: Cluster, name: string) => edit({ name, of: anchorsOf(cluster) }),
    merge: (into: Cluster, other: Cluster) =>
      edit({ merge: [anchorsOf(into), anchorsOf(other)], under: result.value?.settings }),
    undo: () => (edits.value = edits.value.slice(0, -1)),
  };
}
