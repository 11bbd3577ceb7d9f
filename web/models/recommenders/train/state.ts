// What a recommender holds, and its form in a model file.
import * as v from "valibot";
import { ShelfwiseError } from "../../../core/errors.js";
import { between } from "../../../core/options.js";
import type { Part, StoredPart } from "../../../format/parts.js";
import type { Handle } from "../../../wasm/module.js";
import type { Run } from "../../../wasm/run.js";
import { Catalogue } from "../base/catalogue.js";
import { type Scorer, saveScorer, scorerLoader } from "../base/scorer.js";
import { loadUsers, saveUsers } from "../base/user-log.js";
import { LOADERS } from "../registry.js";
import type { QueryContext } from "./queries.js";

export interface RecommenderState extends QueryContext {
  /** Answers ordered queries, where `auto` found that order helps. It knows the training items alone. */
  sequence?: Scorer;
  /** Trained on all of a log that is too small to hide its users. */
  exposesUsers?: boolean;
}

/** The C++ model for a kind of query. */
export function nativeFor(
  run: Run,
  { scorer, sequence }: RecommenderState,
  ordered: boolean,
): Handle {
  return ordered && sequence
    ? run.call("makeOrdered", sequence.native, scorer.native)
    : scorer.native;
}

/** Refuses to let a model leave that would give its users away. */
export function requireHiddenUsers({ exposesUsers }: RecommenderState): void {
  if (!exposesUsers) return;
  throw new ShelfwiseError(
    "unsupported",
    "The log was too small to hide its users, so this model would give their histories away. " +
      'Save it with { users: true } for a private copy, or train with an explicit "minUsers": 5 hides them, and 1 accepts the risk.',
  );
}

export function saveState(run: Run, state: RecommenderState, withUsers: boolean): Part {
  const { catalogue, scorer, sequence, users, usualWeight, exposesUsers } = state;
  if (!withUsers) requireHiddenUsers(state);
  if (withUsers && !users) {
    throw new ShelfwiseError(
      "unsupported",
      'This model holds no users, as a private, imported or loaded one may not, so it cannot save them. Leave out "users".',
    );
  }
  return {
    fields: {
      usualWeight,
      exposesUsers,
      sequenceItems: sequence && run.call("itemsOf", sequence.native),
    },
    parts: {
      catalogue: catalogue.toPart(),
      scorer: saveScorer(run, scorer, withUsers),
      sequence: sequence && saveScorer(run, sequence),
      users: withUsers && users ? saveUsers(users) : undefined,
    },
  };
}

const usualWeight = between(1e-30, 1e30);

export async function loadState(
  run: Run,
  part: StoredPart,
  version: number,
): Promise<RecommenderState> {
  const catalogue = Catalogue.load(part.part("catalogue"));
  const { sequenceItems, ...fields } =
    version === 1
      ? // Its linear models kept the usual weight, with 0 for none.
        {
          usualWeight: v.parse(v.fallback(usualWeight, 1), part.findTensor("weightUnit")?.[0]),
          sequenceItems: undefined,
        }
      : part.fields(
          v.object({
            usualWeight,
            exposesUsers: v.optional(v.boolean()),
            sequenceItems: v.optional(between(1, catalogue.size)),
          }),
        );
  const load = scorerLoader(run, LOADERS);
  return {
    ...fields,
    catalogue,
    scorer: await load(part.part("scorer"), catalogue.size),
    sequence:
      sequenceItems === undefined ? undefined : await load(part.part("sequence"), sequenceItems),
    users: part.has("users") ? loadUsers(part.part("users"), catalogue.size) : undefined,
  };
}
