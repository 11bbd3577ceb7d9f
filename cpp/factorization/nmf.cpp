#include "factorization/nmf.h"

#include <algorithm>
#include <cmath>

#include "factorization/truncated_svd.h"
#include "kernels/cholesky.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

constexpr std::uint64_t kStream = 0x4E3F;
/// Training ends when a sweep adds less than this share to the part of ‖x‖² that is explained.
constexpr double kTolerance = 2e-5;
/// Passes over a factor for each product with x, which costs more than a pass (Gillis and Glineur,
/// 2012).
constexpr int kTrainingPasses = 2;
constexpr int kInferencePasses = 30;
/// Rows solved side by side: two SIMD vectors.
constexpr int kBundle = 2 * kLanes;

/// Coordinate descent on ½·wᵀ·gram·w − wᵀ·target over w ≥ 0. Row k of `w` and of `target` holds
/// coordinate k of kBundle separate problems, so each lane is a problem of its own.
void descend(Matrix& w, const Matrix& target, const Matrix& gram) {
  const int size = gram.rows;
  for (int k = 0; k < size; ++k) {
    const float* g = gram.row(k).data();
    Float4 low = load(target.row(k).data());
    Float4 high = load(target.row(k).data() + kLanes);
    const float* other = w.values.data();
    for (int j = 0; j < size; ++j, other += kBundle) {
      low -= g[j] * load(other);
      high -= g[j] * load(other + kLanes);
    }
    float* own = w.row(k).data();
    const bool isUsed = g[k] > 1e-20F;
    store(own, isUsed ? max4(load(own) + low / g[k], splat(0)) : splat(0));
    store(own + kLanes, isUsed ? max4(load(own + kLanes) + high / g[k], splat(0)) : splat(0));
  }
}

/// Improves `factor` in x ≈ factor · fixedᵀ, where gram = fixedᵀ · fixed. Returns ⟨x, factor ·
/// fixedᵀ⟩.
Task<double> improve(Context& context, Matrix& factor, const SparseMatrix& x, const Matrix& fixed,
                     const Matrix& gram, int passes) {
  const int size = fixed.columns;
  Floats agreement(x.rows);
  const auto improveRows = [&](int begin, int end, int /*thread*/) {
    Matrix products = Rows(x).times(begin, end, fixed);
    Matrix w(size, kBundle);
    Matrix target(size, kBundle);
    for (int first = begin; first < end; first += kBundle) {
      const int count = std::min(kBundle, end - first);
      for (int i = 0; i < count; ++i) {
        for (int k = 0; k < size; ++k) {
          w(k, i) = factor(first + i, k);
          target(k, i) = products(first + i - begin, k);
        }
      }
      for (int pass = 0; pass < passes; ++pass) descend(w, target, gram);
      for (int i = 0; i < count; ++i) {
        for (int k = 0; k < size; ++k) factor(first + i, k) = w(k, i);
        agreement[first + i] = dot(factor.row(first + i), products.row(first + i - begin));
      }
    }
  };
  const double work = Rows(x).work(size) + (2.0 * passes * size + kScalarWork) * size;
  co_await context.forRanges(x.rows, work, improveRows, kBundle);
  double total = 0;
  for (const float value : agreement) total += value;
  co_return total;
}

/// The lengths of the positive and of the negative part of each column.
struct PartLengths {
  Floats positive;
  Floats negative;

  explicit PartLengths(const Matrix& matrix) : positive(matrix.columns), negative(matrix.columns) {
    for (int i = 0; i < matrix.rows; ++i) {
      for (int k = 0; k < matrix.columns; ++k) {
        const float value = matrix(i, k);
        (value > 0 ? positive : negative)[k] += value * value;
      }
    }
    for (float& length : positive) length = std::sqrt(length);
    for (float& length : negative) length = std::sqrt(length);
  }
};

/// Column k is the positive part of vectors' column k times scales[k]. What that leaves at zero
/// becomes `filler`, and components that the SVD did not supply are random.
Matrix nonNegativeStart(const Matrix& vectors, const Floats& scales, int components, float filler,
                        Random random) {
  Matrix start(vectors.rows, components);
  for (int i = 0; i < start.rows; ++i) {
    for (int k = 0; k < components; ++k) {
      const bool isSupplied = k < vectors.columns && scales[k] != 0;
      const float value = isSupplied ? vectors(i, k) * scales[k] : 2 * filler * random.uniform();
      start(i, k) = value > 0 ? value : filler;
    }
  }
  return start;
}

/// NNDSVDa: each singular pair gives the larger of its positive and its negative half.
Task<Factorization> startFromSvd(Context& context, const SparseMatrix& x, int components) {
  const TruncatedSvd svd = co_await truncatedSvd(context, x, std::min(components, kLargestRank));
  const PartLengths left(svd.documents);
  const PartLengths right(svd.terms);
  Floats leftScales(svd.values.size());
  Floats rightScales(svd.values.size());
  for (int k = 0; k < sizeOf(svd.values); ++k) {
    const bool isPositive =
        left.positive[k] * right.positive[k] >= left.negative[k] * right.negative[k];
    const float u = isPositive ? left.positive[k] : -left.negative[k];
    const float v = isPositive ? right.positive[k] : -right.negative[k];
    if (u * v == 0) continue;
    leftScales[k] = std::sqrt(u * v) / u;
    rightScales[k] = std::sqrt(u * v) / v;
  }
  const float mean = sum(x.values) / static_cast<float>(x.rows) / static_cast<float>(x.columns);
  const Random random = context.random(kStream);
  Factorization start;
  start.documents = nonNegativeStart(svd.documents, leftScales, components, mean, random.fork(0));
  start.terms = nonNegativeStart(svd.terms, rightScales, components, mean, random.fork(1));
  co_return std::move(start);
}

Task<Factorization> startFromTerms(Context& context, const SparseMatrix& x, const Matrix& terms) {
  Floats scales = PartLengths(terms).positive;
  for (float& scale : scales) scale = scale > 0 ? 1 / scale : 0;
  const float filler = 0.01F / std::sqrt(static_cast<float>(x.columns));
  Factorization start;
  start.terms = nonNegativeStart(terms, scales, terms.columns, filler, context.random(kStream));
  start.documents = co_await inferFactors(context, x, start.terms);
  co_return std::move(start);
}

/// Moves each component's scale from its terms to its documents.
void normalizeTerms(Factorization& factors) {
  const Floats lengths = PartLengths(factors.terms).positive;
  for (int i = 0; i < factors.terms.rows; ++i) {
    for (int k = 0; k < sizeOf(lengths); ++k) {
      factors.terms(i, k) = lengths[k] > 0 ? factors.terms(i, k) / lengths[k] : 0;
    }
  }
  for (int i = 0; i < factors.documents.rows; ++i) {
    for (int k = 0; k < sizeOf(lengths); ++k) factors.documents(i, k) *= lengths[k];
  }
}

}  // namespace

Task<Factorization> factorize(Context& context, const SparseMatrix& x, const NmfOptions& options) {
  double energy = 0;
  for (const float value : x.values) energy += value * value;
  Factorization factors;
  if (energy == 0) {
    factors.documents = Matrix(x.rows, options.components);
    factors.terms = Matrix(x.columns, options.components);
    co_return std::move(factors);
  }

  context.report("factorize", 0, options.iterations);
  if (options.start != nullptr) {
    factors = co_await startFromTerms(context, x, *options.start);
  } else {
    factors = co_await startFromSvd(context, x, options.components);
  }
  const SparseMatrix byTerm = transposed(x);
  Matrix termGram = co_await gramOfColumns(context, factors.terms);
  double explained = 0;
  while (factors.iterations < options.iterations) {
    co_await improve(context, factors.documents, x, factors.terms, termGram, kTrainingPasses);
    const Matrix documentGram = co_await gramOfColumns(context, factors.documents);
    const double agreement = co_await improve(context, factors.terms, byTerm, factors.documents,
                                              documentGram, kTrainingPasses);
    termGram = co_await gramOfColumns(context, factors.terms);

    // ‖x‖² − ‖x − WHᵀ‖² = 2⟨x, WHᵀ⟩ − ⟨WᵀW, HᵀH⟩
    const double before = explained;
    explained = 2 * agreement - dot(documentGram.values, termGram.values);
    factors.loss = static_cast<float>(std::max(1 - explained / energy, 0.0));
    context.report("factorize", ++factors.iterations, options.iterations, factors.loss);
    if (std::abs(explained - before) <= kTolerance * explained) break;
  }
  context.report("factorize", options.iterations, options.iterations, factors.loss);
  normalizeTerms(factors);
  co_return std::move(factors);
}

Task<Matrix> inferFactors(Context& context, const SparseMatrix& x, const Matrix& terms) {
  const Matrix gram = co_await gramOfColumns(context, terms);
  Matrix weights(x.rows, terms.columns);
  co_await improve(context, weights, x, terms, gram, kInferencePasses);
  co_return std::move(weights);
}

}  // namespace shelfwise
