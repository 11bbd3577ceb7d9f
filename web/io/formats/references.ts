import { invalidFile } from "../problems.js";
import { isKeyColumn } from "../survey.js";
import { type FieldRecord, type Table, placeInText, tableOfRecords } from "../table.js";
import type { FileFormat } from "../types.js";

const TAGS = ["keywords", "keyword", "author_keywords", "keywords-plus", "mendeley-tags"];

/** A reference manager's entries. Their keys are ids only if every entry has one of its own. */
export function referencesTable(
  file: string,
  text: string,
  format: FileFormat,
  records: readonly FieldRecord[],
  firstLine: string,
): Table {
  if (records.length === 0) {
    throw invalidFile(file, `It has no entries. Each starts with a line such as "${firstLine}".`);
  }
  const table = tableOfRecords(records, { file, format, place: placeInText(file, text) });
  const id = isKeyColumn([table], "key") ? "key" : undefined;
  const layout = { id, title: "title", text: ["abstract"], tags: TAGS, url: "url", time: "year" };
  return { ...table, layout };
}
