#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "factorization/nmf.h"
#include "factorization/truncated_svd.h"
#include "kernels/symmetric_eigen.h"
#include "kernels/vector.h"
#include "tests/support/matrices.h"

namespace shelfwise::testing {
namespace {

Matrix rebuilt(const Matrix& documents, const Matrix& terms) {
  return plainProduct(documents, transposed(terms));
}

TEST_CASE("the truncated SVD finds the leading eigenvalues of the Gram matrix") {
  Random random(1);
  for (const int rows : {60, 300}) {
    const SparseMatrix sparse = plantedGroups(rows, 120, 5, 0.7F, 0.02F, random);
    const Matrix dense = toDense(sparse);
    const Eigenpairs exact = symmetricEigen(plainProduct(transposed(dense), dense));
    for (const Rows x : {Rows(sparse), Rows(dense)}) {
      Context context;
      const TruncatedSvd svd = truncatedSvd(context, x, 5).finish();
      for (int j = 0; j < 5; ++j) {
        CHECK(svd.values[j] == doctest::Approx(std::sqrt(exact.values[j])).epsilon(1e-3));
      }
      CHECK(largestDifference(svd.documents.values, plainProduct(dense, svd.terms).values) < 1e-4);
    }
  }
}

TEST_CASE("the truncated SVD of a matrix of low rank is exact, with zeros past the rank") {
  Random random(2);
  const Matrix x = plainProduct(randomMatrix(40, 3, random), randomMatrix(3, 25, random));
  Context context;
  const TruncatedSvd svd = truncatedSvd(context, x, 100).finish();
  CHECK(sizeOf(svd.values) == 25);
  CHECK(svd.values[2] > 1);
  CHECK(svd.values[3] == 0);
  CHECK(largestDifference(rebuilt(svd.documents, svd.terms).values, x.values) < 1e-3);
}

TEST_CASE("NMF rebuilds a product of non-negative factors") {
  Random random(3);
  const Matrix x = rebuilt(toDense(randomSparse(70, 4, 0.4F, random, 3)),
                           toDense(randomSparse(45, 4, 0.3F, random, 3)));
  Context context;
  const Factorization factors = factorize(context, toSparse(x), {4, 500}).finish();
  CHECK(std::ranges::min(factors.documents.values) >= 0);
  CHECK(std::ranges::min(factors.terms.values) >= 0);
  CHECK(norm(transposed(factors.terms).row(3)) == doctest::Approx(1));
  Matrix error = rebuilt(factors.documents, factors.terms);
  addScaled(error.values, -1, x.values);
  CHECK(norm(error.values) < 0.02 * norm(x.values));
}

TEST_CASE("NMF reports its true loss, and gives the same bits on any number of threads") {
  Random random(4);
  const SparseMatrix x = plantedGroups(900, 200, 6, 0.3F, 0.03F, random);
  Context one(1, 1);
  Context three(1, 3);
  const Factorization factors = factorize(one, x, {6, 20}).finish();
  CHECK(factorize(three, x, {6, 20}).finish().documents == factors.documents);
  Matrix error = rebuilt(factors.documents, factors.terms);
  addScaled(error.values, -1, toDense(x).values);
  CHECK(factors.loss ==
        doctest::Approx(dot(error.values, error.values) / sum(x.values)).epsilon(1e-3));
}

TEST_CASE("inferred factors are optimal, whatever else is in the batch") {
  Random random(5);
  const Matrix terms = toDense(randomSparse(50, 5, 0.3F, random, 2));
  const SparseMatrix x = randomSparse(21, 50, 0.1F, random, 3);
  Context context;
  const Matrix weights = inferFactors(context, x, terms).finish();
  Matrix error = rebuilt(weights, terms);
  addScaled(error.values, -1, toDense(x).values);
  const Matrix gradient = plainProduct(error, terms);
  for (int at = 0; at < sizeOf(weights.values); ++at) {
    CHECK(gradient.values[at] > -1e-3);
    CHECK(weights.values[at] * gradient.values[at] < 1e-3);
  }
  const Ints one = {13};
  CHECK(inferFactors(context, selectRows(x, one), terms).finish() == selectRows(weights, one));
}

TEST_CASE("NMF stays finite with more components than the data has use for") {
  for (const float fill : {0.0F, 1.0F}) {
    Context context;
    const Factorization factors =
        factorize(context, toSparse(Matrix(3, 2, fill)), {7, 50}).finish();
    CHECK(allFinite(factors.documents.values));
    CHECK(allFinite(factors.terms.values));
    CHECK(factors.loss < 1e-4);
  }
}

}  // namespace
}  // namespace shelfwise::testing
