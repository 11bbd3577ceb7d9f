/** Row-major. */
export interface Matrix {
  rows: number;
  columns: number;
  values: Float32Array;
}

/** Compressed sparse rows. Indices rise strictly within each row. */
export interface SparseMatrix extends Matrix {
  offsets: Int32Array;
  indices: Int32Array;
}

export interface Tensor {
  shape: ArrayLike<number>;
  data: Float32Array | Int32Array;
  /** Whether saving at int8 may round it. */
  mayRound?: boolean;
}

export type Tensors = Record<string, Tensor>;

/** What C++ reads as a vector of ints or floats. */
export type Numbers = ArrayLike<number>;
