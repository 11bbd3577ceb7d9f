#include "recommenders/content/spaces.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "factorization/truncated_svd.h"
#include "kernels/top_k.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

/// Enough for a language to outweigh a template of two words. With more, a size would outweigh a
/// product.
constexpr float kNameWeight = 1.45F;

constexpr int kMostTopics = 8;
/// Not all of it, or an item that is just like the prior would be left with rounding errors.
constexpr float kRemovedShare = 0.9F;

// These keep the latent space's fit within one step, at any size.
constexpr int kMostDirections = 40;
constexpr int kSampleItems = 1200;
constexpr int kSampleTerms = 100;

/// The mean is taken as if there were this many more items at the origin, or two items alone would
/// always be opposites.
constexpr float kMeanShrinkage = 1;

float weightOf(double items, double documents, double uses, bool refined) {
  const double idf = 1 + std::log((1 + items) / (1 + documents));
  if (!refined) return static_cast<float>(idf);
  const double burstiness = std::pow((uses + 1) / (documents + 1), 0.3);
  return static_cast<float>(idf * documents / (documents + 0.5) * burstiness);
}

/// 1 + log count. Nearly all counts are small, and a logarithm is slow.
float damped(float count) {
  static constexpr std::array kSmall = {1.0F,       1.0F,       1.6931472F, 2.0986123F,
                                        2.3862944F, 2.6094379F, 2.7917595F, 2.9459101F};
  return count < kSmall.size() ? kSmall[static_cast<int>(count)] : 1 + std::log(count);
}

/// The mean of the rows that are not zero.
Floats shrunkMean(const Matrix& rows) {
  Floats mean(rows.columns);
  float count = kMeanShrinkage;
  for (int row = 0; row < rows.rows; ++row) {
    addScaled(mean, 1, rows.row(row));
    count += norm(rows.row(row)) > 0 ? 1 : 0;
  }
  scale(mean, 1 / count);
  return mean;
}

}  // namespace

SparseVector largestEntries(SparseRow row, int count) {
  SparseVector result;
  result.indices = row.size() > count ? topK(row.values, count) : sequence(row.size());
  std::ranges::sort(result.indices);
  for (int& index : result.indices) {
    result.values.push_back(row.values[index]);
    index = row.indices[index];
  }
  return result;
}

Task<TermSpace> TermSpace::of(Context& context, const SparseMatrix& counts, bool refined,
                              const Ints& names) {
  TermSpace space;
  Floats uses(counts.columns);
  for (int item = 0; item < counts.rows; ++item) {
    addScaled(uses, 1, counts.row(item));
    space.documents_ += counts.row(item).empty() ? 0 : 1;
  }
  const Ints documents = columnCounts(counts);
  space.rarestWeight_ = weightOf(space.documents_, 1, 1, refined);
  for (int term = 0; term < counts.columns; ++term) {
    space.weights_.push_back(
        uses[term] == 1 ? space.rarestWeight_
                        : weightOf(space.documents_, documents[term], uses[term], refined));
  }
  for (const int term : names) space.weights_.at(term) *= kNameWeight;

  SparseMatrix rows = counts;
  space.lengths_.resize(rows.rows);
  const auto weighRange = [&](int begin, int end, int /*thread*/) {
    for (int item = begin; item < end; ++item) {
      space.lengths_[item] = space.weigh(counts.row(item), 0, rows.rowValues(item));
    }
  };
  co_await context.forRanges(rows.rows, 4 * kScalarWork * rows.entries() / (rows.rows + 1),
                             weighRange);
  space.byTerm_ = transposed(rows);
  co_await context.spend(4 * kScalarWork * rows.entries());
  for (int term = 0; term < counts.columns; ++term) {
    space.total_.push_back(sum(space.postings(term).values));
  }
  space.usualProduct_ =
      dot(space.total_, space.total_) / static_cast<float>(std::max(space.documents_, 1));
  co_return space;
}

float TermSpace::weigh(SparseRow counts, int unknown, std::span<float> values) const {
  for (int at = 0; at < counts.size(); ++at) {
    const float count = counts.values[at];
    values[at] = damped(count) * weights_[counts.indices[at]];
  }
  const float length =
      std::sqrt(dot(values, values) + static_cast<float>(unknown) * rarestWeight_ * rarestWeight_);
  if (length > 0) scale(values, 1 / length);
  return length;
}

SparseVector TermSpace::place(SparseRow counts, int unknown) const {
  SparseVector vector{{counts.indices.begin(), counts.indices.end()}, Floats(counts.size())};
  weigh(counts, unknown, vector.values);
  return vector;
}

void TermSpace::addProducts(SparseRow vector, float factor, std::span<float> products) const {
  for (int at = 0; at < vector.size(); ++at) {
    addScaled(products, factor * vector.values[at], postings(vector.indices[at]));
  }
}

float TermSpace::hubness(SparseRow vector) const {
  return std::max(dot(vector, total_) - usualProduct_, 0.0F) / static_cast<float>(documents_ + 1);
}

TopicSpace::TopicSpace(const Mixtures& mixtures) : usual_(mixtures.prior) {
  for (float& value : usual_) value = std::sqrt(value);
  normalize(usual_);
  SparseMatrix rows(mixtures.loads.columns);
  for (int item = 0; item < mixtures.loads.rows; ++item) {
    const Point point = place(mixtures.loads.row(item));
    rows.appendRow(point.roots);
    common_.push_back(point.common);
  }
  byTopic_ = transposed(rows);
}

TopicSpace::Point TopicSpace::place(SparseRow loads) const {
  if (loads.empty()) return {};
  // The prior is left out: it would make all short items alike.
  SparseVector roots = largestEntries(loads, kMostTopics);
  for (float& value : roots.values) value = std::sqrt(value);
  // (a − s·(a·u)u) · (b − s·(b·u)u) = a·b − s·(2 − s)·(a·u)(b·u)
  const float common = std::sqrt(kRemovedShare * (2 - kRemovedShare)) * dot(roots, usual_);
  const float inverse = 1 / std::sqrt(dot(roots.values, roots.values) - common * common);
  scale(roots.values, inverse);
  return {std::move(roots), common * inverse};
}

void TopicSpace::cosines(const Point& point, std::span<float> result) const {
  for (int item = 0; item < sizeOf(common_); ++item) result[item] = -point.common * common_[item];
  for (int at = 0; at < sizeOf(point.roots.indices); ++at) {
    addScaled(result, point.roots.values[at], byTopic_.row(point.roots.indices[at]));
  }
}

Floats TopicSpace::direction(SparseRow loads) const {
  const SparseVector roots = place(loads).roots;
  Floats result(usual_.size());
  addScaled(result, 1, roots);
  addScaled(result, -kRemovedShare * dot(roots, usual_), usual_);
  return result;
}

Task<LatentSpace> LatentSpace::of(Context& context, const SparseMatrix& counts,
                                  const TermSpace& terms) {
  Ints filled = sequence(counts.rows);
  std::erase_if(filled, [&](int item) { return counts.row(item).empty(); });
  const int size = std::min(sizeOf(filled), kSampleItems);
  SparseMatrix sample(counts.columns);
  for (std::int64_t at = 0; at < size; ++at) {
    const int item = filled[at * sizeOf(filled) / size];
    sample.appendRow(largestEntries(terms.place(counts.row(item)), kSampleTerms));
  }
  const Ints uses = columnCounts(sample);
  Ints shared = sequence(counts.columns);
  std::erase_if(shared, [&](int term) { return uses[term] < 2; });
  sample = selectColumns(sample, shared);

  LatentSpace space;
  space.rowOfTerm_.assign(counts.columns, -1);
  for (int row = 0; row < sizeOf(shared); ++row) space.rowOfTerm_[shared[row]] = row;
  const int rank = std::min(static_cast<int>(std::sqrt(sizeOf(filled))), kMostDirections);
  // The caller's seed is not at hand when a model is loaded or changed.
  Context own(1, context.threads());
  space.basis_ = truncatedSvd(own, sample, rank).finish().terms;
  co_await context.spend(10.0 * rank * (sample.entries() + rank * sample.columns));

  space.points_ = Matrix(counts.rows, space.basis_.columns);
  const auto projectRange = [&](int begin, int end, int /*thread*/) {
    for (int item = begin; item < end; ++item) {
      space.project(terms.place(counts.row(item)), space.points_.row(item));
    }
  };
  const double work = (2.0 * rank + 4 * kScalarWork) * counts.entries() / (counts.rows + 1);
  co_await context.forRanges(counts.rows, work, projectRange);
  space.mean_ = shrunkMean(space.points_);
  for (int item = 0; item < counts.rows; ++item) space.centre(space.points_.row(item));
  co_return space;
}

void LatentSpace::project(SparseRow terms, std::span<float> point) const {
  for (int at = 0; at < terms.size() && !point.empty(); ++at) {
    const int row = rowOfTerm_[terms.indices[at]];
    if (row >= 0) addScaled(point, terms.values[at], basis_.row(row));
  }
  // What is left of an item that lies outside the space is rounding error.
  if (normalize(point) < 1e-3F) std::ranges::fill(point, 0.0F);
}

void LatentSpace::centre(std::span<float> point) const {
  if (norm(point) == 0) return;
  addScaled(point, -1, mean_);
  normalize(point);
}

void LatentSpace::place(SparseRow terms, std::span<float> point) const {
  project(terms, point);
  centre(point);
}

VectorSpace::VectorSpace(const Matrix& vectors)
    : mean_(shrunkMean(vectors)), inverseLengths_(vectors.rows) {
  Floats centred(vectors.columns);
  for (int item = 0; item < vectors.rows; ++item) {
    if (norm(vectors.row(item)) == 0) continue;
    std::ranges::copy(vectors.row(item), centred.begin());
    addScaled(centred, -1, mean_);
    inverseLengths_[item] = 1 / std::max(norm(centred), 1e-6F);
  }
}

Floats VectorSpace::place(std::span<const float> vector) const {
  if (vector.size() != mean_.size() || norm(vector) == 0) return {};
  Floats point(vector.begin(), vector.end());
  addScaled(point, -1, mean_);
  normalize(point);
  return point;
}

void VectorSpace::toCosines(std::span<const float> point, std::span<const int> items,
                            std::span<float> products) const {
  const float shared = dot(point, mean_);
  for (int at = 0; at < sizeOf(items); ++at) {
    products[at] = std::clamp((products[at] - shared) * inverseLengths_[items[at]], -1.0F, 1.0F);
  }
}

}  // namespace shelfwise
