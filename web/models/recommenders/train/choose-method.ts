import * as v from "valibot";
import { ShelfwiseError } from "../../../core/errors.js";
import { LIMITS } from "../../../core/limits.js";
import { between, oneOf, optionsOf, parseOptions, whole } from "../../../core/options.js";
import { textOptions } from "../../text/index.js";
import type { Method, Reads } from "../base/method.js";
import { METHODS, METHOD_NAMES } from "../registry.js";

/** The options of every method, beside `method` itself. */
export const commonOptions = {
  maxBytes: v.optional(whole(1, LIMITS.modelBytes)),
  minUsers: v.optional(whole(1, LIMITS.users)),
  minRating: v.optional(between(-Number.MAX_VALUE, Number.MAX_VALUE)),
  halfLife: v.optional(
    v.union([between(Number.MIN_VALUE, Infinity), v.literal(false)], "a time above 0, or false"),
  ),
};

const NEEDS: Record<Reads, string> = {
  interactions: "interactions",
  items: "items with text, tokens, tags or vectors",
  both: "both interactions and items with text, tokens or tags",
};

function rowFor(name: string, given: Reads): Method {
  const rows = METHODS.filter((row) => row.name === name);
  const row =
    rows.find(({ reads }) => reads === given) ??
    // Popularity is also defined without a log: it is then the catalogue's order.
    (given === "both" || name === "popularity" ? rows[0] : undefined);
  if (row) return row;
  throw new ShelfwiseError(
    "invalid-input",
    `The method "${name}" needs ${NEEDS[rows[0].reads]}. Give them, or leave out "method".`,
  );
}

/** The registry's row for the options and the kind of data, and the options as that row reads them. */
export function chooseMethod(options: unknown, given: Reads) {
  const method = v.optional(oneOf<string[]>(METHOD_NAMES), "auto");
  const name = parseOptions(v.object({ method }), options, "trainRecommender").method;
  const row = rowFor(name, given);
  // A caller cannot always know that the items have no text, so "auto" takes the option regardless.
  const unread: object = name === "auto" && given === "interactions" ? { text: textOptions } : {};
  const schema = optionsOf({ method, ...commonOptions, ...unread, ...row.options });
  const {
    method: _,
    maxBytes,
    minUsers,
    minRating,
    halfLife,
    ...own
  } = parseOptions(schema, options, `"${name}"`);
  return { row, own, shared: { maxBytes, minUsers, minRating, halfLife } };
}
