/**
 * An array argument that is checked, copied and posted a chunk at a time, so that a large one never
 * blocks the page. The worker receives the chunks joined.
 */
export class Upload<Row> {
  constructor(readonly chunks: Iterable<Row[]>) {}
}

/** Roughly how many strings or numbers can be checked and cloned in a few milliseconds. */
export const CHUNK_COST = 20_000;

/** Uploads `copy` of each row. `costOf` counts a copied row's strings and numbers. */
export function uploadRows<Row>(
  rows: readonly unknown[],
  copy: (row: unknown, index: number) => Row,
  costOf: (row: Row) => number,
): Upload<Row> {
  function* chunks() {
    for (let index = 0; index < rows.length;) {
      const chunk: Row[] = [];
      for (let cost = 0; cost < CHUNK_COST && index < rows.length; index++) {
        const row = copy(rows[index], index);
        chunk.push(row);
        cost += costOf(row);
      }
      yield chunk;
    }
  }
  return new Upload(chunks());
}
