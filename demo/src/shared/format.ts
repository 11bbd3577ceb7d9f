import type { WeightedTerm } from "shelfwise";
import type { Library } from "../state/library.js";

const languageNames = new Intl.DisplayNames("en", { type: "language" });

export const numeral = (number: number) => number.toLocaleString("en");
export const percent = (share: number) => `${Math.round(100 * share)}%`;
export const counted = (count: number, noun: string) =>
  `${numeral(count)} ${noun}${count === 1 ? "" : "s"}`;
export const listed = (names: string[]) => new Intl.ListFormat("en-GB").format(names);
export const termsIn = (terms: WeightedTerm[]) => terms.map(({ term }) => term).join(", ");

export const languagesIn = (codes: string[]) =>
  listed(
    codes.map((code) => (code === "und" ? "another language" : (languageNames.of(code) ?? code))),
  );

export function sizeOf({ documents, items, interactions, languages }: Library): string {
  const what = documents.length
    ? counted(documents.length, "document")
    : counted(items.length, "item");
  const language = languages.length > 0 ? ` in ${languagesIn(languages)}` : "";
  const log =
    interactions.length > 0 ? `, and a log of ${counted(interactions.length, "row")}` : "";
  return `${what}${language}${log}.`;
}
