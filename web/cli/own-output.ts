// Knows the command's own files by their content, so that it neither reads nor protects them as data.
import { open } from "node:fs/promises";

const START_BYTES = 4096;

const STARTS = [
  // CSV, by the header of each command's table.
  /^(id,title,cluster,label|topic,(label,)?share,coherence,words,tags|rank,item,score,note|page,related,title,url,score)(,\w+)*\r\n/,
  /^field,value\r\nbytes,/,
  /^method,(features,|NDCG@|F,F se,)[^\n]*\r\n/,
  // The tables of `compare`.
  /^\| method \| [^\n]* \| seconds \|\n/,
  /^\\begin\{table\}\n[^]*?^method & [^\n]* & seconds /m,
  // JSON, by its first keys and its indentation.
  /^\{\n {2}"topics": \[\n {4}\{\n[^]*?\n {6}"(share|coherence)": /,
  /^\{\n {2}"assignments": \[\n {4}-?\d/,
  /^\{\n {2}"kind": "\w+",\n {2}"bytes": \d/,
  /^\{\n[^]*?^ {2}"results": \[\n {4}\{\n {6}"method": /m,
  /^\[\n {2}\{\n {4}"item": [^\n]*,\n {4}"score": /,
  /^\{\n {2}"[^\n]*": \{\n {4}"title": [^\n]*\n( {4}"url": [^\n]*\n)? {4}"related": \[/,
  // A model: its header's length, and then the header.
  /^[^]{4}\0{4}\{"[^]*shelfwise/,
  /^SHELFPUB[^]\0{3}/,
];

export async function isOwnOutput(path: string): Promise<boolean> {
  const file = await open(path).catch(() => undefined);
  if (!file) return false;
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(START_BYTES), 0, START_BYTES, 0);
    const start = buffer.toString("latin1", 0, bytesRead);
    return STARTS.some((pattern) => pattern.test(start));
  } finally {
    await file.close();
  }
}
