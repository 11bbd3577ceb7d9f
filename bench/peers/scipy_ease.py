"""scipy_ease.py LAMBDA. EASE from a sparse matrix to its weights, by Cholesky in single precision."""

import json
import sys
import time

import data
import numpy as np
from scipy.linalg import lapack

training, histories, targets = data.movielens()
start = time.process_time()
# At this density a dense product, which NumPy does as a symmetric update, beats a sparse one.
x = training.toarray()
gram = x.T @ x
gram[np.diag_indices_from(gram)] += float(sys.argv[1])

inverting = time.process_time()
factor, failed = lapack.spotrf(gram.T, overwrite_a=True)
upper, singular = lapack.spotri(factor, overwrite_c=True)
inverse_seconds = time.process_time() - inverting
assert not failed and not singular

weights = (upper + upper.T) / -np.diag(upper)
np.fill_diagonal(weights, 0)
seconds = time.process_time() - start
quality = data.ndcg_at_100(histories @ weights, histories, targets)
print(json.dumps({"seconds": seconds, "inverseSeconds": inverse_seconds, "quality": quality}))
