// The recommender's settings, and the model, the list and the published file that follow from them.
import { signal } from "@preact/signals";
import {
  type Id,
  type Recommender,
  type RecommenderMethod,
  type RecommenderOptions,
  type ShelfwiseError,
  loadModel,
  trainRecommender,
} from "shelfwise";
import type { FileDocument } from "shelfwise/io";
import { type Library, textOptions } from "../state/library.js";
import type { Scope } from "../state/scope.js";
import type { Catalogue } from "../state/session.js";
import { dataOf, methodOptions } from "./methods.js";
import type { Picking } from "./picking.js";
import { type Kind, suggest } from "./suggestions.js";

export interface Settings {
  method: RecommenderMethod;
  /** Asks for a private model, which has a method of its own. */
  epsilon?: number;
  /** A model from a file, in place of training. */
  saved?: { name: string; bytes: ArrayBuffer };
}

export interface Trained {
  settings: Settings;
  model: Recommender;
  /** The pasted items that it holds. */
  added: Set<Id>;
}

export const trainingOptions = (library: Library, { method, epsilon }: Settings) =>
  (epsilon
    ? { privacy: { epsilon }, ...(library.hasText && textOptions(library)) }
    : methodOptions(library, method)) as RecommenderOptions;

export const SIZES = [100_000, 300_000, 1_000_000, 3_000_000, 10_000_000];
/** Room for an item's id, title and some neighbours. */
const BYTES_PER_ITEM = 100;

/** A page needs a title to show, and an address to link to. */
export const publishOptions = ({ documents }: Library, maxBytes: number) => ({
  maxBytes,
  fields: ["title", "url"].filter((name) => documents.some(({ fields }) => fields?.[name])),
});

/** A model takes its changes in the order of the calls, so runs that overlap leave it right. */
async function holdPasted({ model, added }: Trained, pasted: FileDocument[]): Promise<void> {
  if (!model.readsContent) return;
  const gone = [...added].filter((id) => !pasted.some((item) => item.id === id));
  const fresh = pasted.filter(({ id }) => !added.has(id));
  for (const id of gone) added.delete(id);
  for (const { id } of fresh) added.add(id);
  await Promise.all([
    gone.length && model.removeItems(gone),
    fresh.length && model.addItems(fresh),
  ]);
}

export function recommendingOf(scope: Scope, catalogue: Catalogue, picking: Picking) {
  const { library } = scope;
  const { pasted } = catalogue;
  const settings = scope.kept<Settings>("recommender", { method: "auto" });
  const kind = scope.kept<Kind>("list", "for-you");
  const diversity = scope.kept("diversity", 0.2);
  const maxBytes = scope.kept(
    "published-size",
    SIZES.find((size) => size >= BYTES_PER_ITEM * library.items.length) ?? Math.max(...SIZES),
  );
  /** The model that the visitor asked to publish. */
  const toPublish = signal<Trained | undefined>(undefined);

  const trained = scope.result<Settings, Trained>({
    label: "Training the recommender",
    input: () => settings.value,
    restore: (input) => (settings.value = input),
    async work(settings, { signal, onProgress, hold }) {
      const options = { ...trainingOptions(library, settings), signal, onProgress };
      const model = settings.saved
        ? await loadModel(settings.saved.bytes, { kind: "recommender", signal })
        : await trainRecommender(dataOf(library).data, options);
      return { settings, model: hold(model), added: new Set() };
    },
  });
  const list = scope.result({
    label: "Recommending",
    isBrief: true,
    input: () =>
      trained.value && {
        trained: trained.value,
        picks: picking.picks.value,
        pasted: pasted.value,
        kind: kind.value,
        diversity: diversity.value,
      },
    async work(input, { signal }) {
      await holdPasted(input.trained, input.pasted);
      return { ...input, ...(await suggest(library, catalogue, input, signal)) };
    },
  });
  const published = scope.result({
    label: "Publishing",
    isOptional: true,
    input: () =>
      toPublish.value && toPublish.value === trained.value
        ? { trained: toPublish.value, pasted: pasted.value, maxBytes: maxBytes.value }
        : undefined,
    async work({ trained, pasted, maxBytes }, { signal, onProgress }) {
      await holdPasted(trained, pasted);
      const options = publishOptions(library, maxBytes);
      const bytes = await trained.model
        .publish({ ...options, signal, onProgress })
        .catch((error: ShelfwiseError) => {
          // The size is the only option that the visitor sets.
          throw error.code === "invalid-option"
            ? new Error("The items do not fit. Choose a larger size under “At most”.")
            : error;
        });
      const zipped = new Blob([bytes]).stream().pipeThrough(new CompressionStream("gzip"));
      return { options, bytes, zippedSize: (await new Response(zipped).blob()).size };
    },
  });
  return {
    settings,
    kind,
    diversity,
    maxBytes,
    trained,
    list,
    published,
    jobs: [trained, list, published],
    change: (part: Partial<Settings>) =>
      (settings.value = { ...settings.value, saved: undefined, ...part }),
    publish() {
      toPublish.value = trained.value;
      if (published.status.value !== "running") published.retry();
    },
  };
}
