#include "factorization/lanczos.h"

#include <algorithm>
#include <utility>

#include "kernels/gemm.h"
#include "kernels/vector.h"

namespace shelfwise {

Task<Eigenpairs> largestEigenpairs(Context& context, const Matrix& matrix, int count) {
  constexpr std::uint64_t kStream = 0x1A2C;
  const int size = matrix.rows;
  if (size == 0) co_return Eigenpairs{};
  count = std::min(count, size);
  const int steps = std::min(2 * count + 64, size);
  Matrix basis(steps, size);
  Matrix images(steps, size);
  Random random = context.random(kStream);
  for (int step = 0; step < steps; ++step) {
    const auto next = basis.row(step);
    if (step > 0) std::ranges::copy(images.row(step - 1), next.begin());
    normalize(next);
    // A trace of noise carries it on where the vectors so far span all that the matrix reaches.
    for (float& value : next) value += 1e-7F * (random.uniform() - 0.5F);
    for (int pass = 0; pass < 3; ++pass) {
      for (int i = 0; i < step; ++i) addScaled(next, -dot(next, basis.row(i)), basis.row(i));
      normalize(next);
    }
    const auto multiplyRows = [&](int begin, int end, int /*thread*/) {
      multiplyVector(images.row(step).subspan(begin, end - begin),
                     matrix.view().rowRange(begin, end), next);
    };
    co_await context.forRanges(size, 4.0 * size + 12.0 * step, multiplyRows);
  }

  Matrix projected(steps, steps);
  co_await multiply(context, projected, basis, transpose(images));
  Eigenpairs pairs = symmetricEigen(projected);
  co_await context.spend(40.0 * steps * steps * steps);
  Matrix vectors(size, count);
  co_await multiply(context, vectors, transpose(basis), pairs.vectors.view().columnRange(0, count));
  pairs.values.resize(count);
  co_return Eigenpairs{std::move(pairs.values), std::move(vectors)};
}

}  // namespace shelfwise
