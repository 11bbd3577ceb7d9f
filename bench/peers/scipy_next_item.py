"""The sparse next-item model of docs/next-item.md in SciPy. Times one fit on the refitted split."""

import json
import sys
import time

import numpy as np
from scipy import sparse

import data


def largest(matrix, count):
    matrix = matrix.tocsr()
    for row in np.flatnonzero(np.diff(matrix.indptr) > count):
        values = matrix.data[matrix.indptr[row] : matrix.indptr[row + 1]]
        values[np.argpartition(values, -count)[:-count]] = 0
    matrix.eliminate_zeros()
    return matrix


def fit(users, items):
    size = items.max() + 1
    pairs = [(d, users[d:] == users[:-d]) for d in range(1, 31)]
    sources = np.concatenate([items[:-d][same] for d, same in pairs])
    targets = np.concatenate([items[d:][same] for d, same in pairs])
    values = np.concatenate([np.full(same.sum(), d**-0.7, np.float32) for d, same in pairs])
    follows = sparse.csr_matrix((values, (sources, targets)), shape=(size, size))
    uses = np.maximum(np.bincount(items), 1).astype(np.float32)
    weights = largest(sparse.diags(uses**-0.5) @ (follows + 0.5 * follows.T) @ sparse.diags(uses**-0.2), 200)
    near = largest(weights.copy(), 50)
    shares = sparse.diags(1 / np.maximum(np.asarray(near.sum(1)).ravel(), 1e-9)) @ near
    return largest(weights + 2 * shares @ near, 200)


with data._open(sys.argv[1], "interactions.tsv.gz") as lines:
    rows = np.loadtxt(lines, skiprows=1, dtype=np.int32)
rows = rows[:-1][rows[:-1, 0] == rows[1:, 0]]
start = time.perf_counter()
fit(rows[:, 0], rows[:, 1])
print(json.dumps({"seconds": time.perf_counter() - start}))
