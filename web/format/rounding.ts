/** Values share a scale row by row, or in blocks of this many where there are no rows. */
const BLOCK = 64;
const LARGEST = 127;
const SMALLEST_SCALE = 2 ** -100;

export interface Rounded {
  codes: Int8Array;
  scales: Float32Array;
}

export const blockLength = (shape: ArrayLike<number>) =>
  shape.length === 2 ? Math.max(shape[1], 1) : BLOCK;

const float = new Float32Array(1);
const floatBits = new Uint32Array(float.buffer);

/** With 16 significant bits in the scale, code × scale is exact, so rounding twice changes nothing. */
function scaleFor(block: Float32Array): number {
  let largest = 0;
  for (const value of block) largest = Math.max(largest, Math.abs(value));
  float[0] = largest / LARGEST;
  floatBits[0] &= ~0xff;
  return float[0] < SMALLEST_SCALE ? 0 : float[0];
}

/** value ≈ code × scale. With `onlyIfExact`, gives nothing unless that loses nothing. */
export function roundToInt8(
  values: Float32Array,
  length: number,
  onlyIfExact: boolean,
): Rounded | undefined {
  const codes = new Int8Array(values.length);
  const scales = new Float32Array(Math.ceil(values.length / length));
  for (let block = 0; block < scales.length; block++) {
    const end = Math.min((block + 1) * length, values.length);
    const scale = (scales[block] = scaleFor(values.subarray(block * length, end)));
    for (let i = block * length; i < end; i++) {
      codes[i] = scale === 0 ? 0 : Math.round(values[i] / scale);
      if (onlyIfExact && codes[i] * scale !== values[i]) return undefined;
    }
  }
  return { codes, scales };
}

export function widenFromInt8({ codes, scales }: Rounded, length: number): Float32Array {
  const values = new Float32Array(codes.length);
  for (let block = 0; block < scales.length; block++) {
    const end = Math.min((block + 1) * length, codes.length);
    for (let i = block * length; i < end; i++) values[i] = codes[i] * scales[block];
  }
  return values;
}
