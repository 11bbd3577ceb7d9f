// From a trained recommender to the file that shelfwise/rank opens.
import * as v from "valibot";
import { ShelfwiseError, describe } from "../../../core/errors.js";
import { IdTable } from "../../../core/ids.js";
import { optionsOf, parseOptions, whole } from "../../../core/options.js";
import { PRIOR_STEPS, type PublishedCatalogue } from "../../../format/published-layout.js";
import { leastBytes, packCatalogue, writePublished } from "../../../format/published-writer.js";
import type { Run } from "../../../wasm/run.js";
import { REMOVED } from "../base/catalogue.js";
import type { RecommenderReport } from "../registry.js";
import { type RecommenderState, nativeFor, requireHiddenUsers } from "./state.js";

const USUAL_BYTES = 1_000_000;
const MOST_BYTES = 200_000_000;
/** The cut-off of a model whose file does not state one. */
const USUAL_MIN_USERS = 5;
/** The dense matrix that the low rank is fitted to, and for each item its rows and sixteen scores on each thread. */
const FIT_BYTES = 25e6;
const BYTES_PER_ITEM = 400;

const publishOptions = optionsOf({
  maxBytes: v.optional(whole(1, MOST_BYTES), USUAL_BYTES),
  fields: v.optional(v.array(v.string("a field's name"), "a list of fields' names"), []),
});

/** An id that only a few users' rows brought in may be a private address or a search, so it stays behind. */
function publicItems({ catalogue, scorer }: RecommenderState, report: RecommenderReport): number[] {
  const { items, itemsWithoutDocuments, emptyDocuments, imported, options } = report;
  const minUsers = options.minUsers ?? USUAL_MIN_USERS;
  // Release 1's reports do not say how many items were listed.
  const hadItems = scorer.content || imported || itemsWithoutDocuments + emptyDocuments > 0;
  const listed = report.listedItems ?? (hadItems ? items - itemsWithoutDocuments : 0);
  const isNamedByOwner = (item: number) =>
    item < listed ||
    item >= items ||
    catalogue.fieldsOf(item) !== undefined ||
    catalogue.groupOf(item) !== undefined;
  return Array.from(catalogue.users.keys()).filter((item) => {
    const users = catalogue.users[item];
    return (
      users !== REMOVED &&
      (report.privacy !== undefined || users >= minUsers || isNamedByOwner(item))
    );
  });
}

function catalogueOf(
  { catalogue, scorer, usualWeight }: RecommenderState,
  report: RecommenderReport,
  items: number[],
  names: string[],
): PublishedCatalogue {
  const unknown = names.find((name) => !catalogue.fieldNames.has(name));
  if (unknown !== undefined) {
    throw new ShelfwiseError(
      "invalid-option",
      `"fields" names ${describe(unknown)}, which no item has. The fields are: ${[...catalogue.fieldNames].join(", ") || "none"}.`,
    );
  }
  const groups = new IdTable();
  const { prior } = catalogue;
  return {
    method: report.method,
    privacy: report.privacy,
    usualWeight,
    readsContent: scorer.content !== undefined,
    ids: items.map((item) => catalogue.table.ids[item]),
    prior: items.map((item) => Math.round(PRIOR_STEPS * Math.sqrt(prior[item]))),
    groups: items.map((item) => {
      const group = catalogue.groupOf(item);
      return group === undefined ? 0 : 1 + groups.add(group);
    }),
    fields: items.map((item) => {
      const own = Object.entries(catalogue.fieldsOf(item) ?? {});
      const named = own.filter(([name]) => names.includes(name));
      return named.length > 0 ? Object.fromEntries(named) : 0;
    }),
  };
}

export async function publish(
  run: Run,
  state: RecommenderState,
  report: RecommenderReport,
  options: unknown,
): Promise<Uint8Array<ArrayBuffer>> {
  const { maxBytes, fields } = parseOptions(publishOptions, options, "publish");
  requireHiddenUsers(state);
  const items = publicItems(state, report);
  const catalogue = packCatalogue(catalogueOf(state, report, items, fields));
  const least = leastBytes(catalogue);
  if (maxBytes < least) {
    const what = fields.length > 0 ? "ids and fields" : "ids";
    throw new ShelfwiseError(
      "invalid-option",
      `"maxBytes" is ${maxBytes}, and the ${what} of ${items.length} items need at least ${least}. Allow about ${least + 40 * items.length}, so that their neighbours fit too.`,
    );
  }
  const room = maxBytes - least;
  run.reserve(
    Math.min(FIT_BYTES, 5 * items.length ** 2) +
      BYTES_PER_ITEM * items.length +
      10 * Math.min(room, 1000 * items.length),
    "Publishing this model",
    'Lower "maxBytes", or dispose of other models first.',
  );
  const { scorer, sequence } = state;
  const form = await run.task("publish", scorer.native, nativeFor(run, state, true), {
    items,
    users: items.map((item) => state.catalogue.users[item]),
    maxBytes: room,
    hasLog:
      report.interactions > 0 || report.imported !== undefined || report.privacy !== undefined,
    hasOrder: sequence !== undefined || report.method === "next-item",
    hasTwoModels: sequence !== undefined,
  });
  const file = writePublished(catalogue, form);
  if (room < 10 * items.length && items.length > 100) {
    run.warn(
      "tight-file",
      `"maxBytes" leaves room for few neighbours of the ${items.length} items, so published lists will lean on popularity. Allow about ${least + 40 * items.length}.`,
    );
  }
  return file;
}
