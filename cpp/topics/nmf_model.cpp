#include "topics/nmf_model.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "factorization/nmf.h"
#include "kernels/tf_idf.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

/// NMF has no prior. This one only gives an empty document an even mixture.
constexpr float kTrace = 1e-9F;

bool allWithin(const Floats& values, float most) {
  return std::ranges::all_of(values, [=](float x) { return x >= 0 && x <= most; });
}

}  // namespace

NmfModel::NmfModel(Floats idf, int split, SparseMatrix terms, Floats sizes)
    : idf_(std::move(idf)), split_(split), terms_(std::move(terms)), sizes_(std::move(sizes)) {}

NmfModel NmfModel::load(const Tensors& tensors) {
  Floats idf = tensors.floats("idf");
  Floats sizes = tensors.floats("sizes");
  SparseMatrix terms = tensors.sparse("terms", sizeOf(idf), sizeOf(sizes));
  requireIntact(
      !sizes.empty() && allWithin(idf, 100) && allWithin(sizes, 1e9F) && allWithin(terms.values, 2),
      "non-negative factors");
  const int split = tensors.whole("split", -1, sizeOf(idf));
  return {std::move(idf), split, std::move(terms), std::move(sizes)};
}

Tensors NmfModel::tensors() const {
  Tensors tensors;
  tensors.put("idf", idf_);
  tensors.put("split", split_);
  tensors.put("terms", terms_);
  tensors.put("sizes", sizes_);
  return tensors;
}

SparseMatrix NmfModel::topicTerms() const {
  SparseMatrix result = transposed(terms_);
  for (int k = 0; k < topics(); ++k) scale(result.rowValues(k), sizes_[k]);
  return result;
}

Floats NmfModel::prior() const { return Floats(topics(), kTrace); }

Task<SparseMatrix> NmfModel::loads(Context& context, const Bags& documents) const {
  const SparseMatrix weights = tfIdf(documents.counts, idf_, split_);
  const Matrix terms = toDense(terms_);
  const Matrix factors = co_await inferFactors(context, weights, terms);
  co_return toSparse(factors);
}

}  // namespace shelfwise
