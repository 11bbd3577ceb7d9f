import { constants, deflateRawSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { LIMITS } from "../core/limits.js";
import { file, zip } from "./fixtures/files.js";
import { readDocuments, readInteractions } from "./index.js";

const LOG = "user,item\n1,2\n";
const ROWS = [{ user: "1", item: "2" }];

/** The bytes of a zip of one file, with `change` applied to its entry in the directory. */
async function alteredZip(content, change) {
  const bytes = Buffer.from(await zip({ "log.csv": content }).arrayBuffer());
  change(bytes.subarray(bytes.lastIndexOf("PK\x01\x02")), bytes);
  return file("archive.zip", bytes);
}

test("gzip and zip are known by their bytes, and may nest", async () => {
  expect(await readInteractions(new Blob([gzipSync(LOG)]))).toEqual(ROWS);
  const archive = zip({ "data/log.csv.gz": gzipSync(LOG), "__MACOSX/data/._log.csv": "\0" });
  expect(await readInteractions(archive)).toEqual(ROWS);
  const deep = gzipSync(gzipSync(gzipSync(gzipSync(LOG))));
  await expect(readInteractions(file("a.gz", deep))).rejects.toThrow(/inside too many/);
});

test("a damaged archive is refused", async () => {
  const whole = new Uint8Array(await zip({ "log.csv": LOG }).arrayBuffer());
  for (const input of [
    file("a.csv.gz", gzipSync(LOG).subarray(0, -6)),
    file("a.zip", whole.subarray(0, -30)),
    await alteredZip(LOG, (entry, bytes) => [entry[16]++, bytes[14]++]),
  ]) {
    await expect(readInteractions(input)).rejects.toThrow(/damaged or cut short/);
  }
});

test("a spreadsheet is refused by name", async () => {
  const workbook = zip({ "[Content_Types].xml": "<x/>", "xl/workbook.xml": "<x/>" });
  await expect(readDocuments(workbook)).rejects.toThrow(/Save it as CSV/);
});

test("a file past the limit is refused unread", async () => {
  const huge = file("log.csv", LOG);
  Object.defineProperty(huge, "size", { value: LIMITS.fileBytes + 1 });
  huge.arrayBuffer = () => expect.unreachable();
  await expect(readInteractions(huge)).rejects.toMatchObject({ code: "too-large" });
});

test("a gzip bomb is refused from its start, whatever size it states", async () => {
  const block = deflateRawSync(Buffer.alloc(10_000_000), { finishFlush: constants.Z_FULL_FLUSH });
  // Reading on past the tenth block would give "damaged".
  const blocks = [...Array(10).fill(block), Buffer.alloc(block.length * 500, 0xff)];
  const bomb = Buffer.concat([gzipSync("").subarray(0, 10), ...blocks]);
  await expect(readDocuments(file("a.gz", bomb))).rejects.toMatchObject({ code: "too-large" });
});

test("a zip bomb is refused by its stated size, or as soon as it passes it", async () => {
  const stating = (size) =>
    alteredZip(LOG.repeat(10_000), (entry, bytes) => {
      entry.writeUInt32LE(size, 24);
      bytes.writeUInt32LE(size, 22);
    });
  await expect(readInteractions(await stating(4e9))).rejects.toMatchObject({ code: "too-large" });
  await expect(readInteractions(await stating(LOG.length))).rejects.toThrow(/damaged/);
});
