/**
 * Reads users' files into the rows that the trainers take.
 *
 * @module shelfwise/io
 */
export { toCsv } from "./csv-writer.js";
export { previewFiles, readDocuments, readInteractions } from "./readers.js";
/** @internal */
export { readAll } from "./readers.js";
export { readSparkModel } from "./spark.js";
export type {
  Columns,
  FileDocument,
  FileFacts,
  FileFormat,
  FileInput,
  FilePreview,
  ItemFactors,
  LeftOut,
  PickedColumns,
  ReadOptions,
  TablePreview,
} from "./types.js";
