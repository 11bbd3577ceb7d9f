import type { MergeTree } from "../../contract/clustering.js";
import type { Merges } from "../../wasm/bindings.js";

/** Turns merges of distinct points into a tree over all documents, where copies merge at height 0. */
export function buildTree(
  { first, second, heights }: Merges,
  { pointOf, firstDocuments }: { pointOf: Int32Array; firstDocuments: Int32Array },
): MergeTree {
  const steps: [a: number, b: number, height: number][] = [];
  pointOf.forEach((point, document) => {
    const original = firstDocuments[point];
    if (point >= 0 && original !== document) steps.push([original, document, 0]);
  });
  heights.forEach((height, i) =>
    steps.push([firstDocuments[first[i]], firstDocuments[second[i]], Math.max(height, 0)]),
  );
  steps.sort((a, b) => a[2] - b[2]);

  const leaves = pointOf.length;
  const [left, right, sizes] = [0, 1, 2].map(() => new Int32Array(steps.length));
  const parents = Int32Array.from({ length: leaves + steps.length }, (_, node) => node);
  const rootOf = (node: number) => {
    while (parents[node] !== node) node = parents[node] = parents[parents[node]];
    return node;
  };
  const sizeOf = (node: number) => (node < leaves ? 1 : sizes[node - leaves]);
  steps.forEach((step, merge) => {
    const [a, b] = [rootOf(step[0]), rootOf(step[1])];
    [left[merge], right[merge]] = [Math.min(a, b), Math.max(a, b)];
    sizes[merge] = sizeOf(a) + sizeOf(b);
    parents[a] = parents[b] = leaves + merge;
  });
  return { leaves, left, right, heights: Float32Array.from(steps, (step) => step[2]), sizes };
}
